"""A zip of tallies' folders, with the presets and kinds. Importing merges, and importing again changes nothing."""

import io
import json
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import IO, Any

from ...models.kinds import KIND_FILES
from ...pipeline.errors import TallyError
from .. import durable
from . import migration
from .folder import ID, LOG_FILE, PHOTO_FILE, RESULT_FILE, TallyFolder, locked
from .limits import MAX_ARCHIVE_BYTES, MAX_PHOTO_BYTES, MAX_RECORD_BYTES
from .presets import Preset
from .store import Store
from .tally import MALFORMED, Tally
from .unzip import opened_zip

MANIFEST = "tallycam.json"
TALLY_MEMBER = re.compile(rf"tallies/({ID})/({re.escape(LOG_FILE)}|photos/{PHOTO_FILE}|results/{RESULT_FILE})")
CHUNK_BYTES = 1 << 20


class _Spout(io.RawIOBase):
    """Holds what is written until it is drawn off."""

    def __init__(self) -> None:
        self._held = bytearray()

    def write(self, data: Any) -> int:
        self._held += data
        return len(data)

    def drawn(self) -> bytes:
        drawn, self._held = bytes(self._held), bytearray()
        return drawn


def exported(store: Store, tally_ids: Iterable[str]) -> Iterator[bytes]:
    """In pieces and with no file of its own, because a full disk is when an export is needed most."""
    spout = _Spout()
    with zipfile.ZipFile(spout, "w", zipfile.ZIP_DEFLATED) as archive:
        presets = [preset.to_json() for preset in store.presets.all()]
        archive.writestr(_member(MANIFEST), durable.encoded({"format": migration.present_format(), "presets": presets}))
        for name, content in _contents(store, tally_ids):
            with content, archive.open(_member(name), "w") as member:
                while chunk := content.read(CHUNK_BYTES):
                    member.write(chunk)
                    yield spout.drawn()
    yield spout.drawn()


def _member(name: str) -> zipfile.ZipInfo:
    member = zipfile.ZipInfo(name)
    member.compress_type = zipfile.ZIP_STORED if "/photos/" in name else zipfile.ZIP_DEFLATED
    member.external_attr = 0o644 << 16
    return member


def _contents(store: Store, tally_ids: Iterable[str]) -> Iterator[tuple[str, IO[bytes]]]:
    """Failures stay behind: the computer that imports a photo may well be able to measure it."""
    for file in (folder / name for folder in store.shelf.folders() for name in KIND_FILES):
        if file.is_file():
            yield file.relative_to(store.data_dir).as_posix(), file.open("rb")
    for folder in map(store.folder, tally_ids):
        try:
            with locked(folder.path):
                log = folder.log.read_bytes()
            yield f"tallies/{folder.path.name}/{LOG_FILE}", io.BytesIO(log[: log.rfind(b"\n") + 1])
            for file in sorted((*folder.photos.iterdir(), *folder.results.iterdir())):
                if TALLY_MEMBER.fullmatch(name := file.relative_to(store.data_dir).as_posix()):
                    yield name, file.open("rb")
        except (TallyError, FileNotFoundError):
            continue  # It was deleted for good meanwhile.


@dataclass
class Imported:
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    problems: list[str] = field(default_factory=list)

    def sentence(self) -> str:
        return f"Tallies: {self.added} added, {self.updated} updated, {self.unchanged} here already."


def import_archive(store: Store, source: Path | IO[bytes]) -> Imported:
    """Each tally comes in whole or not at all, and one that is damaged does not keep the others out."""
    outcome = Imported()
    with opened_zip(source, "The archive", MAX_ARCHIVE_BYTES) as archive:
        home, old_format, presets = _manifest(archive)
        members = {each.filename.removeprefix(home): each for each in archive.infolist()}
        outcome.problems += _import_kinds(store, archive, home, members)
        store.presets.adopt(presets)
        tallies: dict[str, dict[str, zipfile.ZipInfo]] = defaultdict(dict)
        for name, member in members.items():
            if match := TALLY_MEMBER.fullmatch(name):
                tallies[match[1]][match[2]] = member
        for tally_id, files in tallies.items():
            try:
                change = _import_tally(store, archive, tally_id, files, old_format)
                setattr(outcome, change, getattr(outcome, change) + 1)
            except (TallyError, zipfile.BadZipFile, zlib.error, EOFError) as error:
                if isinstance(error, TallyError) and error.code.startswith("disk_"):
                    raise
                reason = error.message if isinstance(error, TallyError) else "A file of it is damaged in the archive."
                outcome.problems.append(f"Tally {tally_id} was left out. {reason}")
    return outcome


def _manifest(archive: zipfile.ZipFile) -> tuple[str, int, list[Preset]]:
    """An archive that was unpacked and zipped again has all its files in one folder, which is its home."""
    found = (each for each in archive.infolist() if each.filename.split("/", 1)[-1] == MANIFEST)
    if not (member := next(found, None)) or member.file_size > MAX_RECORD_BYTES:
        raise TallyError("bad_archive", f"This zip is not a tallycam archive: it has no {MANIFEST}.")
    try:
        manifest = json.loads(archive.read(member))
        old_format = migration.checked_format(manifest["format"], "The archive")
        return member.filename.removesuffix(MANIFEST), old_format, list(map(Preset.from_json, manifest["presets"]))
    except MALFORMED as error:
        raise TallyError("bad_archive", f"The archive's {MANIFEST} is damaged. Export it again.") from error


def _import_kinds(store: Store, archive: zipfile.ZipFile, home: str, names: Iterable[str]) -> Iterator[str]:
    for name in names:
        if match := re.fullmatch(r"(kinds/[^/]+)/kind\.toml", name):
            try:
                store.shelf.add_from(archive, PurePosixPath(f"{home}{match[1]}".lower()))
            except TallyError as error:
                if error.code != "name_taken":
                    yield f"{match[1]} was left out. {error.message}"


def _import_tally(
    store: Store, archive: zipfile.ZipFile, tally_id: str, files: dict[str, zipfile.ZipInfo], old_format: int
) -> str:
    if LOG_FILE not in files:
        raise TallyError("bad_archive", "It has no log.")
    if any(
        member.file_size > (MAX_PHOTO_BYTES if "photos/" in name else MAX_RECORD_BYTES)
        for name, member in files.items()
    ):
        raise TallyError("too_large", "A file of it is larger than tallycam ever writes.")
    folder = store.folder(tally_id)
    lacking = {name: member for name, member in files.items() if name != LOG_FILE and not (folder.path / name).exists()}
    store.require_room(sum(member.file_size for member in lacking.values()))
    with store.drafts.folder() as scratch:
        (draft := TallyFolder(scratch / tally_id)).make()
        durable.write_new(draft.log, migration.upgraded(archive.read(files[LOG_FILE]), old_format))
        for name, member in lacking.items():
            with archive.open(member) as content:
                durable.write_new(draft.path / name, content)
        entries = Tally.read(draft).log.entries
        if store.move_in(draft):
            return "added"
        for name in lacking:  # Before the log that speaks of them.
            durable.publish(draft.path / name, folder.path / name)
    extended = store.extend_log(tally_id, entries)
    store.refresh(tally_id)
    return "updated" if extended or lacking else "unchanged"
