"""Writing planned groups in short transactions, under numbers that nobody can reach yet."""

import secrets
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from reviewapp.database.bulk import insert_rows
from reviewapp.errors import Refused
from reviewapp.formats.candidates.record import Record
from reviewapp.formats.candidates.sharing import SHARED_FIELDS
from reviewapp.formats.content import Content
from reviewapp.identity.claims import Claim
from reviewapp.identity.details import CandidateDetails, GroupDetails
from reviewapp.identity.media_files import PROMPT, Shelf, StoredFiles, store_media
from reviewapp.identity.models import GroupIdentity, Import, Original
from reviewapp.identity.plan import Plan, PlannedGroup, length_of
from reviewapp.identity.seals import SEALED_FIELDS, MapHash
from reviewapp.progress import Progress
from reviewapp.storage import delete_files
from reviewapp.studies.models import Candidate, Group, Study

# A transaction holds about this many characters. Rows and files count as if they were text.
BATCH_WEIGHT, ROW_WEIGHT, FILE_WEIGHT = 3_000_000, 300, 400_000
GROUP_FIELDS = (
    *("study_id", "number", "prompt_number", "size", "invalid_reason", "excerpt", "media"),
    *SHARED_FIELDS,
)
CANDIDATE_FIELDS = (
    "group_id",
    "number",
    "uid",
    "is_masked",
    "length",
    "media",
    "shown_with",
    "output",
)
ORIGINAL_FIELDS = ("uid", "study_id", "group_id", "hidden", "shown_with", "output")
IDENTITY_FIELDS = (*SEALED_FIELDS, "brought_by_id", "key", "details")


