"""Which candidates are like the wanted objects. docs/reference/prompted-net.md says how the constants were chosen."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...core.geometry import Floats, sigmoid
from .cover import apart
from .likeness import Described, cosines

NEAREST = 3
USUAL_RATING, RATING_WEIGHT = 0.85, 0.85
GROUND_COST = 0.4
FREE_SLENDERNESS, SLENDERNESS_COST = 0.45, 0.25
FREE_GROWTH, GROWTH_COST = 0.5, 0.1
"""Slenderness and growth are logs of ratios."""
SHARE_OF_USUAL, LEAST_SCORES = 0.57, (0.24, 0.6)
"""Coins are more like each other than tomatoes are, so the least score is a share of that of the clear matches."""
CLEAR_SCORE = 0.3
SCORE_SD = 0.05
SIZE_BIAS = 0.25
SURE = 0.5


def judged(
    pool: Sequence[Described], wanted: Sequence[Described], unwanted: Sequence[Described]
) -> list[tuple[Described, float]]:
    """Those that count, each with the chance that it should. Examples in this photo always count."""
    scores = dict(zip(pool, _scores(pool, wanted, unwanted).tolist(), strict=True)) if pool else {}
    likely = (each for each, score in scores.items() if score > LEAST_SCORES[0])
    ranked = sorted(likely, key=lambda each: -scores[each] / 2 - each.rating - SIZE_BIAS * each.log_width)
    tapped = [each for each in wanted if each.pieces]
    kept = apart([*tapped, *(each for each in unwanted if each.pieces), *ranked], lambda each: each.pieces)
    found = np.array([scores[each] for each in kept if each in scores])
    weights = (found - CLEAR_SCORE).clip(0)
    least = np.clip(SHARE_OF_USUAL * (found @ weights) / max(weights.sum(), 1e-9), *LEAST_SCORES)
    beliefs = zip((each for each in kept if each in scores), sigmoid((found - least) / SCORE_SD).tolist(), strict=True)
    return [*((each, 1.0) for each in tapped), *((each, belief) for each, belief in beliefs if belief >= 0.5)]


def _scores(pool: Sequence[Described], wanted: Sequence[Described], unwanted: Sequence[Described]) -> Floats:
    alike = np.sort(_likeness(pool, wanted), axis=1)[:, -NEAREST:]
    ratings = np.array([each.rating for each in pool])
    scores = (alike[:, -1] + alike.mean(axis=1)) / 2 + RATING_WEIGHT * (ratings - USUAL_RATING).clip(None, 0)
    scores -= ground_cost(np.array([each.objectness for each in pool]), wanted)
    return np.where(_likeness(pool, unwanted).max(axis=1) > alike[:, -1], 0, scores) if unwanted else scores


def ground_cost(objectness: Floats, wanted: Sequence[Described]) -> Floats:
    """Where the net takes the examples for objects, what it takes for ground or leaves is not like them."""
    return np.asarray(GROUND_COST * (np.mean([each.objectness for each in wanted]) - objectness).clip(0))


def _likeness(pool: Sequence[Described], others: Sequence[Described]) -> Floats:
    """Of each to each other. An exemplar's size is not known, and does not count."""

    def differences(name: str) -> Floats:
        own, theirs = (np.array([getattr(each, name) for each in side]) for side in (pool, others))
        return np.asarray(own[:, None] - theirs)

    costs = (
        SLENDERNESS_COST * (np.abs(differences("slenderness")) - FREE_SLENDERNESS),
        GROWTH_COST * (np.abs(differences("log_width")) - FREE_GROWTH),
    )
    vectors = (np.array([each.vector for each in side]) for side in (pool, others))
    return np.asarray(cosines(*vectors) - np.fmax(costs, 0).sum(axis=0))


def most_usual(pool: Sequence[Described], unwanted: Sequence[Described]) -> list[Described]:
    """The clear object that has the most others like it, if there is a clear object."""
    clear = apart(
        sorted((each for each in pool if each.rating * each.objectness > SURE), key=lambda each: -each.rating),
        lambda each: each.pieces,
    )
    if clear and unwanted:
        against = _likeness(clear, unwanted).max(axis=1)
        clear = [each for each, likeness in zip(clear, against, strict=True) if likeness < SURE]
    if not clear:
        return []
    support = (_likeness(clear, clear) - CLEAR_SCORE).clip(0).sum(axis=1) * [each.rating for each in clear]
    usual = clear[int(support.argmax())]
    return [replace(usual, pieces=())]
