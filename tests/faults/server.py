"""`tallycam serve` in a process of its own, with its real worker, and a phone that talks to it."""

import io
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import uuid
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from http.client import HTTPConnection
from pathlib import Path

from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from tests.device.waiting import until
from tests.faults.day import small_stack
from tests.faults.ledger import Ledger

PATIENCE_S = 300


@dataclass(frozen=True)
class Request:
    path: str
    body: bytes | None = None
    headers: dict = field(default_factory=dict)
    promise: Ledger = field(default_factory=Ledger)
    """What is safe once the server has said yes."""


def json_request(path, sent, **more):
    return Request(path, json.dumps(sent).encode(), {"Content-Type": "application/json"}, **more)


def form_request(path, fields, **more):
    files = {name: FileStorage(io.BytesIO(value), name) for name, value in fields.items() if isinstance(value, bytes)}
    boundary, body = encode_multipart(fields | files)
    return Request(path, body, {"Content-Type": f"multipart/form-data; boundary={boundary}"}, **more)


def children(pid):
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    return [int(child) for file in lists for child in file.read_text().split()]


def kill(*pids):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)


def has_ended(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].startswith("Z")
    except OSError:
        return True


def status_mib(pid, name):
    return int(re.search(rf"{name}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


@dataclass(frozen=True)
class Server:
    pid: int
    port: int

    @property
    def worker_pid(self):
        return until(lambda: [child for child in children(self.pid) if not has_ended(child)])[0]

    def link(self):
        return closing(HTTPConnection("127.0.0.1", self.port, PATIENCE_S))

    def send(self, request, **headers):
        with self.link() as link:
            link.request("POST" if request.body else "GET", request.path, request.body, request.headers | headers)
            answer = link.getresponse()
            is_json = answer.headers.get_content_type() == "application/json"
            return answer.status, json.load(answer) if is_json else answer.read()

    def get(self, path):
        status, answer = self.send(Request(path))
        assert status == 200, (path, answer)
        return answer

    def settled(self, tally_id):
        return until(lambda: (t := self.get(f"/api/tallies/{tally_id}?wait=20"))["state"] != "queued" and t, PATIENCE_S)

    def unfinished(self, ledger):
        """Waits for every acknowledged photo. Gives those that end with no result."""
        tallies = map(self.settled, {tally_id for tally_id, _ in ledger.photos})
        return [f"{tally['id']} ended in {tally['error']}" for tally in tallies if tally["state"] != "done"]


@contextmanager
def serving(data, under=()):
    """It ends by SIGKILL, as a box ends by its plug. `under` is a command that runs it as its child."""
    command = [*under, sys.executable, "-m", "tallycam.cli", "serve", "--port", "0", "--data", data, "--camera", "none"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        port = int(re.search(r"127\.0\.0\.1:(\d+)", process.stdout.readline())[1])
        server = Server(children(process.pid)[0] if under else process.pid, port)
        try:
            yield server
        finally:
            os.kill(server.pid, signal.SIGSTOP)  # So that it starts no new worker.
            kill(*children(server.pid), server.pid)


@cache
def small_photo():
    with tempfile.TemporaryDirectory() as folder:
        small_stack().save(path := Path(folder) / "stack.jpg")
        return path.read_bytes()


class Phone:
    """Makes requests that are safe to send twice, and enters in its ledger those that are acknowledged."""

    def __init__(self, chance):
        self.chance, self.ledger = chance, Ledger()
        self.name = self.new_id()

    def new_id(self):
        return str(uuid.UUID(int=self.chance.getrandbits(128)))

    def new_tally(self):
        tally_id, photo = self.new_id(), small_photo() + self.chance.randbytes(8)
        fields = {"photo": photo, "kind": "logs", "length": "4", "lot": "North", "id": tally_id}
        return form_request("/api/tallies", fields, promise=Ledger({(tally_id, tally_id): photo}))

    def further_photo(self, tally_id):
        photo_id, photo = self.new_id(), small_photo() + self.chance.randbytes(8)
        fields = {"photo": photo, "role": "sample", "photo_id": photo_id}
        return form_request(f"/api/tallies/{tally_id}/photos", fields, promise=Ledger({(tally_id, photo_id): photo}))

    def correction(self, tally_id, object_ids):
        chance, one = self.chance, self.chance.choice(object_ids)
        asked = chance.choice(
            [
                {"action": chance.choice(["remove", "restore"]), "objects": [one]},
                {"action": "resize", "object": one, "factor": chance.uniform(0.95, 1.05)},
                {"action": "mark", "objects": [one], "values": {"grade": chance.choice("ABC")}},
                {"action": "terms", "values": {"length_m": chance.uniform(2, 6)}},
                {"action": "details", "values": {"notes": self.new_id()}},
            ]
        )
        sent = asked | {"id": self.new_id()}
        return json_request(f"/api/tallies/{tally_id}/edits", sent, promise=Ledger(edits={(tally_id, sent["id"])}))

    def send(self, server, request):
        """Gives nothing if it is acknowledged, or else the error."""
        status, answer = server.send(request, **{"X-Tallycam-Client": self.name})
        if status >= 300:
            return answer["error"] if isinstance(answer, dict) else {"code": status, "message": answer.decode()}
        return self.ledger.add(request.promise)

    def measured_tally(self, server):
        """The ids of a new tally and of its objects."""
        request = self.new_tally()
        assert not self.send(server, request)
        ((tally_id, _),) = request.promise.photos
        return tally_id, [each["key"] for each in server.settled(tally_id)["photos"][0]["objects"]]