class Staging:
    """New groups take the next numbers. Those that will replace a group take the ones after."""

    def __init__(self, claim: Claim, plan: Plan, revises: Mapping[str, int] | None = None) -> None:
        self.claim = claim
        self.plan = plan
        self.study = claim.study
        self._study_id, self._batch_id = claim.study.pk, claim.batch.pk
        self._adds = claim.batch.kind != Import.Kind.UNDO
        self.map_hash = MapHash(claim.batch.salt)
        self.last_new = self.study.last_group
        self.last_staged = self.study.last_group + len(plan.slots)
        self.replacements: dict[int, tuple[int, int]] = {}
        """{earlier group's id: (its replacement's id, its replacement's number)}"""
        self.heirs: dict[int, int] = {}
        """The same two ids, where the replacement can take over the outcome and the ticket."""
        self._revises = revises or {}
        self._prompt_numbers = {g.key: g.prompt_number for g in plan.earlier.values() if g.id}

    def write(self, workspace: Path, progress: Progress) -> None:
        batches, done = self._batches(), 0
        batch = next(batches, None)  # on this thread, as the first one reads the database
        with ThreadPoolExecutor(1) as planner:
            while batch:
                shelf = Shelf(self.study)
                try:
                    files = store_media(self.plan, batch, workspace, shelf)
                    with self.claim.transaction():
                        self._insert(batch, files)
                        # Planned while the commit waits for the disk. Any sooner slows both.
                        following = planner.submit(next, batches, None)
                except BaseException:
                    delete_files(shelf.names)
                    raise
                done += len(batch)
                progress(done, len(self.plan.slots), _("Blinding the groups"))
                batch = following.result()

    def _batches(self) -> Iterator[list[PlannedGroup]]:
        batch, weight = [], 0
        for group in self.plan.groups():
            self._require_choices(group)
            batch.append(group)
            weight += len(group.probes) * FILE_WEIGHT + length_of(group.shared.prompt)
            weight += len(group.shared.context) + len(group.shared.reference)
            weight += sum(group.lengths) + ROW_WEIGHT * len(group.records)
            if weight >= BATCH_WEIGHT:
                yield batch
                batch, weight = [], 0
        if batch:
            yield batch

    def _require_choices(self, group: PlannedGroup) -> None:
        for name in group.shared.differing:
            if name not in group.choices:
                raise Refused(
                    _(
                        "%(where)s: the %(name)s is not the same for all candidates of this "
                        "group, which could give a system away. Choose whether to show each "
                        "candidate's own (--differing %(name)s=show) or to keep it as identity "
                        "(--differing %(name)s=identity)."
                    )
                    % {"where": self.plan.summary.differing[name].where, "name": name},
                    field="differing",
                )

    def _insert(self, batch: list[PlannedGroup], files: list[StoredFiles]) -> None:
        first_new, top = self.last_new + 1, self.last_staged - len(self.replacements)
        replaced: dict[int, int] = {}
        rows, inheriting = [], []
        for group, own_files in zip(batch, files, strict=True):
            if group.earlier and group.earlier.id in self.plan.to_replace:
                number = top - len(replaced)
                replaced[number] = group.earlier.id
                # An undo also replaces groups that were handed out.
                if group.earlier.is_valid and not self._invalid_reason(group) and self._adds:
                    inheriting.append(number)
            else:
                number = self.last_new = self.last_new + 1
            rows.append(self._group_row(group, number, own_files))
        insert_rows(Group, GROUP_FIELDS, rows)
        ids: dict[int, int] = {}
        for first, last in ((first_new, self.last_new), (top - len(replaced) + 1, top)):
            ids.update(_numbered_ids(self._study_id, first, last) if first <= last else ())
        self._insert_candidates(batch, [ids[row[1]] for row in rows], files)
        self.replacements |= {old: (ids[number], number) for number, old in replaced.items()}
        self.heirs |= {replaced[number]: ids[number] for number in inheriting}

    def _invalid_reason(self, group: PlannedGroup) -> str:
        if group.is_broken:
            return _("A file is missing or unreadable.")
        if len(group.records) < 2 and self.study.mode != Study.Mode.SCORE:
            return _("It has only one candidate.")
        return ""

    def _group_row(self, group: PlannedGroup, number: int, files: StoredFiles) -> tuple[Any, ...]:
        return (
            self._study_id,
            number,
            self._prompt_numbers.setdefault(group.slot.key, number),
            len(group.records),
            self._invalid_reason(group),
            _excerpt(group.shared.prompt),
            files[PROMPT].media if PROMPT in files else None,
            *group.shared[: len(SHARED_FIELDS)],
        )

    def _insert_candidates(
        self, batch: list[PlannedGroup], ids: list[int], files: list[StoredFiles]
    ) -> None:
        uids = _random_ids(sum(len(group.records) for group in batch))
        candidates, originals, identities = [], [], []
        for group, pk, own_files in zip(batch, ids, files, strict=True):
            pairs = []
            for number, record in enumerate(group.records, start=1):
                uid = uids.pop()
                output, shown_with, hidden = (
                    group.altered[number - 1] if group.altered else (record.output, None, ())
                )
                media = own_files[number].media if number in own_files else None
                length = group.lengths[number - 1]
                candidates.append(
                    (pk, number, uid, bool(hidden), length, media, shown_with, output)
                )
                pairs.append((uid, record.system))
                if hidden:
                    unmasked = shown_with and {name: getattr(record, name) for name in shown_with}
                    originals.append((uid, self._study_id, pk, hidden, unmasked, record.output))
            sealed = (pk, group.records[0].id, group.slot.sample, pairs)
            self.map_hash.add(*sealed)
            details = self._details(group, own_files)
            identities.append((*sealed, self._batch_id, group.slot.key, details))
        insert_rows(Candidate, CANDIDATE_FIELDS, candidates)
        insert_rows(Original, ORIGINAL_FIELDS, originals)
        insert_rows(GroupIdentity, IDENTITY_FIELDS, identities)

    def _details(self, group: PlannedGroup, files: StoredFiles) -> GroupDetails:
        details = GroupDetails(candidates=[self._own(group, record) for record in group.records])
        for number, file in files.items():
            if number == PROMPT:
                details["prompt_file"] = file.original
            else:
                details["candidates"][number - 1]["file"] = file.original
        if group.choices:
            details["differing"] = group.choices
        return details

    def _own(self, group: PlannedGroup, record: Record) -> CandidateDetails:
        details: CandidateDetails = {"imported_in": record.imported_in or self._batch_id}
        if record.extra:
            details["columns"] = dict(record.extra)
        if group.shared.differing or record.plain_prompt:
            details["own"] = {name: getattr(record, name) for name in group.shared.differing}
            if record.plain_prompt:
                details["own"] |= {"prompt": record.prompt, "plain_prompt": record.plain_prompt}
        if record.system in self._revises:
            details["revises"] = self._revises[record.system]
        return details


def _numbered_ids(study_id: int, first: int, last: int) -> Iterable[tuple[int, int]]:
    staged = Group.objects.filter(study=study_id, number__range=(first, last))
    return staged.values_list("number", "pk")


def _random_ids(count: int) -> list[int]:
    return [value >> 1 for value in memoryview(secrets.token_bytes(8 * count)).cast("Q")]


def _excerpt(prompt: Content) -> str:
    if not isinstance(prompt, str):
        asked = [turn for turn in prompt if turn["role"] == "user"] or prompt
        prompt = asked[-1]["content"]
    return " ".join(prompt[:240].split())[:160]
