"""From pixels to millimetres. All here is numpy alone, but for `markers`, which reads a photo's pixels."""

from .estimate import find_scale
from .scale import Level, Scale, Source
from .sheet import SHEETS, Sheet, checked_marker
from .solids import true_midlines, true_rings
from .sources import Crate, KnownObject, Ruler, ScaleSources

__all__ = [
    "SHEETS",
    "Crate",
    "KnownObject",
    "Level",
    "Ruler",
    "Scale",
    "ScaleSources",
    "Sheet",
    "Source",
    "checked_marker",
    "find_scale",
    "true_midlines",
    "true_rings",
]
