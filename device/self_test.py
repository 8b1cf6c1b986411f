"""Measures a rendered stack whose logs are known. Run as a module, it prints how near it came."""

import json
import tempfile
import time
from pathlib import Path

import numpy as np

from ..models import load_kind
from ..pipeline import measure
from ..pipeline.render import photograph_stack


def run() -> dict[str, float | None]:
    shot = photograph_stack(30, size=(800, 600))
    with tempfile.NamedTemporaryFile(suffix=".jpg") as file:
        shot.save(Path(file.name))
        started = time.perf_counter()
        result = measure(file.name, load_kind("logs"))
    seconds = time.perf_counter() - started
    diameters_mm = [row["diameter_mm"] for row in result.to_json()["objects"] if row["diameter_mm"]]
    size_error = float(np.median(diameters_mm) / np.median(shot.diameters_mm) - 1) if diameters_mm else None
    return {"true_count": shot.count, "count": result.count, "size_error": size_error, "seconds": seconds}


if __name__ == "__main__":
    print(json.dumps(run()))
