"""All that differs between logs and fish, as data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from .messages import Message

Trade = Literal["timber", "fruit", "potatoes", "fish", "plain"]


@dataclass(frozen=True)
class CircleLimits:
    """How far the first paper's route may rely on an object's circle. Sizes are in radii of that circle."""

    core: float
    """All within this is the object, whatever its colour."""
    rim: float
    """Nothing within this is a sample of the background."""
    reach: float
    """Nothing beyond this is the object."""
    freedom: float
    """How far a detected circle may grow and move."""
    mask_weight: float
    """How much the watershed follows the binary picture, and not the photo."""
    min_radius_share: float = 0.0
    """Of the photo's long side. Any speck on the ground is like a small fish to a cascade."""
    any_colour: bool = False
    """The object may be no lighter in red than the ground, so the cascade also looks at how unusual colours are."""


@dataclass(frozen=True, eq=False)
class Form:
    """The solid behind an outline."""

    name: str
    thickness_per_width: float
    """0 for a face that lies in the plane of the scale."""
    circle: CircleLimits
    evidence_weights: Sequence[float]
    """The log-odds of an object for each term of GMC-G's evidence."""
    is_long: bool = False
    """It is known by its length, and not by its diameter."""
    bends: bool = False
    """Its length runs along a midline."""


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
    trade: Trade
    """The rules that turn sizes into figures."""
    recipes: Mapping[str, Recipe]
    """By method."""
    plausible_mm: Sequence[float] = ()
    """The least and most that their usual size can be. A scale that makes it another is asked about."""
    version: str = ""
    """A digest of the kind's files."""
    net: Path | None = None
    rim_net: Path | None = None
    prompted: Path | None = None
    """The folder of the prompted net."""
    head: str = "any"
    """The small net's output for this kind."""
    min_score: float = 0.5
    """The net's score at which a detection is as likely true as false."""
    cascade: Path | None = None
    silhouettes: Path | None = None
    """The shape model. Without one, it is all ellipses."""
    tap_weights: Mapping[str, float] = field(default_factory=dict)
    """By cue, for the shape model."""
    examples: Path | None = None
    """With `counter_examples`: exemplars of what is and is not wanted, for a kind that was made from taps."""
    counter_examples: Path | None = None

    @property
    def by_example(self) -> bool:
        return self.recipes["auto"].detect == "likeness"

    def named(self, count: int = 2) -> Message:
        """What so many of them are called."""
        return Message("kind", noun=self.noun, plural=self.plural, count=count)
