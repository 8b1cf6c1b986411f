"""What the benchmarks share: the reference scorer, and writing a table into the manual."""

import re
import runpy
from functools import cache
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"
SHARED = DOCS.parents[1] / "shared"


@cache
def scorer():
    return runpy.run_path(str(SHARED / "score.py"))


def write_table(page, name, rows):
    """Put the table between the page's two comments that bear its name."""
    head, *body = ("| " + " | ".join(map(str, row)) + " |" for row in rows)
    table = "\n".join([head, "|---" * (head.count("|") - 1) + "|", *body])
    print(table, end="\n\n")
    between = re.compile(f"(?<=<!-- {name} -->).*?(?=<!-- /{name} -->)", re.DOTALL)
    page.write_text(between.sub(f"\n\n{table}\n\n", page.read_text("utf-8")), "utf-8")
