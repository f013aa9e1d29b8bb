"""Writing planned groups in short transactions, under numbers that nobody can reach yet."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from itertools import count
from pathlib import Path

from django.utils.translation import gettext as _

from reviewapp.database.bulk import Columns
from reviewapp.database.committing import cache_of, committing
from reviewapp.errors import Refused
from reviewapp.identity.batches import Batch
from reviewapp.identity.claims import Claim
from reviewapp.identity.columns import GroupColumns
from reviewapp.identity.media_files import Shelf, store_media
from reviewapp.identity.models import Import
from reviewapp.identity.plan import Plan, PlannedGroup
from reviewapp.identity.seals import MapHash
from reviewapp.progress import Progress
from reviewapp.storage import delete_files
from reviewapp.studies.models import Study

# A transaction holds about this many bytes. A file counts as if it were text.
BATCH_WEIGHT, FILE_WEIGHT = 4_000_000, 500_000
GROUPS_AT_ONCE = 25  # few enough to stay in the processor's cache until their rows are made


class Staging:
    """New groups take the next numbers. Those that will replace a group take the ones after."""

    def __init__(self, claim: Claim, plan: Plan, revises: Mapping[str, int] | None = None) -> None:
        self.claim = claim
        self.plan = plan
        self.study = claim.study
        self.map_hash = MapHash(claim.batch.salt)
        self.last_new = self.study.last_group
        self.last_staged = self.study.last_group + len(plan.slots)
        self.replacements: dict[int, tuple[int, int]] = {}
        """{earlier group's id: (its replacement's id, its replacement's number)}"""
        self.heirs: dict[int, int] = {}
        """The same two ids, where the replacement can take over the outcome and the ticket."""
        self._revises = revises or {}
        self._spare_numbers = count(self.last_staged, -1)
        self._replacing: dict[int, tuple[int, bool]] = {}
        """{a replacement's number: (the earlier group's id, whether it is that group's heir)}"""
        self._prompt_numbers = {g.key: g.prompt_number for g in plan.earlier.values() if g.id}

    def write(self, workspace: Path, progress: Progress) -> None:
        shelf = Shelf(self.study)
        try:
            with cache_of(3 * BATCH_WEIGHT // 2):
                self._write(self._batches(workspace, shelf), progress)
        except BaseException:
            delete_files(shelf.names)
            raise

    def _write(self, batches: Iterator[Batch], progress: Progress) -> None:
        batch, done = next(batches, None), 0  # only the first one reads the database
        while batch:
            with ExitStack() as transaction:
                transaction.enter_context(self.claim.transaction())
                ids = batch.insert(self.map_hash)
                self._note_replacements(batch, ids)
                with committing(transaction):
                    del batch  # so that the next one reuses its memory
                    batch = next(batches, None)
            done += len(ids)
            progress(done, len(self.plan.slots), _("Blinding the groups"))

    def _batches(self, workspace: Path, shelf: Shelf) -> Iterator[Batch]:
        batch = None
        for groups, fills_batch in self._parts():
            batch = batch or Batch(self.study.pk, self.claim.batch.pk, self._revises)
            files = store_media(self.plan, groups, workspace, shelf)
            batch.add(GroupColumns(groups, files), self._placing(groups))
            if fills_batch:
                yield batch
                batch = None

    def _parts(self) -> Iterator[tuple[list[PlannedGroup], bool]]:
        """Some groups at a time, and whether they are the last of their batch."""
        groups, weight = [], 0
        for taken, group in enumerate(self.plan.groups(), start=1):
            if group.shared.differing:
                self._require_choices(group)
            groups.append(group)
            weight += group.weight + len(group.probes) * FILE_WEIGHT
            fills_batch = weight >= BATCH_WEIGHT or taken == len(self.plan.slots)
            if fills_batch or len(groups) == GROUPS_AT_ONCE:
                yield groups, fills_batch
                groups, weight = [], 0 if fills_batch else weight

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

    def _placing(self, groups: list[PlannedGroup]) -> Columns:
        numbers = [self._take_number(group) for group in groups]
        keys = [group.slot.key for group in groups]
        return {
            "number": numbers,
            "prompt_number": list(map(self._prompt_numbers.setdefault, keys, numbers)),
            "invalid_reason": [self._invalid_reason(group) for group in groups],
        }

    def _take_number(self, group: PlannedGroup) -> int:
        if not (group.earlier and group.earlier.id in self.plan.to_replace):
            self.last_new += 1
            return self.last_new
        # An undo also replaces groups that were handed out.
        adds = self.claim.batch.kind != Import.Kind.UNDO
        is_heir = adds and group.earlier.is_valid and not self._invalid_reason(group)
        number = next(self._spare_numbers)
        self._replacing[number] = group.earlier.id, is_heir
        return number

    def _note_replacements(self, batch: Batch, ids: range) -> None:
        for pk, number in zip(ids, batch.numbers, strict=True):
            if number in self._replacing:
                earlier, is_heir = self._replacing.pop(number)
                self.replacements[earlier] = pk, number
                if is_heir:
                    self.heirs[earlier] = pk

    def _invalid_reason(self, group: PlannedGroup) -> str:
        if group.is_broken:
            return _("A file is missing or unreadable.")
        if len(group.records) < 2 and self.study.mode != Study.Mode.SCORE:
            return _("It has only one candidate.")
        return ""
