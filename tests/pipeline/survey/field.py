"""Photos as they are taken in the field: uneven ends, some set far back, a proud sheet, and an ordinary lens."""

import math
from dataclasses import replace

import numpy as np

from tallycam.pipeline.render import Pinhole, Placard, build_stack, photograph, photograph_walk

JUT_MM, SET_BACK_SHARE, MOST_PROUD_MM = 58, 0.03, 400
"""The first is that of ends spread evenly over ±10 cm."""


def stepped(seed, size=(2000, 1500), proud_mm=None, step_mm=1000, slant_deg=12, barrel=None, jut_mm=JUT_MM):
    """A stack, and two photos of it from 3 to 8 m. The second turns some or all of the way back to the stack."""
    rng = np.random.default_rng([seed, 7])
    distance_mm, proud = rng.uniform(3000, 8000), rng.uniform(0, MOST_PROUD_MM)
    wide = rng.choice([0, rng.uniform(0, 0.15)])
    count = int(np.clip((distance_mm / 1000) ** 2 * 5.5, 45, 330))
    stack = build_stack(count, seed, jut_mm=jut_mm, set_back_share=SET_BACK_SHARE * (jut_mm >= JUT_MM))
    low, high = stack.rings_mm.min(axis=(0, 1)), stack.rings_mm.max(axis=(0, 1))
    sheet = Placard((low[0] - 140, -150, -(proud if proud_mm is None else proud_mm)))
    x, y, _ = (low + high) / 2
    focal_mm = min(35, int(36 * distance_mm / (1.35 * (high[0] - low[0]) + 1500)))
    yaw_deg, pitch_deg, turn = rng.uniform(-slant_deg, slant_deg), rng.uniform(-5, 5), rng.uniform(0.4, 1)
    first = Pinhole(size, (x - 300, y), distance_mm, (yaw_deg, pitch_deg), focal_mm, rng.normal(0, 1.5))
    first = replace(first, barrel=wide if barrel is None else barrel)
    second = replace(
        first,
        target_mm=(x - 300 + (1 - turn) * step_mm, y + rng.normal(0, 60)),
        slant_deg=(yaw_deg - turn * math.degrees(step_mm / distance_mm), pitch_deg + rng.normal(0, 1) * bool(step_mm)),
        distance_mm=distance_mm + rng.normal(0, 100) * bool(step_mm),
        roll_deg=rng.normal(0, 1.5),
    )
    return stack, [photograph(stack, camera, [sheet]) for camera in (first, second)]


def walk(length_m, seed, size=(1600, 1200)):
    rng = np.random.default_rng([seed, 8])
    rough = {"jut_mm": JUT_MM, "set_back_share": SET_BACK_SHARE, "proud_mm": rng.uniform(0, MOST_PROUD_MM)}
    return list(photograph_walk(length_m, seed, size, barrel=rng.choice([0, 0.04]), **rough))


def in_sight(shots):
    """The true diameter of each object that any of the photos shows, by its id."""
    return {number: mm for shot in shots for number, mm in zip(shot.ids.tolist(), shot.diameters_mm, strict=True)}
