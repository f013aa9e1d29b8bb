"""From a pool of records to blinded groups. A preview and an import run this same code."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from django.utils.translation import gettext as _

from reviewapp.errors import Refused
from reviewapp.formats.candidates.chats import NOT_TEXT
from reviewapp.formats.candidates.pool import Pool, Slot
from reviewapp.formats.candidates.record import Attachment, Record
from reviewapp.formats.candidates.sharing import Shared, shared_by, shown_with
from reviewapp.formats.candidates.tells import TEXTS_PER_SYSTEM, Tells
from reviewapp.formats.content import Content, plain_text
from reviewapp.formats.media.kinds import Probe
from reviewapp.formats.media.plan import giveaways
from reviewapp.formats.media.probe import probe
from reviewapp.identity.masking import Shown, masker_for, passages, public_text, shown
from reviewapp.identity.stored import StoredGroup, seen_among, stored_records
from reviewapp.identity.summary import Difference, Summary, SystemCounts
from reviewapp.studies.models import Study

ROW_WEIGHT = 300


@dataclass(slots=True)
class PlannedGroup:
    slot: Slot
    records: list[Record]
    shared: Shared
    choices: dict[str, str]
    altered: list[Shown]
    """Empty when each candidate is shown as its bare output, as in most groups."""
    lengths: list[int]
    earlier: StoredGroup | None
    probes: dict[Attachment, Probe] = field(default_factory=dict)
    is_broken: bool = False

    @property
    def weight(self) -> int:
        """About how many bytes its rows take."""
        prompt, context, reference = self.shared[:3]
        shared = length_of(prompt) + len(context) + len(reference)
        return shared + sum(self.lengths) + ROW_WEIGHT * len(self.records)

    @property
    def files(self) -> list[Attachment]:
        files = [record.file for record in self.records if record.file]
        return [self.shared.prompt_file, *files] if self.shared.prompt_file else files


class Plan:
    def __init__(
        self, study: Study | None, pool: Pool, summary: Summary, choices: Mapping[str, str]
    ) -> None:
        self.study = study
        self.pool = pool
        self.summary = summary
        self.choices = choices
        self.earlier: dict[tuple[str, str], StoredGroup] = {}
        self.to_replace: set[int] = set()
        self.slots: list[Slot] = []

    def join(self, study: Study, group_ids: Collection[int], workspace: Path) -> None:
        """Adds these groups' candidates to the pool, to be shuffled together with the new ones."""
        for group, records in stored_records(group_ids, workspace):
            self.add(group, records)
        self.to_replace = set(group_ids) - seen_among(study, group_ids)

    def add(self, group: StoredGroup, records: list[Record]) -> None:
        self.earlier[group.key, group.sample] = group
        self.pool.add(records, group.key)

    def shuffle(self, seed: str, *, unchanged_too: bool = False) -> None:
        self.slots = self.pool.shuffle(seed, unchanged_too=unchanged_too)
        self.summary.repeated = self.pool.repeated
        self.summary.already_imported = self.pool.already_imported
        if self.pool.numbered_samples:
            self.summary.notes.append(
                _("A system has several outputs for one prompt. Each sample gets its own group.")
            )

    def groups(self) -> Iterator[PlannedGroup]:
        """In their shuffled order. The summary is complete when the last one has been taken."""
        masker, tells = masker_for(self.study, self.pool.systems), Tells()
        probes: dict[str, list[Probe]] = defaultdict(list)
        for slot in self.slots:
            records = self.pool.records(slot.places)
            shared = shared_by(records)
            earlier = self.earlier.get((slot.key, slot.sample))
            choices = self._choices(shared, earlier) if shared.differing else {}
            outputs = [record.output for record in records]
            altered = []
            if choices or masker.finds_names(outputs):
                public = public_text(shared.prompt, shared.context)
                altered = [
                    shown(masker, record.output, shown_with(record, shared, choices), public)
                    for record in records
                ]
            lengths = list(map(length_of, outputs))
            group = PlannedGroup(slot, records, shared, choices, altered, lengths, earlier)
            if self.pool.has_files:
                self._probe(group, probes)
            self._count(group, tells)
            yield group
        self.summary.systems = dict(sorted(self.summary.systems.items()))
        self.summary.giveaways = giveaways(probes) + tells.sentences()

    def report_broken(self, group: PlannedGroup, file: Attachment, refusal: Refused) -> None:
        problem = f"{file.name or group.records[0].where}: {refusal.message}"
        if group.is_broken:
            self.summary.broken.mention(problem)
        else:
            self.summary.broken.add(problem)
        group.is_broken = True

    def _choices(self, shared: Shared, earlier: StoredGroup | None) -> dict[str, str]:
        known = {**earlier.differing, **self.choices} if earlier else self.choices
        return {name: known[name] for name in shared.differing if name in known}

    def _probe(self, group: PlannedGroup, by_system: dict[str, list[Probe]]) -> None:
        for file in group.files:
            try:
                group.probes[file] = probe(Path(file.path))
            except Refused as refusal:
                self.report_broken(group, file, refusal)
        for record in group.records if group.probes else ():
            if record.file in group.probes:
                by_system[record.system].append(group.probes[record.file])
                self.summary.media_kind = group.probes[record.file].kind
                self.summary.has_sound |= group.probes[record.file].channels > 0

    def _count(self, group: PlannedGroup, tells: Tells) -> None:
        summary = self.summary
        summary.groups += 1
        prompt = plain_text(group.shared.prompt)
        summary.example_prompt = summary.example_prompt or prompt[:600]
        if NOT_TEXT in prompt:
            summary.incomplete.add(group.records[0].where)
        if group.earlier and any(record.imported_in for record in group.records):
            summary.reshuffled += group.earlier.id in self.to_replace
            summary.copied += group.earlier.id not in self.to_replace
        if len(group.records) == 1 and not group.is_broken:
            summary.lone.add(group.records[0].where)
        for name in group.shared.differing:
            self._count_difference(name, group)
        self._count_candidates(group, tells)

    def _count_candidates(self, group: PlannedGroup, tells: Tells) -> None:
        summary = self.summary
        for index, record in enumerate(group.records):
            if record.imported_in:  # it is blinded already, and must not be described
                continue
            counts = summary.systems.get(record.system)
            if counts is None:
                counts = summary.systems[record.system] = SystemCounts()
            summary.candidates += 1
            counts.candidates += 1
            counts.empty += not (record.output or record.file)
            counts.characters += group.lengths[index]
            if counts.candidates - counts.empty <= TEXTS_PER_SYSTEM:
                tells.see(record.system, record.output)
            if group.altered and (candidate := group.altered[index]).hidden:
                counts.masked += 1
                before, name, after = passages(candidate)[0]
                summary.masks.add(f"{record.system}: {before}⟦{name}⟧{after}")

    def _count_difference(self, name: str, group: PlannedGroup) -> None:
        if name not in self.summary.differing:
            new = [record for record in group.records if not record.imported_in] or group.records
            values = [getattr(record, name) for record in new]
            texts = [", ".join(v) if name == "tags" else plain_text(v) for v in values]
            examples = [text[:200] for text in dict.fromkeys(texts)][:3]
            self.summary.differing[name] = Difference(0, new[0].where, examples)
        self.summary.differing[name].groups += 1


def length_of(output: Content) -> int:
    if isinstance(output, str):
        return len(output)
    return sum(len(turn["content"]) for turn in output if turn["role"] == "assistant")
