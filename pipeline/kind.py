"""All that differs between logs and fish, as data."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Form = Literal["disc", "sphere", "tuber", "fish"]
Trade = Literal["timber", "fruit", "potatoes", "fish", "plain"]


@dataclass(frozen=True)
class Recipe:
    """The stage that fills each step of the route, in the order in which they run."""

    detect: str
    verify: str = "none"
    segment: str = "none"
    separate: str = "none"
    refine: str = "none"
    select: str = "none"


@dataclass(frozen=True)
class Kind:
    name: str
    noun: str
    """What one object is called, and `plural` what several are."""
    plural: str
    form: Form
    """The solid behind an outline. A disc lies in the plane of the scale; the others stand out from it."""
    trade: Trade
    """The rules that turn sizes into figures."""
    recipes: Mapping[str, Recipe]
    """By method."""
    version: str = ""
    """A digest of the kind's files."""
    net: Path | None = None
    head: str = "any"
    """The net's output for this kind."""
    min_score: float = 0.5
    """The net's score at which a detection is as likely true as false."""
    cascade: Path | None = None
    silhouettes: Path | None = None
    """The shape model. Without one, it is all ellipses."""
    examples: Path | None = None
    """With `counter_examples`: portraits of what is and is not wanted, for a kind that was made from taps."""
    counter_examples: Path | None = None
