"""Who may ask, checked before every request, and what a browser may do with the answer."""

import ipaddress
import socket
from collections.abc import Mapping
from urllib.parse import urlsplit

from flask import Response, redirect, request
from werkzeug.http import parse_cookie
from werkzeug.wrappers import Response as AnyResponse

from ..pipeline.core.errors import TallyError
from .context import services
from .pairing import Pairing

COOKIE = "tallycam"
OPEN_TO_ALL = ("static", "screens.health", "screens.pair", "access.pair")
PROXY_HEADERS = ("FORWARDED", "X_FORWARDED_FOR", "X_REAL_IP")
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; media-src blob:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def check_request() -> AnyResponse | None:
    _refuse_foreign_host()
    _refuse_other_sites()
    if request.endpoint in OPEN_TO_ALL or is_paired():
        return None
    if request.method == "GET" and not request.path.startswith("/api/"):
        return redirect("/pair")
    raise not_paired()


def not_paired() -> TallyError:
    return TallyError("not_paired", "This device is not paired with the box. Scan its QR code, or enter its PIN.")


def add_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def is_paired() -> bool:
    headers = {name.upper().replace("-", "_"): value for name, value in request.headers}
    return is_trusted(services().pairing, request.remote_addr or "", headers)


def is_trusted(pairing: Pairing, peer: str, headers: Mapping[str, str]) -> bool:
    """The box itself, or a paired phone. What a proxy on the box passes on comes from elsewhere."""
    address = _address(peer)
    from_the_box = address and address.is_loopback and not any(name in headers for name in PROXY_HEADERS)
    return bool(from_the_box) or pairing.accepts(parse_cookie(headers.get("COOKIE")).get(COOKIE, ""))


def _address(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def _refuse_foreign_host() -> None:
    """Another site can point its own name at the box's address, and the browser would then let it read the box."""
    own = socket.gethostname().lower()
    names = {"localhost", "tallycam.internal", own, f"{own.partition('.')[0]}.local", *services().host_names}
    try:
        host = (urlsplit(f"//{request.host}").hostname or "").rstrip(".")
    except ValueError:
        host = ""
    if host not in names and not _address(host):
        raise TallyError("foreign_host", "The box does not answer to this name. Use its address, or serve --name.")


def _refuse_other_sites() -> None:
    """A link from elsewhere may open a screen, and no more."""
    own_origin = request.headers.get("Origin", f"//{request.host}").partition("//")[2].lower() == request.host.lower()
    own_site = request.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
    opens_a_screen = request.method == "GET" and request.blueprint == "screens"
    if not (own_origin and own_site) and not opens_a_screen:
        raise TallyError("other_site", "The box takes no requests from other sites.")
