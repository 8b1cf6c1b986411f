"""The user's choices about finding."""

from dataclasses import dataclass
from pathlib import Path

from ..core.geometry import Point

Mark = tuple[float, ...]
"""x and y of a point, or of two opposite corners of a box."""


@dataclass(frozen=True)
class FindOptions:
    method: str = "auto"
    detector: str | None = None
    """With `segmenter` and `refine`: replaces one stage of the method."""
    segmenter: str | None = None
    refine: str | None = None
    examples: tuple[Mark, ...] = ()
    """On wanted objects. A point on one that is marked already steps to its next reading."""
    counter_examples: tuple[Mark, ...] = ()
    """On objects whose like is not wanted."""
    add: tuple[Point, ...] = ()
    """Points on objects to outline whether or not they were detected. They step as `examples` do."""
    keep_strays: bool = False
    """Count stacks in the background and objects far from the rest too."""
    marker: tuple[str, float] | None = None
    """An ArUco dictionary and its markers' side in mm, to look for besides tallycam's own sheet."""
    focal_px: float | None = None
    """From the camera that took the photo; it goes before EXIF."""
    stages_dir: Path | None = None
    """Where to write a picture of each step."""
