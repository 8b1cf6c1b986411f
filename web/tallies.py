"""The API of tallies: making them, reading them, correcting them and listing them."""

import threading
from collections.abc import Callable
from datetime import datetime
from typing import Any

from flask import Blueprint, Response, current_app, jsonify, request

from ..device.handover import report_of
from ..device.store import Preset, Tally, Upload, inputs
from ..device.store.tally import changes
from ..device.worker import interactive
from ..pipeline.core import parsing
from ..pipeline.core.errors import TallyError
from ..pipeline.core.messages import Message
from ..pipeline.core.serial import Json
from ..pipeline.summary.method import dotted
from ..pipeline.summary.overview import Overview
from ..pipeline.summary.tables import objects_table
from . import views
from .context import body, client, services, uploaded, wanted_tallies
from .streaming import streamed

MAX_WAIT_S = 30
SURVEY_WAIT_S = 10
"""Unasked, for a tally whose photos are all measured, as after an upgrade."""
MAX_PAGE = 200
FOR_GOOD = {"Cache-Control": "private, max-age=31536000, immutable"}

routes = Blueprint("tallies", __name__, url_prefix="/api")
_waiters = threading.Semaphore(10)
"""Fewer than the server's threads, so that waiting for results never keeps a photo out."""


@routes.post("/tallies")
def create() -> tuple[Json, int, dict[str, str]]:
    fields = {name.strip().lower(): value for name, value in request.form.items() if not parsing.is_blank(value)}
    upload = _upload(fields.pop("photo_id", None), fields.pop("shot_at", None))
    chosen_id, role = fields.pop("id", None), fields.pop("role", None)
    details = {name: fields.pop(name) for name in inputs.DETAILS if name in fields}
    tally_id = services().store.add_tally(upload, _preset(fields), role=role, details=details, chosen_id=chosen_id)
    return {"id": tally_id}, 201, {"Location": f"/api/tallies/{tally_id}"}


@routes.post("/tallies/<tally_id>/photos")
def add_photo(tally_id: str) -> tuple[Json, int]:
    upload = _upload(request.form.get("photo_id"), request.form.get("shot_at"))
    return {"id": tally_id, "photo_id": services().store.add_photo(tally_id, upload, request.form.get("role"))}, 201


def _upload(photo_id: str | None, shot_at: str | None) -> Upload:
    file, time = uploaded("photo"), datetime.fromisoformat(inputs.time(shot_at)) if shot_at else None
    return Upload(file.stream, file.filename or "", place=services().place(), id=photo_id, shot_at=time)


def _preset(fields: dict[str, str]) -> Preset:
    """A program that names only a kind gets no preset's terms: another stack's length must never slip in."""
    store, name, kind = services().store, fields.pop("preset", None), fields.pop("kind", None)
    preset = store.presets.named(name) if name else Preset() if kind else store.presets.active()
    preset = Preset.as_sent(fields.pop("setup")) if "setup" in fields else preset
    if "length" in fields:
        fields["length_m"] = fields.pop("length")
    if not fields and not kind:
        return preset
    return preset.edited(fields, store.kinds.find(kind or preset.kind)[1])


@routes.get("/tallies")
def history() -> Json:
    index, wanted = services().store.index, wanted_tallies()
    offset = int(parsing.number(request.args.get("offset", 0), Message("The offset"), 0, 1e9))
    limit = int(parsing.number(request.args.get("limit", 30), Message("The limit"), 0, MAX_PAGE))
    lines = list(map(views.history_line, index.page(wanted, offset, limit)))
    return {
        "total": index.count(wanted),
        "damaged": sorted(services().store.damaged.copy()),
        "indexing": not services().store.is_indexed,
        "tallies": lines,
    }


@routes.get("/lots")
def lots() -> Json:
    return {"lots": [views.lot_line(lot) for lot in services().store.index.lots(wanted_tallies())]}


@routes.get("/terms")
def terms_in_use() -> Json:
    in_use = services().store.index.terms(wanted_tallies())
    return {"terms": [{"line": dotted(terms), "tallies": tallies} for terms, tallies in in_use]}


@routes.get("/tallies/<tally_id>")
def read(tally_id: str) -> Response:
    return streamed(views.record(_awaited(tally_id)))


@routes.get("/tallies/<tally_id>/view")
def view(tally_id: str) -> Json | tuple[str, int]:
    tally = _awaited(tally_id)
    if request.args.get("unless") == views.version(tally):
        return "", 204
    return _view(tally, client(), request.args.get("photo"))


def _awaited(tally_id: str) -> Tally:
    tally = services().store.read(tally_id)
    wait_s = (
        parsing.number(request.args.get("wait", 0), Message("The wait"), 0, MAX_WAIT_S, "s")
        or SURVEY_WAIT_S * tally.awaits_survey
    )
    if not wait_s or not _waiters.acquire(blocking=False):
        return tally
    try:
        return services().store.wait(tally_id, wait_s)
    finally:
        _waiters.release()


