"""Rebuilding groups' media, and storing the copies and the originals under random names."""

import os
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from django.core.files import File
from django.core.files.storage import default_storage

from reviewapp.errors import Refused
from reviewapp.formats.candidates.record import Attachment
from reviewapp.formats.content import Media
from reviewapp.formats.media.kinds import Target, media_kind
from reviewapp.formats.media.plan import choose_target
from reviewapp.formats.media.rebuild import Rebuilt, rebuild
from reviewapp.identity.details import OriginalFile
from reviewapp.identity.models import new_secret
from reviewapp.identity.plan import Plan, PlannedGroup
from reviewapp.studies.models import Study

THREADS = min(os.cpu_count() or 1, 4)
PROMPT = 0


class StoredFile(NamedTuple):
    media: Media | None
    original: OriginalFile


StoredFiles = dict[int, StoredFile]
"""By candidate number, and `PROMPT` for the prompt's file."""


class Shelf:
    """A study's folder in storage. It remembers what it stored, so that a failure can remove it."""

    def __init__(self, study: Study) -> None:
        self.folder = study.folder
        self.names: list[str] = []

    def put_copy(self, rebuilt: Rebuilt, path: Path) -> Media:
        name = self._put(f"media/{new_secret()}{rebuilt.suffix}", path)
        path.unlink()
        return Media(kind=rebuilt.kind, content_type=rebuilt.content_type, file=name)

    def put_original(self, file: Attachment) -> OriginalFile:
        ending = Path(file.name).suffix.lower() if media_kind(file.name) else ""
        name = self._put(f"originals/{new_secret()}{ending}", Path(file.path)) if file.path else ""
        return OriginalFile(name=file.name, stored=name)

    def _put(self, name: str, path: Path) -> str:
        with path.open("rb") as file:
            self.names.append(default_storage.save(f"{self.folder}/{name}", File(file)))
        return self.names[-1]


def store_media(
    plan: Plan, groups: Sequence[PlannedGroup], workspace: Path, shelf: Shelf
) -> dict[int, StoredFiles]:
    """By the index of each group that has files."""
    stored: dict[int, StoredFiles] = defaultdict(dict)
    wanted = [
        (group, stored[index], number, file, workspace / new_secret())
        for index, group in enumerate(groups)
        if group.probes or group.is_broken
        for number, file in enumerate((group.shared.prompt_file, *(r.file for r in group.records)))
        if file
    ]
    with ThreadPoolExecutor(THREADS) as threads:
        results = [
            threads.submit(rebuild, Path(file.path), copy, _target(group, number, file))
            if file in group.probes
            else None
            for group, _files, number, file, copy in wanted
        ]
        # Stored in the order of the codes, so that the files' times say nothing either.
        for (group, files, number, file, copy), result in zip(wanted, results, strict=True):
            media = None
            try:
                media = shelf.put_copy(result.result(), copy) if result else None
            except Refused as refusal:
                plan.report_broken(group, file, refusal)
            files[number] = StoredFile(media, shelf.put_original(file))
    return stored


def _target(group: PlannedGroup, number: int, file: Attachment) -> Target:
    alike = [file] if number == PROMPT else [record.file for record in group.records]
    return choose_target(group.probes[each] for each in alike if each in group.probes)
