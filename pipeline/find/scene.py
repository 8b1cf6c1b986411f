"""What every stage takes and returns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from PIL import Image

from ..core.detections import Detection
from ..core.geometry import Floats
from ..core.kind import Kind
from ..core.messages import Notice
from ..imaging.photo import Photo, Pixels, View
from .options import FindOptions


@dataclass(frozen=True, eq=False)
class Scene:
    photo: Photo
    kind: Kind
    options: FindOptions
    objects: tuple[Detection, ...] = ()
    set_aside: tuple[Detection, ...] = ()
    """Detections that a stage doubted, and that a later one may bring back."""
    colours: Floats | None = None
    """KD-NN-G's colour model: the two probabilities of each cell of RGB."""
    foreground: View | None = None
    """The binary segmentation."""
    maps: View | None = None
    """The small net's chance of each of its MAPS, from 0 to 255."""
    near_fruit_px: float | None = None
    """In a photo of a tree: how wide the fruit of the nearest row shows, to judge by its leaves."""
    warnings: tuple[Notice, ...] = ()

    def with_judged(self, objects: Sequence[Detection]) -> "Scene":
        """With those that are as likely real as not as its objects, and the others set aside."""
        sure, doubted = (
            tuple(found for found in objects if (found.confidence >= 0.5) == side) for side in (True, False)
        )
        return replace(self, objects=sure, set_aside=self.set_aside + doubted)

    def show(self, name: str, draw: Callable[[], Pixels]) -> None:
        """Write an RGB or grey picture of a step. It is only drawn if the user asked for these pictures."""
        if folder := self.options.stages_dir:
            folder.mkdir(parents=True, exist_ok=True)
            Image.fromarray(draw()).save(folder / f"{Path(self.photo.info.name).stem}-{name}.jpg", quality=90)


Stage = Callable[[Scene], Scene]
