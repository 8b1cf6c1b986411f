"""A tally of format 1, once it is measured: what its scale was given for, and whether its total has changed.

Format 1 fitted the scale anew to the corrected outlines at every edit, and stored no totals.
"""

from collections.abc import Sequence
from dataclasses import replace

from ....pipeline.core.serial import Json
from ....pipeline.rules.tables import LOG_RULES, table_name
from ....pipeline.rules.terms import price_unit
from ....pipeline.survey.record import IN_FRAME
from ....pipeline.survey.sources import ScaleSources
from ....pipeline.tally.amounts import AmountName, amounts_of
from ....pipeline.tally.edits import Added, Edit, Judged, Marked, Reshaped, StackOutline
from ....pipeline.tally.inventory import edited
from ....pipeline.tally.statement import Statement, stated
from ..disk.folder import TallyFolder
from ..disk.format1 import SHOWN, id_after
from ..disk.log import NOTES, Entry, Log
from .changes import Change
from .scaling import pinned_ends, pinned_outline
from .surveying import SurveyJob
from .tally import Tally

AGREEMENT = 0.0005
REFITTED_FISH = {"turbot", "haddock", "whiting", "saithe", "hake"}


def upgrade_id(log: Log) -> str | None:
    """Of the entry that the log still lacks. A box that has not been upgraded may send further entries at any time."""
    old = [entry for entry in log.by_id.values() if entry.written_in == 1 and entry.action not in NOTES]
    return entry_id if old and (entry_id := id_after(old[-1], "upgrade")) not in log.by_id else None


def upgrade_order(log: Log) -> int:
    """Right after format 1's entries, so that it takes the place of nothing that was done since on another box."""
    return 1 + max(entry.order or 0 for entry in log.entries if entry.written_in == 1)


def upgrade_change(folder: TallyFolder) -> Change:
    """It is a revision only if the total comes out otherwise."""
    now = Tally.read(folder)
    old = [entry for entry in now.log.by_id.values() if entry.written_in == 1]
    then = _surveyed(now, old)
    pins: Json = {}
    for photo in then.measured_photos:
        pins |= pinned_outline(then, photo, ScaleSources.from_json(photo.sources).known_object)
        if "stack_length_mm" in photo.sources:
            key, standing = f"photos/{photo.id}/scale/stack_length_mm", then.log.standing
            given_at = max(place for place, entry in enumerate(standing) if key in entry.values)
            when_taped = _surveyed(now, [entry for entry in standing[: max(given_at, 1)] if not entry.target])
            pins |= (
                pinned_ends(when_taped, when_taped.photo(photo.id))
                if photo.id in when_taped.log.values["photos"]
                else {}
            )
    if any("/scale/" in key for entry in now.log.entries if entry.by and not entry.written_in for key in entry.values):
        pins = {}
    pinned = _surveyed(now, [*old, replace(old[-1], id="", action="mend", values=pins, target=None)])
    if not (pinned.statement and then.survey_job):
        return Change("mend", pins)
    before, after = _figures(_as_in_format_1(then, then.survey_job)), _figures(pinned.statement)
    if resurveyed := _survey_was_mended(pinned.statement):
        before |= {"gross": None}
    if SHOWN not in old[-1].values and (resurveyed or _rule_was_mended(pinned.statement)):
        return Change("upgrade", pins | {"upgrade/before": None, "upgrade/after": after})
    before |= old[-1].values.get(SHOWN, {})
    if all(abs((before[name] or 0) - (after[name] or 0)) < AGREEMENT for name in before.keys() - {"unit"}):
        return Change("mend", pins)
    return Change("upgrade", pins | {"upgrade/before": before, "upgrade/after": after})


def _survey_was_mended(statement: Statement) -> bool:
    """Format 1 put all objects on one plane, and took every lens for a pinhole."""
    lenses = (camera.scale.barrel for camera in statement.cameras if camera.scale)
    in_space = statement.scale and statement.inventory.survey.objects["place"][:, 2].any()
    return bool(in_space or any(map(any, lenses)) or "panorama" in {each.code for each in statement.warnings})


