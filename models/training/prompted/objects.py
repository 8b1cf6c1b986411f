"""The part that outlines anything. Its first mask learns the whole object, and the other three stay SAM's readings."""

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional
from transformers import Sam2Model

from ....pipeline.find.prompted.layout import POINT, box_prompt
from ....pipeline.imaging.photo import Pixels
from ..data.heap import DOUBTFUL, Labelled
from .head import Head, middleness, seeds_of
from .maps import drawn_points, in_half_precision, mask_losses, patch_centres, shrunk, stacked
from .sam import Decoder, embedder
from .views import Views

CLOSE_VIEWS, WIDE_VIEWS = 6, 2
OBJECTS_A_VIEW = 2
MIN_AREA_PX2 = 60
BOX_SHARE = 0.2
CORE_INSET = 0.15
"""In radii. People draw boxes loosely."""

Arrays = dict[str, Pixels]


class ObjectHead(Head):
    """It leaves the middle features as they are, since objects are compared by them."""

    def forward(self, coarse: Tensor, middle: Tensor) -> dict[str, Tensor]:
        return {name: part for name, part in super().forward(coarse, middle).items() if name != "middle"}


class ObjectNet(nn.Module):  # type: ignore[misc]
    """Each map's rating is its IoU."""

    def __init__(self, sam: Sam2Model) -> None:
        super().__init__()
        self.head, self.decoder = ObjectHead(sam), Decoder(sam)
        self.teacher = nn.ModuleList([embedder(sam), Decoder(sam)]).requires_grad_(False)

    def forward(self, views: dict[str, Tensor]) -> Tensor:
        """The losses of seeds, of whole objects, of their ratings, and of straying from SAM."""
        coarse, masks, everyone = views["coarse"].float(), views["masks"], slice(None)
        centres = patch_centres(coarse.shape[1:3], masks)
        with in_half_precision(masks):
            looked = self.head(coarse, views["middle"].float())
            teacher = self.teacher[0](coarse.permute(0, 3, 1, 2)).permute(0, 2, 3, 1), self.teacher[1]

        def ask(embedding: Tensor, decoder: Decoder, who: Tensor | slice, *prompt: Tensor) -> tuple[Tensor, Tensor]:
            grids = (part.to(embedding.dtype) for part in (embedding, views["middle"], views["fine"]))
            with in_half_precision(masks):
                inputs = (grid.flatten(1, 2)[views["view"][who]] for grid in grids)
                answer = decoder(*inputs, centres.mean(1) - prompt[0][who, None], prompt[1][who])
            return answer["maps"].float().unflatten(2, (-1, 16)), answer["ratings"].float()

        if (boxed := views["boxed"]).any():
            # SAM knows the edge of a fruit in a box, but leaves out the leaves in front of it.
            seen = (4 * ask(*teacher, boxed, views["middle_px"], views["box"])[0][:, 0]).sigmoid()
            masks[boxed] = torch.maximum(seen, views["cores"][boxed])
        by_box, known = views["by_box"], views["known"]
        points = drawn_points(masks**8 + 1e-6 * masks, centres)
        middles = torch.where(by_box[:, None], views["middle_px"], points)
        prompts = torch.where(by_box[:, None, None], views["box"], masks.new_tensor(POINT))
        taught_maps, taught_ratings = (part.sigmoid() for part in ask(*teacher, everyone, middles, prompts))
        maps, ratings = ask(looked["embedding"], self.decoder, everyone, middles, prompts)
        whole, ious = mask_losses(maps[:, 0], masks)
        taught_ratings[known, 0] = ious[known]
        surprise = functional.binary_cross_entropy_with_logits
        strayed = surprise(maps, taught_maps, reduction="none").sum((2, 3)) / (taught_maps.sum((2, 3)) + 100)
        strayed = strayed[:, 1:].sum() / 8 + strayed[~known, 0].sum() / 2
        seeds = 48 * surprise(looked["seeds"].float().flatten(1, 2), views["seeds"], views["certain"])
        return (
            torch.stack([seeds, whole[known].sum(), surprise(ratings, taught_ratings, reduction="sum") / 2, strayed])
            / 8
        )


def batch(rng: Generator, close: Views, wide: Views) -> list[Arrays]:
    return [_views(rng, close, CLOSE_VIEWS), _views(rng, wide, WIDE_VIEWS)]


def _views(rng: Generator, views: Views, count: int) -> Arrays:
    whole, prompts = [], []
    for number in range(count):
        view, features = views.load(int(rng.integers(len(views))))
        shown_px2 = np.bincount(view.owner[view.owner >= 0], minlength=len(view.areas_px2))
        enough_px2 = np.clip(0.3 * view.areas_px2, MIN_AREA_PX2, view.owner.size / 5)
        chosen = rng.permutation(np.flatnonzero(shown_px2 > enough_px2))
        indices = [*chosen[:OBJECTS_A_VIEW], *[None] * (rng.random() < 0.3)] if len(chosen) else [None]
        prompts += [_prompt(rng, view, index) | {"view": np.array(number)} for index in indices]
        certain = np.tile(shrunk(view.owner != DOUBTFUL, 8), 2)
        whole.append(vars(features) | {"seeds": seeds_of(view, middleness(view)), "certain": certain})
    return stacked(whole) | stacked(prompts)


def _prompt(rng: Generator, view: Labelled, index: int | None) -> Arrays:
    """On an object, or anywhere else."""
    own = view.owner == index if index is not None else view.owner <= max(-1, view.owner.min())
    pixels = np.argwhere(own)[:, ::-1]
    low, high = pixels.min(axis=0), pixels.max(axis=0) + 1
    depths_px = cv2.distanceTransform(own.view(np.uint8), cv2.DIST_L2, 3)
    by_box = index is not None and rng.random() < BOX_SHARE
    if by_box:
        low, high = (corner + way * (high - low) * rng.normal(0.01, 0.08, 2) for corner, way in ((low, -1), (high, 1)))
    return {
        "masks": shrunk(own),
        "cores": shrunk(depths_px > CORE_INSET * depths_px.max()),
        "middle_px": ((low + high) / 2).astype(np.float32),
        "box": box_prompt(high - low),
        "known": np.array(index is not None),
        "boxed": np.array(index is not None and bool(view.boxed)),
        "by_box": np.array(by_box),
    }
