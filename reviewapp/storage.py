"""Stored files, which may be in S3, and the scratch folders in which jobs work on them."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.core.files.storage import default_storage


@contextmanager
def workspace() -> Iterator[Path]:
    """In the data folder, because the system's temporary folder is often held in memory."""
    scratch = settings.DATA_DIR / "scratch"
    scratch.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        yield Path(folder)


def fetch(name: str, path: Path) -> None:
    """Puts a stored file at `path`, to be read only."""
    try:
        path.hardlink_to(default_storage.path(name))
    except (NotImplementedError, OSError):  # it is in S3, or on another disk
        with default_storage.open(name) as stored, path.open("wb") as copy:
            shutil.copyfileobj(stored, copy, 1 << 20)


def delete_files(names: Iterable[str]) -> None:
    for name in names:
        default_storage.delete(name)
