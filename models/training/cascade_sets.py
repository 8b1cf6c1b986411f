"""What each shipped cascade learns from."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from ...pipeline.photo import Pixels
from .cascade_windows import Example
from .labels import Label, read_labels
from .scenes import on_the_ground

DEEP_BODIED_SLENDERNESS = 2.6


@dataclass(frozen=True)
class CascadeRecipe:
    objects: Mapping[str, int]
    """Sets that show the kind, and of how many photos to take one."""
    backgrounds: Mapping[str, int]
    pasted_scenes: int = 0
    stages: int = 9
    tree_depth: int = 1
    """Deeper trees can learn both dark on light and light on dark."""


RECIPES = {
    "logs": CascadeRecipe({"logs-mill": 1, "logs-poles": 1}, {"ground": 2, "surfaces": 1, "apples-orchard": 6}),
    "apples": CascadeRecipe({"apples-bins": 2, "apples-orchard": 8}, {"ground": 4, "surfaces": 1}, 160, 9, 2),
    "potatoes": CascadeRecipe({"potatoes-bins": 1, "potatoes-table": 1}, {"ground": 4, "surfaces": 1}, 160, 9, 2),
    "fish": CascadeRecipe({}, {"ground": 4, "surfaces": 1}, 300, 9, 2),
}


def shipped_examples(data: Path, kind: str) -> list[Example]:
    def photos(sets: Mapping[str, int]) -> list[Example]:
        usable = ([p for p in read_labels(data / name) if not p.held_out][::step] for name, step in sets.items())
        return [Example.of(photo.pixels(), photo.labels) for of_set in usable for photo in of_set]

    recipe = RECIPES[kind]
    backgrounds = [replace(example, clear=example.clear[:0]) for example in photos(recipe.backgrounds)]
    pasted = [Example.of(*pasted_scene(data, kind, seed, held_out=False)) for seed in range(recipe.pasted_scenes)]
    return photos(recipe.objects) + backgrounds + pasted


def pasted_scene(data: Path, kind: str, seed: int, *, held_out: bool) -> tuple[Pixels, list[Label]]:
    """A scene like the first paper's, whose objects are nearly round: of fish, it has the deep-bodied ones."""
    slenderness = DEEP_BODIED_SLENDERNESS if kind == "fish" else math.inf
    canvas = on_the_ground(data, kind, seed, held_out=held_out, max_slenderness=slenderness)
    return canvas.rgb, [Label(ring) for ring, _ in canvas.visible()]
