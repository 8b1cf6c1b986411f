"""Ten phones at once, each at a person's pace."""

import random
import statistics
import time
from concurrent.futures import ThreadPoolExecutor

from tests.faults.ledger import Ledger, audit
from tests.faults.server import Phone, Request, serving, status_mib

PHONES = 10
PAUSE_S = (1, 5)
SETTLING_S = 120
"""Memory is judged after this, once the caches are full."""
MOST_GROWTH = 0.1

memory_mib = {}
"""Of the last run, by process: the median of the first and of the last minute that count."""


def ten_phones(folder, seconds):
    """One verdict for each request, and a last one for the folder and the memory."""
    phones, ledger, readings = [Phone(random.Random(seed)) for seed in range(PHONES)], Ledger(), []
    with serving(folder) as server, ThreadPoolExecutor(PHONES) as pool:
        shared, worker_pid = phones[0].measured_tally(server), server.worker_pid
        deadline_s = time.monotonic() + seconds
        days = [pool.submit(_use, phone, server, shared, deadline_s) for phone in phones]
        while time.monotonic() < deadline_s:
            readings.append({"server": status_mib(server.pid, "VmRSS"), "worker": status_mib(worker_pid, "VmRSS")})
            time.sleep(1)
        for phone, errors in zip(phones, days, strict=True):
            yield from ([error] if error else [] for error in errors.result())
            ledger.add(phone.ledger)
        faults = server.unfinished(ledger)
    yield faults + audit(folder, ledger) + list(_growth(readings[SETTLING_S:]))


def _use(phone, server, shared, deadline_s):
    """Takes a photo, looks at it, corrects it, corrects a tally that all share, and reads the history."""
    errors = []
    while not errors or time.monotonic() < deadline_s:
        tally_id, object_ids = phone.measured_tally(server)
        errors.append(None)
        for request in (
            Request(f"/api/tallies/{tally_id}/photos/{tally_id}/view.jpg"),
            *(phone.correction(tally_id, object_ids) for _ in range(3)),
            phone.correction(*shared),
            Request("/api/tallies"),
        ):
            time.sleep(max(0, min(phone.chance.uniform(*PAUSE_S), deadline_s - time.monotonic())))
            errors.append(phone.send(server, request))
    return errors


def _growth(readings):
    for process in readings[0] if readings else ():
        early, late = (statistics.median(each[process] for each in part) for part in (readings[:60], readings[-60:]))
        memory_mib[process] = early, late
        if late > early * (1 + MOST_GROWTH):
            yield f"the {process} grew from {early:.0f} to {late:.0f} MiB"
