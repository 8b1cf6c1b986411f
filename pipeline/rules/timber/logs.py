"""Logs: bark, diameter classes and volume."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...core.geometry import Floats, Mask
from ...core.messages import Message, Notice
from ..bands import Banded, by_edges
from ..grading import Batch, Grading
from ..rounding import floored
from ..tables import GERMAN_CLASSES_FROM_CM, LOG_RULES, NILSON_COEFFICIENTS, USUAL_BARK_STEPS_CM, WOODS, table_name
from ..terms import Terms
from .log_volume import Logs, german_diameter, length_refusal, rule_name, segments_ft, volumes

MOST_BARK_STEPS = 4
FACE_AT = {"small": 0.0, "mixed": 0.5, "large": 1.0}
NUDGE = 1.1
"""Wide enough to bridge the whole inches that a rule rounds to."""


def grade(batch: Batch) -> Grading:
    terms = batch.terms
    refusals = tuple(conflicts(terms))
    deducted = deducts_bark(terms)
    logs = _logs(batch, deducted)
    under_bark_mm = np.maximum(
        batch.diameter_mm - 10 * (_seen_cm(batch) + _stated_cm(batch, batch.diameter_mm / 10)), 0
    )
    volume = volumes(terms.rule, logs) if terms.length_m and not refusals else np.full_like(logs.face_cm, np.nan)
    bark = Message("bark.under" if deducted or terms.bark == "peeled" else "bark.over")
    banded, classed_by = _classes(batch, logs)
    wood = "basis.sawn" if LOG_RULES[terms.rule].unit == "bd ft" else "basis.solid"
    return Grading(
        Message("size.log", bark=bark),
        logs.face_cm * 10,
        banded,
        batch.minimum_mm(),
        volume=volume,
        power=_power(terms.rule, logs) if terms.length_m and not refusals else 2,
        back_weight=FACE_AT[_ends(terms)] if LOG_RULES[terms.rule].measured_at == "small_end" else 0.5,
        basis=Message(wood, bark=bark, rule=_rule_as_applied(terms)),
        class_basis=Message(classed_by, bark=bark),
        under_bark_mm=under_bark_mm,
        warnings=refusals or (tuple(_warnings(batch, volume)) if terms.length_m else ()),
    )


def _power(rule: str, logs: Logs) -> float:
    """How the total grows with the scale. A sawn yield takes off a slab, so that of thin logs grows faster."""
    if LOG_RULES[rule].unit != "bd ft":
        return 2
    less, more = (volumes(rule, replace(logs, face_cm=logs.face_cm * zoom)) for zoom in (1 / NUDGE, NUDGE))
    known = ~np.isnan(less + more)
    return max(2, math.log(more[known].sum() / least, NUDGE**2)) if (least := less[known].sum()) else 2


def conflicts(terms: Terms) -> Iterator[Notice]:
    """Settings that cannot give a volume together."""
    rule, species = LOG_RULES[terms.rule], table_name(terms.species)

    if rule.measured_at == "small_end" and terms.ends == "mixed":
        yield Notice("mixed_ends", rule=rule_name(terms.rule))
    if terms.rule == "nilson" and species and species not in WOODS:
        yield Notice("species_unknown", known=list(WOODS))
    if terms.length_m and (refusal := length_refusal(terms.rule, terms.length_m)):
        yield refusal


def deducts_bark(terms: Terms) -> bool:
    return terms.bark == "deduct" or (terms.bark == "keep" and LOG_RULES[terms.rule].under_bark)


def tapers(terms: Terms) -> bool:
    """Whether the volume needs a diameter that the face does not show."""
    rule = LOG_RULES[terms.rule]
    if rule.unit == "bd ft" and terms.length_m and len(segments_ft(terms.length_m)) > 1:
        return True
    return rule.measured_at == "both_ends" or terms.rule == "swedish" or _ends(terms) != _face_wanted(terms)


def bark_is_measured(batch: Batch) -> Mask:
    """What the user says of the bark goes before the photo."""
    unsaid = batch.terms.bark != "peeled" and batch.terms.bark_mm is None
    return np.asarray(~np.isnan(batch.bark_share * batch.diameter_mm) & unsaid)


def _seen_cm(batch: Batch) -> Floats:
    return np.where(bark_is_measured(batch), batch.bark_share * batch.diameter_mm / 10, 0)


def _stated_cm(batch: Batch, over_bark_cm: Floats) -> Floats:
    """The bark of logs on which it is not measured, both sides together; NaN where nothing tells it.

    A log of a species with no table takes that of the terms.
    """
    terms = batch.terms
    if terms.bark == "peeled" or terms.bark_mm is not None:
        return np.full_like(over_bark_cm, 0 if terms.bark == "peeled" else (terms.bark_mm or 0) / 10)

    def steps_cm(species: str) -> list[float]:
        steps = _bark_steps(species) or _bark_steps(terms.species) or USUAL_BARK_STEPS_CM * deducts_bark(terms)
        return [*steps, *[np.inf if steps else np.nan] * (MOST_BARK_STEPS - len(steps))]

    steps = batch.by_species(steps_cm)
    tabled_cm = np.where(np.isnan(steps[:, 0]), np.nan, 1 + (floored(over_bark_cm)[:, None] >= steps).sum(axis=1))
    return np.where(bark_is_measured(batch), 0, tabled_cm)


def _bark_steps(species: str) -> list[int]:
    wood = WOODS.get(table_name(species))
    return (wood.bark_steps_cm if wood else None) or []


def _face_wanted(terms: Terms) -> str:
    return "small" if LOG_RULES[terms.rule].measured_at == "small_end" else "mixed"


def _ends(terms: Terms) -> str:
    """Unless the user says otherwise, a face is the diameter that the rule asks for."""
    return terms.ends or _face_wanted(terms)


def _logs(batch: Batch, deducted: bool) -> Logs:
    terms, length_m = batch.terms, batch.terms.length_m or 0
    face_at = np.where(batch.on_back, 1 - FACE_AT[_ends(terms)], FACE_AT[_ends(terms)])
    axes_cm = np.array([batch.diameter_mm, batch.width_mm, batch.length_mm]) / 10 - deducted * _seen_cm(batch)
    german_cm = german_diameter(*(axes_cm + (0.5 - face_at) * terms.taper_cm_per_m * length_m))
    if deducted:
        axes_cm, german_cm = axes_cm - _stated_cm(batch, axes_cm[0]), german_cm - _stated_cm(batch, german_cm)
    face_cm, short_cm, long_cm = np.maximum(axes_cm, 0)
    nilson = batch.by_species(lambda species: NILSON_COEFFICIENTS[_nilson_group(species, terms)])
    return Logs(face_cm, short_cm, long_cm, np.maximum(german_cm, 0), length_m, face_at, terms.taper_cm_per_m, nilson)


def _nilson_group(species: str, terms: Terms) -> str:
    return (WOODS.get(species) or WOODS.get(table_name(terms.species)) or WOODS["conifer"]).nilson


def _classes(batch: Batch, logs: Logs) -> tuple[Banded, str]:
    terms = batch.terms
    if _has_own_bands(terms):
        return batch.even_bands(logs.face_cm * 10, 50, 2), "classed.face"
    edges_mm = [10 * from_cm for from_cm in GERMAN_CLASSES_FROM_CM.values()][1:]
    banded = by_edges(logs.german_cm * 10, edges_mm, batch.size_unit, list(GERMAN_CLASSES_FROM_CM))
    return banded, "classed.middle" if terms.length_m and classed_by_taper(terms) else "classed.face"


def _has_own_bands(terms: Terms) -> bool:
    return bool(terms.bands_mm or terms.band_width_mm) or terms.units == "imperial"


def classed_by_taper(terms: Terms) -> bool:
    return not _has_own_bands(terms) and _ends(terms) != "mixed"


def _rule_as_applied(terms: Terms) -> Message:
    rule = rule_name(terms.rule)
    if terms.rule == "nilson":
        return Message("rule.for_group", rule=rule, group=Message(f"name.{_nilson_group('', terms)}"))

    return Message("rule.interpolated" if terms.rule == "gost" and (terms.length_m or 0) % 1 else "rule", rule=rule)


def _warnings(batch: Batch, volume: Floats) -> Iterator[Notice]:
    terms, rule, sized = batch.terms, rule_name(batch.terms.rule), ~np.isnan(batch.diameter_mm)
    if outside := int((sized & np.isnan(volume)).sum()):
        yield Notice("outside_table", rule=rule, count=outside)
    tabled = batch.by_species(lambda species: bool(_bark_steps(species) or _bark_steps(terms.species)))
    if deducts_bark(terms) and terms.bark_mm is None and not tabled[sized & ~bark_is_measured(batch)].all():
        yield Notice("bark_unknown", known=[name for name, wood in WOODS.items() if wood.bark_steps_cm])
    if LOG_RULES[terms.rule].measured_at != "small_end" or not sized.any():
        return
    if terms.ends is None:
        yield Notice("ends_assumed", rule=rule)
    if terms.ends == "large" and not (sized & batch.on_back).any():
        yield Notice("small_ends_estimated", rule=rule, taper=terms.taper_cm_per_m)
