"""Planned groups as the columns of their tables, less the groups' ids, which come later.

A column is filled for all of them at once, and then amended for the few with masks or files.
"""

import secrets
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise, starmap
from typing import Any

from reviewapp.database.bulk import Columns
from reviewapp.formats.candidates.sharing import SHARED_FIELDS
from reviewapp.formats.content import Content
from reviewapp.identity.details import CandidateDetails, GroupDetails
from reviewapp.identity.media_files import PROMPT, StoredFiles
from reviewapp.identity.plan import PlannedGroup


class GroupColumns:
    """Candidates come in the order of their codes, and each gets its random id here."""

    def __init__(self, groups: Sequence[PlannedGroup], files: Mapping[int, StoredFiles]) -> None:
        self._groups, self._files = groups, files
        self._records = [record for group in groups for record in group.records]
        self._uids = _random_ids(len(self._records))
        self._sizes = [len(group.records) for group in groups]
        self._spans = list(starmap(slice, pairwise(accumulate(self._sizes, initial=0))))

    def of_groups(self) -> Columns:
        shared = zip(*[group.shared for group in self._groups], strict=True)
        columns = dict(zip(SHARED_FIELDS, shared, strict=False))
        media: list[Any] = [None] * len(self._groups)
        for index, files in self._files.items():
            media[index] = files[PROMPT].media if PROMPT in files else None
        excerpts = list(map(_excerpt, columns["prompt"]))
        return {"size": self._sizes, "excerpt": excerpts, "media": media, **columns}

    def of_candidates(self) -> Columns:
        outputs = [record.output for record in self._records]
        blank: list[Any] = [None] * len(outputs)
        shown_with, hidden, media = blank.copy(), blank.copy(), blank.copy()
        for group, span in zip(self._groups, self._spans, strict=True):
            if group.altered:
                outputs[span], shown_with[span], hidden[span] = zip(*group.altered, strict=True)
        for index, files in self._files.items():
            numbers = range(1, self._sizes[index] + 1)
            media[self._spans[index]] = [files[n].media if n in files else None for n in numbers]
        return {
            "uid": self._uids,
            "number": [number for size in self._sizes for number in range(1, size + 1)],
            "is_masked": list(map(bool, hidden)),
            "length": [length for group in self._groups for length in group.lengths],
            "media": media,
            "shown_with": shown_with,
            "output": outputs,
        }

    def of_originals(self) -> Columns:
        masked = [
            (self._uids[place], self._records[place], shown)
            for group, span in zip(self._groups, self._spans, strict=True)
            if group.altered
            for place, shown in enumerate(group.altered, span.start)
            if shown.hidden
        ]
        return {
            "uid": [uid for uid, _, _ in masked],
            "hidden": [shown.hidden for _, _, shown in masked],
            "output": [record.output for _, record, _ in masked],
            "shown_with": [
                shown.shown_with and {name: getattr(record, name) for name in shown.shown_with}
                for _, record, shown in masked
            ],
        }

    def of_identities(self, import_id: int, revises: Mapping[str, int]) -> Columns:
        pairs = list(zip(self._uids, [record.system for record in self._records], strict=True))
        return {
            "key": [group.slot.key for group in self._groups],
            "source_id": [group.records[0].id for group in self._groups],
            "sample": [group.slot.sample for group in self._groups],
            "candidates": [pairs[span] for span in self._spans],
            "details": self._details(self._own_details(import_id, revises)),
        }

    def _own_details(self, import_id: int, revises: Mapping[str, int]) -> list[CandidateDetails]:
        every = []
        for record in self._records:
            own: CandidateDetails = {"imported_in": record.imported_in or import_id}
            if record.extra:
                own["columns"] = dict(record.extra)
            if record.plain_prompt:
                own["own"] = {"prompt": record.prompt, "plain_prompt": record.plain_prompt}
            if revises and record.system in revises:
                own["revises"] = revises[record.system]
            every.append(own)
        return every

    def _details(self, candidates: list[CandidateDetails]) -> list[GroupDetails]:
        every: list[GroupDetails] = [{"candidates": candidates[span]} for span in self._spans]
        for details, group in zip(every, self._groups, strict=True):
            for name in group.choices:
                details["differing"] = group.choices
                for own, record in zip(details["candidates"], group.records, strict=True):
                    own.setdefault("own", {})[name] = getattr(record, name)
        for index, files in self._files.items():
            for number, file in files.items():
                if number == PROMPT:
                    every[index]["prompt_file"] = file.original
                else:
                    every[index]["candidates"][number - 1]["file"] = file.original
        return every


def _random_ids(count: int) -> list[int]:
    return [value >> 1 for value in memoryview(secrets.token_bytes(8 * count)).cast("Q")]


def _excerpt(prompt: Content) -> str:
    if not isinstance(prompt, str):
        asked = [turn for turn in prompt if turn["role"] == "user"] or prompt
        prompt = asked[-1]["content"]
    return " ".join(prompt[:240].split())[:160]
