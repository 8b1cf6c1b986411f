"""The costly half of the prompted net, which looks at a picture once for all the prompts on it."""

from dataclasses import dataclass
from pathlib import Path

from ...core.geometry import Floats
from ...imaging.photo import Pixels
from ..litert import Graph
from .layout import FORMATS

FEATURES = ("coarse", "middle", "fine")


@dataclass(frozen=True, eq=False)
class Features:
    """By row and column of cells: the cell's own, those of its 4 quarters, and those of its 16 patches."""

    coarse: Floats
    middle: Floats
    fine: Floats


class Encoder:
    def __init__(self, file: Path) -> None:
        self._graph = Graph(file)

    def __call__(self, rgb: Pixels) -> Features:
        format = FORMATS[rgb.shape[1], rgb.shape[0]]
        outputs, places = self._graph(patches=format.patches(rgb)), format.cell_places
        return Features(**{name: output.reshape(places.size, -1)[places] for name, output in outputs.items()})
