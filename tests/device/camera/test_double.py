"""The stand-in must take the calls that the real picamera2 takes, or the other tests prove nothing."""

import importlib.util
import inspect
import runpy
import sys
from unittest import mock

import pytest

from tests.device.camera.pi_double import DOUBLE_DIR

ONLY_ON_A_PI = "libcamera videodev2 v4l2 prctl piexif simplejpeg pidng pidng.camdefs pidng.core pykms kms av"


@pytest.fixture(scope="module")
def real():
    if not importlib.util.find_spec("picamera2"):
        pytest.skip("needs picamera2: pip install --no-deps picamera2")
    with mock.patch.dict(sys.modules, {name: mock.MagicMock() for name in ONLY_ON_A_PI.split()}):
        yield importlib.import_module("picamera2")


@pytest.fixture(scope="module")
def double():
    return runpy.run_path(DOUBLE_DIR / "picamera2.py")


def parameters(function):
    return [(p.name, p.kind, p.default is p.empty) for p in inspect.signature(function).parameters.values()]


@pytest.mark.parametrize("name", ["Picamera2", "MappedArray"])
def test_every_method_has_the_real_signature(double, real, name):
    methods = [m for m, _ in inspect.getmembers(double[name], inspect.isfunction) if m[0] != "_" or m[-1] == "_"]
    assert len(methods) >= 3
    for method in methods:
        assert parameters(getattr(double[name], method)) == parameters(getattr(getattr(real, name), method)), method


def test_the_attributes_are_real_too(real):
    assert isinstance(real.Picamera2.camera_controls, property)
    assert isinstance(real.MappedArray.array, property)
    assert "self.sensor_resolution = " in inspect.getsource(real.Picamera2)
