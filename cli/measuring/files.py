"""The files of `--out`. None is ever written over: a name that is taken gets a number."""

import io
import itertools
import os
import secrets
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from PIL import Image

from ...device.details import Issue, first_place
from ...device.reports import Details, Report
from ...pipeline.core import parsing
from ...pipeline.core.errors import TallyError
from ...pipeline.summary.result import Result
from .order import PICTURE_ENDING

MAX_STEM_BYTES = 200


class Stems:
    """Hands out name stems that no file in a folder starts with, whatever its letter case."""

    def __init__(self, folder: Path | None) -> None:
        names = [path.name.casefold() for path in folder.iterdir()] if folder else []
        self._taken = {name.rsplit(".", dots)[0] for name in names for dots in (1, 2, 3) if _may_be_ours(name)}
        self._next: dict[str, int] = {}

    def new(self, wish: str) -> str:
        safe = "".join("_" if sign in '/\\:*?"<>|' else sign for sign in parsing.text(wish)).strip(". ") or "photo"
        safe = safe.encode()[:MAX_STEM_BYTES].decode(errors="ignore")
        for number in itertools.count(self._next.get(safe.casefold(), 1)):
            if (stem := f"{safe}-{number}" if number > 1 else safe).casefold() not in self._taken:
                break
        self._next[safe.casefold()] = number + 1
        self._taken.add(stem.casefold())
        return stem


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise TallyError(
            "cannot_write", "The folder {folder} cannot be made: {reason}.", folder=str(folder), reason=error.strerror
        ) from error
    if not os.access(folder, os.R_OK | os.W_OK | os.X_OK):
        raise TallyError("cannot_write", "The folder {folder} cannot be written to.", folder=str(folder))


def report_of(result: Result, details: Details) -> Report:
    """With the time and place of the first photo that has them."""
    infos = [camera.photo for camera in result.statement.cameras]
    time = next((datetime.fromisoformat(info.taken_at) for info in infos if info.taken_at), None)
    return Report(result, replace(details, time=time, place=first_place(infos)), [Path(info.name) for info in infos])


def write_all(report: Report, folder: Path, stem: str) -> list[str]:
    return [str(write_new(folder / f"{stem}{ending}", content)) for ending, content in _contents(report)]


def write_new(path: Path, content: bytes) -> Path:
    try:
        with path.open("xb") as file:
            try:
                file.write(content)
                file.flush()
            except OSError:
                path.unlink()
                raise
    except OSError as error:
        raise TallyError(
            "cannot_write", "{path} cannot be written: {reason}.", path=str(path), reason=error.strerror
        ) from error
    return path


def _may_be_ours(name: str) -> bool:
    return name.endswith((PICTURE_ENDING, ".csv", ".xlsx", ".pdf"))


def _contents(report: Report) -> Iterator[tuple[str, bytes]]:
    from ...device.reports.csv_files import objects_csv
    from ...device.reports.pdf import tally_pdf
    from ...device.reports.workbook import workbook
    from ...pipeline.summary.overview import Overview
    from ...pipeline.summary.pictures import marked_up, with_legend

    result, photos = report.result, report.photos
    if overview := Overview.of(result.statement):
        yield f".overview{PICTURE_ENDING}", _jpeg(overview.picture(photos))
    for index, path in enumerate(photos):
        number = f".{index + 1:0{len(str(len(photos)))}}" * (len(photos) > 1)
        yield number + PICTURE_ENDING, _jpeg(with_legend(marked_up(result, index, path), result.statement))
    yield ".csv", objects_csv(report)
    yield ".xlsx", workbook([report])
    now = datetime.now().astimezone()  # With no store to count in, the time makes the number.
    yield ".pdf", tally_pdf(report, Issue(f"{now:%y%m%d-%H%M%S}-{secrets.token_hex(2).upper()}", now))


def _jpeg(picture: Image.Image) -> bytes:
    picture.save(content := io.BytesIO(), "JPEG", quality=88, subsampling=0)
    return content.getvalue()
