"""The part that knows fish: a head that says where to prompt, and a decoder that gives the whole fish."""

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional
from transformers import Sam2Model

from ....pipeline.find.prompted.layout import PANE_CELLS, POINT, STRIP
from ....pipeline.imaging.photo import Pixels
from ..data.heap import Labelled
from .head import Head, middleness, seeds_of
from .maps import drawn_points, in_half_precision, mask_losses, patch_centres, shrunk, stacked
from .sam import Decoder
from .views import Views

WIDE_VIEWS, LARGE_VIEWS, STRIPS = 2, 2, 4
MAX_PROMPTS = 7
MIN_SHARE, MIN_AREA_PX2 = 0.15, 50
"""Less of a fish than this is not asked for."""
END_SHARE = 0.02
LANDMARK_SD_PX = 2.5
TEMPTING = 0.15

Arrays = dict[str, Pixels]


class FishNet(nn.Module):  # type: ignore[misc]
    """Its maps are the fish as it shows, its snout, its fork and its tail tip.

    Its first two ratings are the outline's IoU and the share of the fish that shows.
    """

    def __init__(self, sam: Sam2Model) -> None:
        super().__init__()
        self.head, self.decoder = Head(sam), Decoder(sam)

    def forward(self, views: dict[str, Tensor]) -> Tensor:
        """The losses of seeds, masks, ratings and landmarks."""
        with in_half_precision(views["coarse"]):
            looked = self.head(views["coarse"].float(), views["middle"].float())
        embedding, middle, seeds = (looked[name].flatten(1, 2) for name in ("embedding", "middle", "seeds"))
        seeds = seeds.float()
        centres = patch_centres(views["coarse"].shape[1:3], seeds)
        # Where the head is most wrong, the decoder must learn to say that there is no fish.
        lures = (seeds[..., 4:].detach().sigmoid() * (views["seeds"][..., :4] == 0)).repeat_interleave(4, -1)
        lured = torch.nonzero(lures.amax((1, 2)) > TEMPTING * views["seeds"].any(2).any(1) * torch.rand(()) * 4)[:, 0]
        points = torch.cat([drawn_points(views["aims"], centres), drawn_points(lures[lured] ** 6 * 1e6, centres)])
        view, fish = torch.cat([views["view"], lured]), len(views["view"])
        painted = functional.pad(views["painted"], (0, 0, 0, len(lured)))
        with in_half_precision(points):
            answer = self.decoder(
                embedding[view],
                middle[view[:, None], painted],
                views["fine"].flatten(1, 2)[view[:, None], painted].to(embedding.dtype),
                centres.mean(1) - points[:, None],
                points.new_tensor(POINT).expand(len(points), -1, -1),
                painted,
            )
        maps, ratings = answer["maps"][:fish].float(), answer["ratings"].float()
        masks, ious = mask_losses(maps[:, 0].unflatten(1, (-1, 16)), views["masks"], views["weights"][..., None])
        surprise = functional.binary_cross_entropy_with_logits
        rated = surprise(ratings[:fish, :2], torch.stack([ious, views["share_shown"]], dim=1), reduction="sum")
        away = centres[views["painted"]].flatten(1, 2)[:, None] - views["landmarks"][:, :, None]
        spots = (-away.square().sum(-1) / (2 * LANDMARK_SD_PX**2)).softmax(-1) * views["shows"][..., None]
        # A last place, with a logit of 0, stands for "hidden".
        wanted, places = torch.cat([spots, 1 - views["shows"][..., None]], dim=-1), functional.pad(maps[:, 1:], (0, 1))
        lost = functional.kl_div(places.log_softmax(-1), wanted, reduction="none").sum(-1)
        return torch.stack(
            [
                8 * surprise(seeds, views["seeds"]),
                masks.sum() / 8,
                (rated + functional.softplus(ratings[fish:, 0]).sum()) / 8,
                lost.sum() / 80,
            ]
        )


def batch(rng: Generator, wide: Views, large: Views, strips: Views) -> list[Arrays]:
    return [_views(rng, [wide] * WIDE_VIEWS + [large] * LARGE_VIEWS), _views(rng, [strips] * STRIPS)]


def _views(rng: Generator, sources: list[Views]) -> Arrays:
    whole: list[Arrays] = []
    prompts: list[Arrays] = []
    while len(whole) < len(sources) or not prompts:
        views = sources[len(whole) % len(sources)]
        view, features = views.load(int(rng.integers(len(views))))
        shown_px2 = np.bincount(view.owner[view.owner >= 0], minlength=len(view.areas_px2))
        odds = np.sqrt(shown_px2) * (shown_px2 > np.maximum(MIN_AREA_PX2, MIN_SHARE * view.areas_px2))
        chosen = np.flatnonzero(odds[:1])
        if len(view.owner) > STRIP.height and odds.any():
            chosen = rng.choice(len(odds), min(MAX_PROMPTS, int(np.count_nonzero(odds))), False, odds / odds.sum())
            chosen = np.resize(chosen, max(2, len(chosen)))
        middles = middleness(view)
        prompts += [_prompt(rng, view, index, middles) | {"view": np.array(len(whole))} for index in chosen.tolist()]
        whole.append(vars(features) | {"seeds": seeds_of(view, middles)})
    return stacked(whole) | stacked(prompts)


def _prompt(rng: Generator, view: Labelled, index: int, middles: Pixels) -> Arrays:
    """Only a pane's worth of cells is painted: those near the fish, and a sample that stands for the rest."""
    own = view.owner == index
    mask, along = shrunk(own), view.along[own]
    near = (
        cv2.dilate(mask.any(axis=1).reshape(len(own) // 16, -1).view(np.uint8), np.ones((3, 3), np.uint8)).ravel() > 0
    )
    near_count = max(min(near.sum(), PANE_CELLS - 32), PANE_CELLS - np.count_nonzero(~near))
    parts = (np.flatnonzero(near), near_count), (np.flatnonzero(~near), PANE_CELLS - near_count)
    painted = np.concatenate([rng.choice(cells, count, replace=False) for cells, count in parts])
    weights = np.concatenate([np.full(count, len(cells) / max(1, count), np.float32) for cells, count in parts])
    snout, tail = along.min() < END_SHARE, along.max() > 1 - END_SHARE
    return {
        "aims": mask**8 * (shrunk(middles) ** 3 if rng.random() < 0.8 else 1) + 1e-6 * mask,
        "painted": painted,
        "weights": weights,
        "masks": mask[painted],
        "share_shown": np.array(min(1, own.sum() / view.areas_px2[index]), np.float32),
        "landmarks": view.landmarks[index].astype(np.float32),
        "shows": np.array([snout, tail, tail], np.float32),
    }
