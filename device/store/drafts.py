"""The room where files are put together before they get their names, and the check that the disk can take them."""

import os
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ...pipeline.errors import TallyError
from .. import durable
from .limits import RESERVED_BYTES


class Drafts:
    def __init__(self, data_dir: Path) -> None:
        self.data_dir = data_dir
        self.path = data_dir / "drafts"

    @contextmanager
    def folder(self) -> Iterator[Path]:
        """An empty folder on the store's own disk. Whatever is still in it afterwards is deleted."""
        with durable.disk_errors():
            self.path.mkdir(exist_ok=True)
            with tempfile.TemporaryDirectory(prefix=f"{os.getpid()}-", dir=self.path) as made:
                yield Path(made)

    def discard(self, folder: Path) -> None:
        """Delete a folder so that it is either whole or gone, and without needing room to do so."""
        with durable.disk_errors():
            self.path.mkdir(exist_ok=True)
            gone = folder.rename(self.path / f"{os.getpid()}-{uuid.uuid4().hex}")
            durable.sync(folder.parent)
            shutil.rmtree(gone)

    def sweep_up(self) -> None:
        """Delete what processes that have died left half done. None of it was acknowledged."""
        for left in self.path.glob("*-*"):
            if not _is_running(left.name.partition("-")[0]):
                shutil.rmtree(left, ignore_errors=True)

    def free_bytes(self) -> int:
        return shutil.disk_usage(self.data_dir).free

    def is_writable(self) -> bool:
        return os.access(self.data_dir, os.W_OK)

    def require_room(self, needed_bytes: int = 0) -> None:
        if not self.is_writable():
            raise durable.disk_read_only()
        if (free_bytes := self.free_bytes()) < RESERVED_BYTES + needed_bytes:
            advice = "Nothing has been deleted. Export tallies, then move them to the bin and empty it."
            raise TallyError("disk_full", f"The disk is nearly full, with {free_bytes / 1e6:.0f} MB left. {advice}")


def _is_running(process_id: str) -> bool:
    try:
        os.kill(int(process_id), 0)
    except (ProcessLookupError, ValueError):
        return False
    except PermissionError:
        pass
    return True
