"""Reading a zip file that came from elsewhere."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from ...pipeline.errors import TallyError
from .limits import MAX_ARCHIVE_FILES


@contextmanager
def opened_zip(source: Path | IO[bytes], what: str, max_bytes: int) -> Iterator[zipfile.ZipFile]:
    """Callers name every file that they write themselves, so no name in the zip can lead out of their folder."""
    try:
        with zipfile.ZipFile(source) as archive:
            members = archive.infolist()
            # A member never yields more than the size that it declares, as long as it is stored or deflated.
            if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
                raise TallyError("bad_archive", f"{what} is packed in an unusual way. Zip it again with Deflate.")
            if len(members) > MAX_ARCHIVE_FILES:
                raise TallyError("too_large", f"{what} holds more than {MAX_ARCHIVE_FILES:,} files.")
            if sum(member.file_size for member in members) > max_bytes:
                raise TallyError("too_large", f"{what} unpacks to more than {max_bytes / 1e6:,.0f} MB.")
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, UnicodeError) as error:
        raise TallyError("bad_archive", f"{what} is not a zip file, or is damaged or locked. Copy it again.") from error