def _rule_was_mended(statement: Statement) -> bool:
    """Format 1 had another rule for these terms, so its total is known only where its index still holds it."""
    terms, rule, codes = statement.terms, LOG_RULES[statement.terms.rule], {each.code for each in statement.warnings}
    if statement.kind.trade == "timber":
        tapered = terms.rule == "cylinder" and terms.ends in ("small", "large")
        deducted = (rule.under_bark and terms.bark == "keep") or (terms.price and terms.deduction_percent)
        return bool(tapered or deducted or rule.unit == "bd ft" or codes & {"bark_unknown", "term_unpriced"})
    per_lb = terms.price and not terms.price_per and price_unit(terms, statement.kind.trade) == "lb"
    refitted = REFITTED_FISH & set(map(table_name, statement.graded.batch.species_names))
    return bool(per_lb or refitted or "mass_unknown" in codes or (terms.weight_kg and statement.totals.culls))


def _surveyed(tally: Tally, entries: Sequence[Entry]) -> Tally:
    tally = Tally.of(tally.folder, tally.signature, Log(tuple(entries)), tally)
    return replace(tally, survey=job.opened(job())) if (job := tally.survey_job) and not tally.survey else tally


def _as_in_format_1(tally: Tally, job: SurveyJob) -> Statement:
    """A correction changed its own outline only, before the fit, and a mark held only where its object was sized."""
    from ....pipeline.survey.surveyor import surveyed

    outlines = [
        {name: replace(found, by_user=found.confidence >= 1) for name, found in tally.outlines(photo).items()}
        for photo in job.photos
    ]
    strays = {(edit.photo, edit.name): edit.state != "counted" for edit in tally.edits if isinstance(edit, Judged)}
    for photo, name in (edit[:2] for edit in tally.edits if isinstance(edit, Added | Reshaped | Judged)):
        if found := outlines[photo].get(name):
            stray = strays.get((photo, name), found.stray)
            outlines[photo][name] = replace(found, stray=stray, by_user=True, confidence=1.0)
    corrected = [
        replace(photo, detections=replace(photo.detections, objects=tuple(own.values())))
        for photo, own in zip(job.survey_photos(), outlines, strict=True)
    ]
    survey, edits = surveyed(corrected, tally.kind), list[Edit]()
    for edit in tally.edits:
        if isinstance(edit, Marked) and edit.name in outlines[edit.photo]:
            index = list(outlines[edit.photo]).index(edit.name)
            if survey.first_sightings[edit.photo] + index in survey.objects["measured_in"]:
                edits.append(edit._replace(name=str(index)))
        elif isinstance(edit, StackOutline):
            edits.append(edit)
    inventory, terms = edited(survey, edits, tally.kind.form), tally.preset.terms
    seen = inventory.measured[inventory.counted]
    half_seen = int((seen["hidden"] | (seen["cut_at"] != IN_FRAME)).sum())
    heap = half_seen >= 3 and half_seen > 0.1 * len(seen)
    return stated(
        inventory, tally.kind, replace(terms, layout=terms.layout or ("heap" if heap else None), unusual="accept")
    )


def _figures(statement: Statement) -> Json:
    """Those of format 1's history, and the gross volume."""
    totals = statement.totals
    amounts = amounts_of(totals, statement.count, statement.kind, statement.terms, (), statement.units)
    names: list[AmountName] = ["net", "volume"] if totals.stack and totals.stack.taped else ["volume", "mass"]
    amount = next((amounts[name] for name in names if name in amounts), None)
    return {
        "count": statement.count,
        "amount": amount and amount.exact,
        "unit": amount.unit if amount else "",
        "gross": totals.stack and totals.stack.gross_m3,
        "value": totals.value and totals.value.amount,
    }
