"""`tallycam serve` as systemd runs it."""

import os
import subprocess
import sys
from contextlib import contextmanager

from tallycam.device.service import Service
from tests.device.waiting import until


@contextmanager
def serving(data, camera, **environment):
    command = [sys.executable, "-m", "tallycam.cli", "serve", "--port", "0", "--data", data, "--camera", camera]
    with subprocess.Popen(command, env=os.environ | environment, stdout=subprocess.DEVNULL) as server:
        try:
            yield server, until(lambda: Service.of(data))
        finally:
            server.terminate()
