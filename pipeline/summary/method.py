"""How a statement came about, in words that a buyer can check."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from ..core.messages import Message, Notice, Words
from ..rules.fields import choice_name
from ..rules.tables import FISHES, LOG_RULES, STACK_FACTORS, WOODS, FishSpecies, table_name
from ..rules.terms import FIELDS
from ..rules.timber.log_volume import rule_name, segments_ft
from ..rules.timber.logs import bark_is_measured, deducts_bark, tapers
from ..rules.timber.stack import factor_name, preset_of
from ..survey.camera import Camera, Role
from ..tally.statement import Statement
from .language import said, tr, trn

ENDS: dict[str | None, Words] = {
    "small": Message("small ends"),
    "large": Message("large ends"),
    "mixed": Message("mixed ends"),
    None: "",
}
BARK = {"keep": Message("over bark"), "deduct": Message("bark deducted"), "peeled": Message("peeled")}
ROLES: dict[Role, Message] = {
    "along": Message("along the front"),
    "back": Message("of the back"),
    "sample": Message("of further samples"),
}


def terms_parts(statement: Statement) -> tuple[Words, ...]:
    """The settings that the figures rest on, to show beside the total."""
    terms, unit, trade = statement.terms, statement.units.length, statement.kind.trade
    parts: list[Words] = [terms.species, terms.variety if trade in FIELDS["variety"].trades else ""]
    if trade in FIELDS["length_m"].trades:
        length = Message("{length:.10g} {unit} logs", length=unit.brief(terms.length_m or 0), unit=unit.name)
        parts += [
            length if terms.length_m else Message("no length"),
            rule_name(terms.rule),
            ENDS[terms.ends],
            BARK["deduct" if deducts_bark(terms) else terms.bark],
        ]
    if terms.sea_area and trade in FIELDS["sea_area"].trades:
        parts.append(choice_name("sea_area", terms.sea_area))
    return tuple(filter(None, parts))


def dotted(parts: Iterable[Words]) -> str:
    return " · ".join(map(str, parts))


def terms_line(statement: Statement) -> str:
    return dotted(terms_parts(statement))


NOTABLE_BARREL = 0.02


def hints(statement: Statement) -> Iterator[Notice]:
    """What the user could still give, where no warning asks for it."""
    totals, terms = statement.totals, statement.terms
    if not statement.scale and not statement.headline.needs_amount:
        yield Notice("no_scale")
    if totals.volume_unit and not terms.length_m:
        yield Notice("length_m", text=tr("A volume needs the logs' length."))
    if any(camera.scale and camera.scale.depth_guessed for camera in statement.cameras) and not any(
        notice.code == "no_parallax" for notice in statement.warnings
    ):
        yield Notice("second_photo", text=said("hint.second_photo"))
    if totals.heap and not terms.weight_kg:
        yield Notice("weight_kg", text=said("hint.layout"))
    if statement.scale and statement.kind.trade == "fish" and totals.seen_mass_kg is None and not terms.species:
        yield Notice("species", text=tr("A mass needs the species."))


def method_lines(statement: Statement) -> Iterator[tuple[str, str]]:
    terms, totals = statement.terms, statement.totals
    yield tr("Outlines"), _outlines(statement.cameras)
    yield tr("Scale"), scale_line(statement)
    if totals.volume is not None:
        yield tr("Volume"), _volume(statement)
    if terms.unusual == "accept":
        yield tr("Unusual figures"), tr("Sizes and weights are taken as entered, with no check that they are likely.")
    if totals.seen_mass_kg is not None:
        yield (
            tr("Mass"),
            tr("A mass from a photo is an estimate from outlines and typical values. Only weighing confirms it."),
        )
    if terms.sea_area and not terms.minimum_mm and totals.undersized is not None:
        yield tr("Minimum sizes"), tr("They are amended from time to time. Check them against the rules in force.")
    if caveats := "; ".join(_caveats(statement)):
        yield tr("Not confirmed"), tr("No claim to conform to a standard is made for {caveats}.", caveats=caveats)


def _outlines(cameras: Sequence[Camera]) -> str:
    roles = Counter(camera.role for camera in cameras)
    return trn(
        "Found in one photo by the {method} method, model {model}.",
        "Found in {count} photos ({roles}) by the {method} method, model {model}.",
        len(cameras),
        roles=[f"{roles[role]} {name}" for role, name in ROLES.items() if role in roles],
        method=cameras[0].method,
        model=cameras[0].model_version or "–",
    )


def scale_line(statement: Statement) -> str:
    scales = [camera.scale for camera in statement.cameras if camera.scale]
    if not scales:
        return tr("None, so nothing was sized from the photo.")
    sources = [said(f"source.{source}") for source in dict.fromkeys(scale.source for scale in scales)]
    slant_deg, uncertainty = max(scale.slant_deg for scale in scales), max(scale.uncertainty for scale in scales)
    sentences = (
        tr("From {sources}: {size:.3g} mm a pixel.", sources=sources, size=scales[0].mm_per_px),
        tr("A slant of {slant:.0f}° is corrected.", slant=slant_deg) * (slant_deg >= 2),
        tr("The lens's barrel is corrected.") * any(scale.barrel[0] > NOTABLE_BARREL for scale in scales),
        tr("Each is sized at its own distance.") * bool(statement.inventory.survey.objects["place"][:, 2].any()),
        tr("The sheet is taken as flush with the ends, and may not be.") * any(scale.depth_guessed for scale in scales),
        tr("Lengths are within ±\u00a0{share:.1%} nine times in ten.", share=uncertainty),
        tr("Each ± is such a range, from the scale alone."),
    )
    return " ".join(filter(None, sentences))


def _volume(statement: Statement) -> str:
    terms, measured = statement.terms, int(bark_is_measured(statement.graded.batch).sum())
    sentences = [
        tr("The sum of the logs, each by its end face ({ends}).", ends=ENDS[terms.ends] or tr("ends not stated"))
    ]
    if LOG_RULES[terms.rule].unit == "bd ft" and terms.length_m:
        feet = " + ".join(map(str, segments_ft(terms.length_m)))
        sentences.append(tr("Each is scaled as {feet} ft, without trim.", feet=feet))
    if tapers(terms):
        sentences.append(tr("Other diameters follow from a taper of {taper:g} cm/m.", taper=terms.taper_cm_per_m))
    if deducts_bark(terms) and measured:
        sentences.append(
            tr(
                "Bark is deducted once: as seen on {measured} of the ends, and on any others by the German table.",
                measured=measured,
            )
        )
    elif deducts_bark(terms) and terms.bark_mm is None:
        sentences.append(tr("Bark is deducted once, by the German table for the species."))
    elif deducts_bark(terms):
        sentences.append(tr("Bark is deducted once, by {bark_mm:g} mm a diameter.", bark_mm=terms.bark_mm))
    return " ".join(sentences)


def _caveats(statement: Statement) -> Iterator[str]:
    terms, totals = statement.terms, statement.totals
    if totals.volume is not None:
        if caveat := LOG_RULES[terms.rule].caveat:
            yield f"{rule_name(terms.rule)} ({said(f'caveat.{caveat}')})"
        if tapers(terms):
            yield tr("the taper, which was not measured")
        wood, measured = WOODS.get(table_name(terms.species)), bark_is_measured(statement.graded.batch)
        if deducts_bark(terms) and measured.any():
            yield tr("the bark's thickness, which was read from the photo")
        if deducts_bark(terms) and terms.bark_mm is None and wood and wood.bark_is_guidance and not measured.all():
            yield tr("the bark of {species}, whose table is guidance only", species=terms.species)
    if totals.stack and totals.stack.net_m3 and (caveat := STACK_FACTORS[preset_of(terms)].caveat):
        yield f"{factor_name(terms)} ({said(f'caveat.{caveat}')})"
    if totals.seen_mass_kg is not None and terms.mass_a is None:
        names = statement.graded.batch.species_names
        unsure = [name for name in names if not FISHES.get(table_name(name), FishSpecies()).confirmed]
        yield from (tr("the mass of {species}", species=name) for name in unsure)
    if totals.sizes and statement.kind.trade in FIELDS["density_g_cm3"].trades:
        yield tr("the sizes, which are read from one side")
