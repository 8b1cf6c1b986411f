"""The API of what is set up before a photo: presets and kinds, and whether there is room."""

import json
from dataclasses import replace
from pathlib import Path
from typing import cast, get_args

from flask import Blueprint, request

from ..device.store import Preset, inputs
from ..device.store.limits import LOW_DISK_BYTES
from ..device.worker import interactive
from ..pipeline.core import parsing
from ..pipeline.core.errors import TallyError
from ..pipeline.core.kind import Kind, Trade
from ..pipeline.core.messages import Message
from ..pipeline.core.serial import Json
from ..pipeline.rules import Terms
from ..pipeline.summary.forms import per_unit
from ..pipeline.summary.language import tr
from .context import body, services, uploaded

routes = Blueprint("setup", __name__, url_prefix="/api")


@routes.get("/setup")
def describe() -> Json:
    store = services().store
    kinds = store.kinds.kinds()
    by_name = {kind.name: kind for kind in kinds.values()}
    return {
        "presets": [
            {"name": preset.name, "kind": preset.kind, "form": preset.form(by_name[preset.kind])}
            | {"setup": json.dumps(preset.to_json())}
            for preset in store.presets.all()
            if preset.kind in by_name
        ],
        "active": store.presets.active().name,
        "kinds": [_kind(kind) | {"own": isinstance(source, Path)} for source, kind in kinds.items()],
        "disk": _disk(),
    }


def _kind(kind: Kind) -> Json:
    return {
        "name": kind.name,
        "trade": kind.trade,
        "plural": str(kind.named()),
        "form": Preset(kind=kind.name).form(kind),
    }


def _disk() -> Json:
    store = services().store
    free_bytes = store.drafts.free_bytes()
    try:
        store.require_room()
    except TallyError as error:
        return {"free_bytes": free_bytes, "full": True, "message": error.message}
    low = tr(
        "Only {free_mb:.0f} MB of the disk are left. Export tallies soon, then delete them.", free_mb=free_bytes / 1e6
    )
    return {"free_bytes": free_bytes, "full": False, "message": low if free_bytes < LOW_DISK_BYTES else None}


@routes.get("/price-unit")
def price_unit() -> Json:
    """For a form that is being filled in, whose terms may not go together yet."""
    asked = request.args
    trade = parsing.choice(asked.get("trade"), "trade", get_args(Trade))
    terms = Terms.from_json({name: asked.get(name) for name in ("units", "rule", "price_per")})
    terms = replace(terms, load_width_m=1, load_height_m=1) if "taped" in asked else terms
    return {"unit": per_unit(terms, cast(Trade, trade))}


@routes.post("/presets")
def save_preset() -> Json:
    store, sent = services().store, body()
    old = store.presets.named(sent["replacing"]) if sent.get("replacing") else Preset()
    preset = old.edited(sent.get("values", {}), store.kinds.find(sent.get("kind", old.kind))[1])
    store.presets.save(replace(preset, name=inputs.line(sent.get("name", old.name), Message("The name"))), old.name)
    return describe()


@routes.post("/presets/active")
def choose_preset() -> Json:
    services().store.presets.activate(body().get("name"))
    return describe()


@routes.delete("/presets")
def delete_preset() -> Json:
    services().store.presets.remove(request.args.get("name"))
    return describe()


@routes.post("/kinds")
def add_kind() -> tuple[Json, int]:
    """From a zipped folder, or from the examples that were tapped in a tally's photo."""
    store = services().store
    if request.is_json:
        sent = body()
        tally, name = store.get(str(sent.get("tally"))), inputs.line(sent.get("name"), Message("The name"))
        taken = any(preset.name.casefold() == name.casefold() for preset in store.presets.all())
        if taken and not interactive.improves(tally, name):
            raise TallyError("name_taken", "There is a preset called {name} already. Choose another name.", name=name)
        kind = interactive.save_as_kind(services().worker, tally, tally.photo(sent.get("photo")), name)
    else:
        kind = store.kinds.add_zipped(uploaded("kind").stream)
    store.presets.adopt([Preset(kind.name, kind.name)])
    return {"name": kind.name}, 201


@routes.delete("/kinds")
def delete_kind() -> Json:
    store = services().store
    store.presets.forget_kind(store.kinds.remove(request.args.get("name")).name)
    return describe()
