"""Tallies on disk. Each is a folder that is only ever added to; all else can be rebuilt from the folders."""

from .index import Filter
from .photos import Search, TallyPhoto
from .presets import Preset
from .store import Store
from .tally import Tally
from .upload import Upload

__all__ = ["Filter", "Preset", "Search", "Store", "Tally", "TallyPhoto", "Upload"]
