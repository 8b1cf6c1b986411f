"""Every fault. Each is a function of an empty folder and a size, and gives for each try a list of what was lost."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from tests.faults import archives, crowd, damage, kills, limits, power, small_disk, syncs

ALL = 1_000_000


@dataclass(frozen=True)
class Fault:
    label: str
    run: Callable
    quick: int
    long: int


FAULTS = {
    "uploads": Fault("Server killed during uploads", partial(kills.server_kills, kills.uploads), 1, 45),
    "corrections": Fault("Server killed during corrections", partial(kills.server_kills, kills.corrections), 1, 45),
    "imports": Fault("Server killed during imports", partial(kills.server_kills, kills.imports), 1, 40),
    "upgrades": Fault("Killed during a migration", kills.upgrade_kills, 1, 30),
    "worker": Fault("Worker killed during uploads", kills.worker_kills, 1, 40),
    "power": Fault("Simulated power cut", power.power_cuts, 60, ALL),
    "syncs": Fault("Renames and answers under strace", syncs.traced_requests, 1, 10),
    "refusals": Fault("Disk error at one step and all later ones", power.refused_writes, 20, ALL),
    "full": Fault("Full disk", small_disk.full_disk, 8, 40),
    "read-only": Fault("Read-only disk", small_disk.read_only_disk, 4, 40),
    "index": Fault("Damaged index", damage.damaged_index, 40, 500),
    "bits": Fault("Flipped bit in a log or a result", damage.flipped_bits, 15, 200),
    "model": Fault("Missing or damaged model", damage.damaged_model, 2, 12),
    "clock": Fault("Boots with a clock that jumps", damage.clock_jumps, 3, 30),
    "cut-off": Fault("Upload cut off", damage.cut_off_uploads, 3, 50),
    "deadly": Fault("Photo that always kills the worker", damage.deadly_photos, 1, 5),
    "phones": Fault("Requests from ten phones at once", crowd.ten_phones, 0, 600),
    "limits": Fault("Input past a limit", limits.past_each_limit, ALL, ALL),
    "escapes": Fault("Archive or kind that names another folder", archives.escapes, 30, ALL),
    "archives": Fault("Damaged archive", archives.damaged_archives, 10, 150),
    "undos": Fault("Edits, then as many undos", archives.undos, 1, 40),
    "round-trips": Fault("Export, then import", archives.round_trips, 2, 15),
}
