"""The gate: on the test sets, no change may score worse than the manual says. A better figure goes into the manual."""

import re

import pytest

from tests.bench import accuracy

SLACK = 0.003
"""For the arithmetic of another processor."""
FISH_SLACK = 0.02
"""Each prompt follows from the last answer, so noise of one grey level moves the crates' figures by up to 0.014."""


def stated(table):
    """The cells of one of the manual's tables, by row and column."""
    text = accuracy.PAGE.read_text("utf-8").partition(f"<!-- {table} -->")[2].partition("<!--")[0]
    head, _, *rows = (re.findall(r"\| *([^|]*?) *(?=\|)", line) for line in text.strip().splitlines())
    return {row[0]: dict(zip(head, row, strict=True)) for row in rows}


@pytest.mark.usefixtures("shared")
@pytest.mark.parametrize("name", accuracy.SETS)
def test_the_default_method_is_as_good_as_the_manual_says(name):
    row, scores = stated("default")[name], accuracy.figures(name)
    least = {key: float(row[head]) for key, head in (("f1", "F1"), ("iou", "IoU")) if row[head]}
    errors = (("count_error", "Count error"), ("diameter_error", "Diameter error"))
    most = {key: float(row[head].rstrip("%")) / 100 for key, head in errors if row[head]}
    slack = FISH_SLACK if accuracy.SETS[name] == "fish" else SLACK
    assert most
    assert {key: scores[key] for key in least if scores[key] < least[key] - slack} == {}
    assert {key: scores[key] for key in most if scores[key] > most[key] + slack} == {}


@pytest.mark.usefixtures("shared")
def test_the_papers_route_is_as_good_as_the_manual_says():
    f1, iou = map(float, stated("variants")["logs-roadside"]["classic"].split("/"))
    scores = accuracy.figures("logs-roadside", "classic")
    assert (scores["f1"] > f1 - SLACK, scores["iou"] > iou - SLACK) == (True, True), scores
