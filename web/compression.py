"""Text goes to the phone compressed: outlines shrink to a third, which a weak Wi-Fi link notices."""

import gzip

from flask import Response, request

TEXT_TYPES = ("application/json", "image/svg+xml", "text/css", "text/javascript")
MIN_BYTES = 1000
QUICKEST = 1


def compress(response: Response) -> Response:
    if response.mimetype in TEXT_TYPES and response.status_code == 200 and (response.content_length or 0) > MIN_BYTES:
        response.vary.add("Accept-Encoding")
        if request.accept_encodings["gzip"]:
            response.direct_passthrough = False
            response.set_data(gzip.compress(response.get_data(), QUICKEST))
            response.content_encoding = "gzip"
    return response
