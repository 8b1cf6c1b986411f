"""Writing a kind's folder."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from ..pipeline.core.detections import Detection
from ..pipeline.core.errors import TallyError
from ..pipeline.core.kind import Kind, Recipe
from ..pipeline.find.options import FindOptions, Mark
from ..pipeline.find.prompted.examples import marked
from ..pipeline.find.prompted.exemplars import Exemplar, load_exemplars, save_exemplars
from ..pipeline.find.prompted.look import net_of
from ..pipeline.find.prompted.readings import PART
from ..pipeline.find.route import find
from ..pipeline.imaging.photo import Photo
from .kinds import COUNTER_EXAMPLES, EXAMPLES, load_kind
from .teaching import Lesson, Teacher


def save_kind(
    folder: Path,
    name: str,
    photo: Photo,
    examples: Sequence[Mark],
    counter_examples: Sequence[Mark] = (),
    *,
    start: Kind | None = None,
    wanted: Sequence[Detection] | None = None,
    aside: Sequence[Detection] = (),
) -> None:
    """A kind that finds, with no taps, the `wanted` objects of this photo: by default, those that these taps find.

    It keeps the exemplars of the kind that it starts from. Objects `aside` may be found or not.
    """
    start = start or load_kind("any")
    if wanted is None:
        options = FindOptions(examples=tuple(examples), counter_examples=tuple(counter_examples))
        wanted = find(photo, start, options).objects
    if not wanted:
        raise TallyError(
            "no_example", "Nothing is outlined, so there is nothing to save. Tap one of the objects first."
        )
    teacher = Teacher(net_of(start, PART))
    for is_wanted, file, marks in ((True, start.examples, examples), (False, start.counter_examples, counter_examples)):
        tapped = [Exemplar.of(photo, found.pieces) for found in marked(teacher.net, photo, marks)[0]]
        for exemplar in (*load_exemplars(file), *tapped):
            teacher.show(exemplar, wanted=is_wanted)
    teacher.teach([Lesson(lambda: photo, wanted, aside)])
    write_taught(folder, name, start, teacher)


def write_taught(folder: Path, name: str, like: Kind, teacher: Teacher) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for is_wanted, file in ((True, EXAMPLES), (False, COUNTER_EXAMPLES)):
        save_exemplars(list(teacher.exemplars[is_wanted]), folder / file)
    write_settings(folder, name, like, {"auto": Recipe("likeness", select=like.recipes["auto"].select)}, like.min_score)


def write_settings(folder: Path, name: str, like: Kind, recipes: Mapping[str, Recipe], min_score: float) -> None:
    """A kind.toml for objects that are sized and priced as those of `like` are."""
    names = {"name": name, "noun": like.noun, "plural": name}
    lines = [
        *_lines(names | {"form": like.form.name, "trade": like.trade, "head": like.head}),
        f"min_score = {min_score:.2f}",
    ]
    for method, recipe in recipes.items():
        lines += [
            "",
            f"[{method}]",
            *_lines({step: stage for step, stage in asdict(recipe).items() if stage != "none"}),
        ]
    (folder / "kind.toml").write_text("\n".join(lines) + "\n", encoding="utf-8")


def _lines(table: Mapping[str, str]) -> list[str]:
    # A JSON string is a TOML string.
    return [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in table.items()]
