"""The kinds on this box: those that come with tallycam, and the folders under `kinds/` in the data folder."""

import logging
import re
import zipfile
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import IO

from ...models import BUILT_IN_KINDS, load_kind
from ...models.kinds import COUNTER_EXAMPLES, EXAMPLES, KIND_FILES
from ...pipeline.core import parsing
from ...pipeline.core.errors import TallyError
from ...pipeline.core.kind import Kind
from ...pipeline.core.messages import Message
from .. import durable
from .archive.unzip import opened_zip
from .disk.drafts import Drafts
from .limits import MAX_KIND_BYTES

logger = logging.getLogger(__name__)


class KindLibrary:
    def __init__(self, data_dir: Path) -> None:
        self.path = data_dir / "kinds"
        self._drafts = Drafts(data_dir)
        self._loaded: dict[str | Path, Kind] = {}

    def folders(self) -> list[Path]:
        return sorted(file.parent for file in self.path.glob("*/kind.toml"))

    def kinds(self) -> dict[str | Path, Kind]:
        """By what `load_kind` takes. One that cannot be loaded is left out, and the others still work."""
        sources: list[str | Path] = [*BUILT_IN_KINDS, *self.folders()]
        kinds = {}
        for source in sources:
            try:
                kinds[source] = self._loaded.get(source) or load_kind(source)
            except TallyError as error:
                logger.info("Leaving out the kind %s: %s", source, error)
        self._loaded = kinds
        return kinds

    def find(self, name: object) -> tuple[str | Path, Kind]:
        """A kind by its name, never by a path: the name comes from a phone."""
        by_name = {kind.name: (source, kind) for source, kind in reversed(self.kinds().items())}
        try:
            return by_name[parsing.choice(name, Message("The kind"), reversed(by_name))]
        except TallyError as error:
            raise TallyError("no_such_kind", text=error.notice) from error

    def add(self, fill: Callable[[Path], object]) -> Kind:
        """Have a kind's files written to a new folder, and shelve it if it loads and its name is free."""
        with self._drafts.folder() as draft:
            fill(folder := draft / "kind")
            try:
                kind = load_kind(folder)
            except TallyError as error:
                raise TallyError("bad_kind", text=error.message.replace(f"{folder}/", "")) from error
            target = self._place_for(kind.name)
            for file in folder.iterdir():
                durable.sync(file)
            durable.make_folder(self.path)
            durable.publish(folder, target)
        return self.find(kind.name)[1]

    def improve(self, kind: Kind, fill: Callable[[Path], object]) -> Kind:
        """Give a kind the exemplars that are written to a new folder. It works with any mix of old and new files."""
        source = self.find(kind.name)[0]
        with self._drafts.folder() as draft:
            fill(folder := draft / "kind")
            for name in (COUNTER_EXAMPLES, EXAMPLES):
                if (folder / name).exists():
                    durable.write(Path(source, name), (folder / name).read_bytes())
        del self._loaded[source]
        return self.find(kind.name)[1]

    def add_zipped(self, source: IO[bytes]) -> Kind:
        with opened_zip(source, Message("The kind"), MAX_KIND_BYTES) as archive:
            homes = [path.parent for path in map(_path_of, archive.infolist()) if path.name == "kind.toml"]
            if len(homes) != 1:
                raise TallyError("bad_kind", "The zip must hold one kind.toml, and holds {homes}.", homes=len(homes))
            return self.add_from(archive, homes[0])

    def add_from(self, archive: zipfile.ZipFile, home: PurePosixPath) -> Kind:
        """Only a kind's own files are taken, and each of those is data."""
        wanted = {home / name.lower(): name for name in KIND_FILES}
        members = {wanted[path]: member for member in archive.infolist() if (path := _path_of(member)) in wanted}
        if sum(member.file_size for member in members.values()) > MAX_KIND_BYTES:
            raise TallyError("too_large", "A kind may hold {most:.0f} MB.", most=MAX_KIND_BYTES / 1e6)

        def unpack(folder: Path) -> None:
            folder.mkdir()
            for name, member in members.items():
                with archive.open(member) as content:
                    durable.write_new(folder / name, content)

        return self.add(unpack)

    def remove(self, name: object) -> Kind:
        """Tallies of that kind keep their results."""
        source, kind = self.find(name)
        if not isinstance(source, Path):
            raise TallyError("bad_kind", "The kind {name} comes with tallycam, and cannot be removed.", name=kind.name)
        self._drafts.discard(source)
        return kind

    def _place_for(self, name: str) -> Path:
        letters = re.sub(r"\W+", "-", name.casefold()).strip("-_")
        if not letters:
            raise TallyError("bad_kind", "A kind's name needs a letter or a digit.")
        taken = {re.sub(r"[\W_]", "", kind.name.casefold()) for kind in self.kinds().values()}
        if re.sub(r"[\W_]", "", letters) in taken or (self.path / letters).exists():
            raise TallyError("name_taken", "There is a kind called {name} already. Choose another name.", name=name)
        return self.path / letters


def _path_of(member: zipfile.ZipInfo) -> PurePosixPath:
    return PurePosixPath(member.filename.replace("\\", "/").lower())
