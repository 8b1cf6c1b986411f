"""Reading a kind's folder. It holds data only: nothing in it is ever run."""

import hashlib
import tomllib
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, get_args

from ..pipeline.core.errors import TallyError
from ..pipeline.core.kind import CircleLimits, Form, Kind, Recipe, Trade

BUILT_IN_KINDS = ("logs", "apples", "potatoes", "fish", "plates", "any")
MAX_NAME_CHARACTERS = 40
MODELS_DIR = Path(__file__).parent
PROMPTED_DIR = MODELS_DIR / "prompted"
NET, CASCADE, SILHOUETTES = "net.tflite", "cascade.xml", "silhouettes.json"
RIM_NET = "rim.tflite"
EXAMPLES, COUNTER_EXAMPLES = "examples.png", "counter-examples.png"
MODEL_CARD, NET_WEIGHTS = "README.md", "net-weights.npz"
KIND_FILES = ("kind.toml", MODEL_CARD, NET, NET_WEIGHTS, CASCADE, SILHOUETTES, EXAMPLES, COUNTER_EXAMPLES)


def _table(name: str) -> dict[str, Any]:
    return tomllib.loads((MODELS_DIR / name).read_text(encoding="utf-8"))


FORMS = {
    name: Form(name, **settings | {"circle": CircleLimits(**settings["circle"])})
    for name, settings in _table("forms.toml").items()
}
TAP_WEIGHTS = _table("tap-weights.toml")


SETTINGS = {"name", "noun", "plural", "form", "trade", "head", "min_score", "plausible_mm", "auto", "classic"}


def load_kind(name_or_folder: str | Path) -> Kind:
    """A built-in kind by its name, or a trained or saved one by its folder."""
    name = name_or_folder.strip().lower() if isinstance(name_or_folder, str) else None
    folder = MODELS_DIR / name if name in BUILT_IN_KINDS else Path(name_or_folder)
    settings_file = folder / "kind.toml"
    if not settings_file.is_file():
        known = ", ".join(BUILT_IN_KINDS)
        raise TallyError(
            "no_such_kind",
            "There is no kind {name_or_folder}. Use {known}, or a folder with a kind.toml.",
            name_or_folder=str(name_or_folder),
            known=known,
        )
    try:
        return _kind(folder, _folded(tomllib.loads(settings_file.read_text(encoding="utf-8-sig"))))
    except KeyError as error:
        raise TallyError(
            "bad_kind",
            "{settings_file} lacks the setting {reason}.",
            settings_file=str(settings_file),
            reason=str(error),
        ) from error
    except (OSError, TypeError, ValueError) as error:
        raise TallyError(
            "bad_kind", "{settings_file} cannot be used: {reason}.", settings_file=str(settings_file), reason=str(error)
        ) from error


def _folded(table: dict[str, Any]) -> dict[str, Any]:
    return {key.lower(): _folded(value) if isinstance(value, dict) else value for key, value in table.items()}


def _word(value: object) -> str:
    return str(value).strip().lower()


def _name(settings: dict[str, Any], key: str) -> str:
    if not (name := str(settings[key]).strip()):
        raise ValueError(f"{key} is empty")
    if len(name) > MAX_NAME_CHARACTERS:
        raise ValueError(f"{key} is longer than {MAX_NAME_CHARACTERS} characters")
    return name


def _choice(settings: dict[str, Any], key: str, allowed: tuple[str, ...]) -> Any:
    if (word := _word(settings[key])) not in allowed:
        raise ValueError(f"{key} is {settings[key]!r}, and must be one of {', '.join(allowed)}")
    return word


@cache
def _prompted_version() -> bytes:
    """Each of its files ends in a checksum."""
    endings = b""
    for file in sorted(PROMPTED_DIR.glob("*.tflite")):
        with file.open("rb") as stream:
            stream.seek(max(0, file.stat().st_size - 4))
            endings += stream.read()
    return endings


def _kind(folder: Path, settings: dict[str, Any]) -> Kind:
    def present(name: str) -> Path | None:
        return folder / name if (folder / name).is_file() else None

    if unknown := settings.keys() - SETTINGS:
        raise ValueError(f"there is no setting {', '.join(sorted(unknown))}")
    min_score = float(str(settings.get("min_score", Kind.min_score)).replace(",", "."))
    if not 0 < min_score < 1:
        raise ValueError(f"min_score is {min_score}, and must lie between 0 and 1")
    plausible_mm = tuple(map(float, settings.get("plausible_mm", ())))
    if plausible_mm and not (len(plausible_mm) == 2 and 0 < plausible_mm[0] < plausible_mm[1]):
        raise ValueError("plausible_mm must be a least and a most size, as in [40, 1000]")
    recipes: dict[str, Recipe] = {
        method: Recipe(**{step: _word(stage) for step, stage in dict(settings[method]).items()})
        for method in ("auto", "classic")
        if method == "auto" or method in settings
    }
    if _word(settings.get("head")) == "fish" and recipes["auto"].detect == "net":
        # In format 1 the small net had an output for fish. Its score meant something else.
        recipes["auto"], min_score = replace(recipes["auto"], detect="fish"), Kind.min_score
    net = present(NET) or MODELS_DIR / NET
    cascade, silhouettes, examples, counter_examples = map(present, (CASCADE, SILHOUETTES, EXAMPLES, COUNTER_EXAMPLES))
    digest = hashlib.sha256()
    for file in (folder / "kind.toml", net, cascade, silhouettes, examples, counter_examples):
        if file and file.is_file():
            digest.update(file.read_bytes())
    if recipes["auto"].refine == "rim":
        digest.update((MODELS_DIR / RIM_NET).read_bytes())
    if recipes["auto"].detect in ("fish", "likeness"):
        digest.update(_prompted_version())
    return Kind(
        name=_name(settings, "name"),
        noun=_name(settings, "noun"),
        plural=_name(settings, "plural"),
        form=FORMS[_choice(settings, "form", tuple(FORMS))],
        trade=_choice(settings, "trade", get_args(Trade)),
        recipes=recipes,
        plausible_mm=plausible_mm,
        version=digest.hexdigest()[:12],
        net=net,
        rim_net=MODELS_DIR / RIM_NET,
        prompted=PROMPTED_DIR,
        head=_word(settings.get("head", Kind.head)),
        min_score=min_score,
        cascade=cascade,
        silhouettes=silhouettes,
        tap_weights={cue: weights[bool(silhouettes)] for cue, weights in TAP_WEIGHTS.items()},
        examples=examples,
        counter_examples=counter_examples,
    )
