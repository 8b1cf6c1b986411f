"""The face of a stack, from the log ends that count and the patches in which none was outlined."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..core.geometry import Floats, Indices, Mask, Points, contains
from ..rules import Terms
from ..rules.timber.face import GROUND_BALL_RADII, Profile, Redrawn, following, outline_of, part_of, profile_of
from ..rules.timber.stack import Side, Stack, sections_of, stack_of, taped_side
from ..survey.missed import stretches_of
from ..survey.record import Rows
from .inventory import Inventory

MISSED_FACE_DOUBT = 0.5
"""Of the area that missed patches add to a face, whose edge is then the net's guess."""


@dataclass(frozen=True, eq=False)
class Pile:
    """The counted ends of one stretch that has a scale."""

    inventory: Inventory
    in_stretch: Mask
    missed: Rows

    @cached_property
    def photos(self) -> list[int]:
        return sorted(set(self._photo_of.tolist()))

    def outline_px(self, photo: int) -> Points | None:
        """The part that this photo shows best, or the user's."""
        if photo not in self.photos:
            return None
        ring_mm = self._redrawn(photo).ring if photo in self.inventory.stack_outlines else self._part(photo)
        return self.inventory.survey.cameras[photo].vantage.in_photo(ring_mm)

    def measured(self) -> tuple[Profile, float]:
        """The profile of its face, and the area in mm² of the log ends within that."""
        redrawn = {photo: self._redrawn(photo) for photo in self.inventory.stack_outlines if photo in self.photos}
        within = np.ones(len(self._circles_mm), bool)
        for photo, change in redrawn.items():
            within[self._photo_of == photo] = contains(change.ring, self._circles_mm[self._photo_of == photo, :2])
        return profile_of(self._outline_mm, list(redrawn.values())), float(
            np.pi * (self._circles_mm[within, 2] ** 2).sum()
        )

    def guessed_mm2(self) -> float:
        """How much of its face rests on missed patches alone, where the user has drawn no outline."""
        if not len(self.missed):
            return 0
        outlined = replace(self, missed=self.missed[np.isin(self.missed["photo"], list(self.inventory.stack_outlines))])
        return abs(self.measured()[0].area_mm2 - outlined.measured()[0].area_mm2)

    def _circles(self, counted: Mask) -> Floats:
        objects = self.inventory.survey.objects[self.in_stretch & counted]
        return np.asarray(np.r_[np.c_[objects["place"][:, :2], objects["radius"]], self.missed["disc"]])

    @cached_property
    def _circles_mm(self) -> Floats:
        return self._circles(self.inventory.counted)

    @cached_property
    def _photo_of(self) -> Indices:
        photos = self.inventory.measured["photo"][self.in_stretch & self.inventory.counted]
        return np.asarray(np.r_[photos, self.missed["photo"]])

    @cached_property
    def _outline_mm(self) -> Points:
        return outline_of(self._circles_mm)

    def _part(self, photo: int) -> Points:
        x, _, radius = self._circles_mm[self._photo_of == photo].T
        return part_of(self._outline_mm, (x - radius).min(), (x + radius).max())

    def _redrawn(self, photo: int) -> Redrawn:
        ring_px, counted_then = self.inventory.stack_outlines[photo]
        drawn = Redrawn(self._part(photo), self.inventory.survey.cameras[photo].vantage.on_plane(ring_px))
        slack_mm = float(np.median(self._circles_mm[:, 2])) / 2
        then, now = (
            self._near(drawn, self._circles(counted), slack_mm) for counted in (counted_then, self.inventory.counted)
        )
        if np.array_equal(then, now) or not len(then):
            return drawn
        return Redrawn(drawn.shown, following(drawn, outline_of(then), outline_of(now), slack_mm))

    @staticmethod
    def _near(drawn: Redrawn, circles_mm: Floats, slack_mm: float) -> Floats:
        """Those that have a say in the outline there, so that a ring costs the same on a stack of any length."""
        x, reach_mm = np.r_[drawn.ring[:, 0], drawn.shown[:, 0]], 4 * GROUND_BALL_RADII * slack_mm
        return circles_mm.compress((circles_mm[:, 0] > x.min() - reach_mm) & (circles_mm[:, 0] < x.max() + reach_mm), 0)


def piles_of(inventory: Inventory, chosen: Mask) -> list[Pile]:
    stretches = inventory.by_camera(lambda camera: camera.stretch if camera.scale else -1)
    found = sorted(set(stretches[chosen & inventory.counted].tolist()) - {-1})
    missed = inventory.survey.missed
    missed_in = stretches_of(inventory.survey.cameras)[missed["photo"]]
    return [Pile(inventory, stretches == stretch, missed[missed_in == stretch]) for stretch in found]


def stack_from(front: Sequence[Pile], back: Sequence[Pile], terms: Terms, wood_kept: float) -> Stack | None:
    """`wood_kept` is the share of the log ends' area that is not deducted as bark."""
    if taped := taped_side(terms):
        return stack_of([taped], terms, under_bark=False)
    sides = [_side(piles, terms, wood_kept) for piles in (front, back)]
    under_bark = terms.bark == "peeled" or wood_kept < 1 - 1e-9
    return stack_of(list(filter(None, sides)), terms, under_bark) if sides[0] else None


def _side(piles: Sequence[Pile], terms: Terms, wood_kept: float) -> Side | None:
    measured = [pile.measured() for pile in piles]
    profiles = [profile for profile, _ in measured if profile.width_mm]
    sections = tuple(section for profile in profiles for section in sections_of(profile, terms))
    if not any(section.width_m * section.height_m for section in sections):
        return None
    scales = (pile.inventory.survey.cameras[photo].scale for pile in piles for photo in pile.photos)
    face_mm2 = sum(profile.area_mm2 for profile in profiles)
    guessed = MISSED_FACE_DOUBT * sum(pile.guessed_mm2() for pile in piles) / face_mm2
    uncertainty = float(np.hypot(np.mean([2 * scale.uncertainty for scale in scales if scale]), guessed))
    wood_share = min(sum(wood_mm2 for _, wood_mm2 in measured) / face_mm2, 1)
    return Side(sections, sum(profile.width_mm for profile in profiles) / 1000, uncertainty, wood_kept * wood_share)