@routes.get("/tallies/<tally_id>/objects")
def objects(tally_id: str) -> Json:
    statement = report_of(services().store.get(tally_id)).statement
    return objects_table(statement, statement.front).to_json()


@routes.get("/tallies/<tally_id>/outlines/<result_key>")
def outlines(tally_id: str, result_key: str) -> tuple[Response, dict[str, str]]:
    photos = services().store.read(tally_id).photos
    if not (photo := next((photo for photo in photos if photo.result_key == result_key), None)):
        raise TallyError("no_such_photo", "This tally has no such result.")
    return jsonify({str(index): views.shape(found) for index, found in enumerate(photo.detections.objects)}), FOR_GOOD


@routes.get("/tallies/<tally_id>/photos/<photo_id>/<any(view,thumbnail):size>.jpg")
def picture(tally_id: str, photo_id: str, size: str) -> Response:
    tally = services().store.read(tally_id)
    jpeg = interactive.picture(services().worker, tally, tally.photo(photo_id), size)
    return current_app.response_class(jpeg, mimetype="image/jpeg", headers=FOR_GOOD)


@routes.get("/tallies/<tally_id>/overview")
def overview(tally_id: str) -> Json:
    return views.overview(*_joined(tally_id))


@routes.get("/tallies/<tally_id>/overview.jpg")
def overview_picture(tally_id: str) -> Response:
    return current_app.response_class(
        interactive.overview(services().worker, *_joined(tally_id)), mimetype="image/jpeg"
    )


def _joined(tally_id: str) -> tuple[Tally, Overview]:
    tally = services().store.get(tally_id)
    if not (joined := Overview.of(report_of(tally).statement)):
        raise TallyError("no_such_photo", "An overview needs two photos or more along the stack.")
    return tally, joined


@routes.get("/tallies/<tally_id>/log")
def log(tally_id: str) -> Json:
    return views.audit_trail(services().store.get(tally_id))


@routes.post("/tallies/<tally_id>/edits")
def edit(tally_id: str) -> Json:
    store, sent, by = services().store, body(), client()
    seen = (
        None if sent.get("revision") is None else int(parsing.number(sent["revision"], Message("The revision"), 0, 1e9))
    )
    if str(sent.get("id")) in (tally := store.get(tally_id)).log.by_id:
        tally.folder.sync()
    else:
        tally = store.edit(tally_id, _maker(tally, sent, by), by, chosen_id=sent.get("id"), seen_revision=seen)
    return _view(tally, by, sent.get("photo"))


def _maker(tally: Tally, sent: Json, by: str) -> Callable[[Tally], changes.Change]:
    """What needs the worker is done first, so that the tally is not locked meanwhile."""
    action = parsing.choice(sent.get("action"), Message("The action"), changes.ACTIONS)
    if action == "add":
        photo = tally.photo(sent.get("photo"))
        point = inputs.point(sent.get("point"), photo.size)
        # Only on request: a phone that has not seen another's tap yet means to add the object, not to redraw it.
        if sent.get("again") is True and (name := changes.added_under(tally, photo, point)):
            other = interactive.outline_at(services().worker, tally, photo, point, name)
            return lambda _: changes.read_again(photo, name, other)
        if restoring := changes.tapped(tally, photo, point):
            return lambda _: restoring
        found = interactive.outline_at(services().worker, tally, photo, point)
        return lambda present: changes.added(present, photo.id, point, found)
    if action == "terms":
        return lambda present: _new_terms(present, sent)
    return lambda present: changes.requested(present, action, sent, by)


def _new_terms(tally: Tally, sent: Json) -> changes.Change:
    store, values = services().store, dict(inputs.table(sent.get("values", {}), Message("The terms")))
    preset = store.presets.named(sent["preset"]).in_place_of(tally.preset) if sent.get("preset") else tally.preset
    name: Any = values.pop("kind", preset.kind)
    same_search = name == tally.kind.name and values.get("method", preset.method) == tally.preset.method
    kind = tally.kind if same_search else store.kinds.find(name)[1]
    return changes.with_terms(tally, preset.edited(values, kind), kind)


@routes.post("/tallies/<tally_id>/retry")
def retry(tally_id: str) -> Json:
    return _view(services().store.retry(tally_id), client(), request.args.get("photo"))


@routes.post("/tallies/<tally_id>/set-aside")
def set_aside(tally_id: str) -> Json:
    services().store.set_aside(tally_id)
    return {"id": tally_id}


@routes.delete("/tallies/<tally_id>")
def delete(tally_id: str) -> Json:
    """To the bin or, with `for_good`, out of it."""
    store = services().store
    if "for_good" in request.args:
        store.delete_for_good(tally_id)
    else:
        store.edit(tally_id, lambda tally: changes.requested(tally, "bin", {}, client()), client())
    return {"id": tally_id}


def _view(tally: Tally, by: str, photo_id: object) -> Json:
    kinds = services().store.kinds.kinds().values()
    takes_examples = any(kind.by_example and kind.name == tally.kind.name for kind in kinds)
    return views.view(tally, by, photo_id) | {"takes_examples": takes_examples}
