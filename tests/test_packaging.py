import json
import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

from tallycam.pipeline.render import photograph_stack

ROOT = Path(__file__).parents[1]
LAYERS = ["pipeline", "models", "device", "web", "cli"]


def test_a_wheel_holds_every_file_and_measures_away_from_the_checkout(tmp_path):
    source, installed = tmp_path / "source", tmp_path / "installed"
    for layer in LAYERS:
        shutil.copytree(ROOT / layer, source / layer, ignore=shutil.ignore_patterns("__pycache__"))
    wanted = {f"tallycam/{file.relative_to(source).as_posix()}" for file in source.rglob("*") if file.is_file()}
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", source], check=True, capture_output=True
    )
    with zipfile.ZipFile(next((source / "dist").iterdir())) as wheel:
        assert wanted - set(wheel.namelist()) == set()
        wheel.extractall(installed)
    photograph_stack(20, size=(640, 480)).save(tmp_path / "stack.jpg")
    # -S leaves out the editable install's finder, which would lead back to the checkout.
    path = os.pathsep.join([str(installed), sysconfig.get_path("purelib")])
    command = [sys.executable, "-S", "-m", "tallycam.cli", "measure", "stack.jpg", "--json"]
    ran = subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": path}, check=True, capture_output=True)
    assert json.loads(ran.stdout)["count"] == 20
