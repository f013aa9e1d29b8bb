"""Group records and shuffle them. Texts wait in a scratch file, so memory stays small."""

import filecmp
import hashlib
import marshal
import os
import re
import sys
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, islice, repeat
from operator import attrgetter, itemgetter
from typing import IO, Any, NamedTuple

from reviewapp.errors import Refused
from reviewapp.formats.candidates.record import Attachment, Listing, Record
from reviewapp.formats.content import Content, plain_text

MAX_CANDIDATES = 1_000_000
MAX_GROUP_SIZE = 200
MAX_NAME_LENGTH = 500
FIRST_SAMPLE = "1"
RUN_LENGTH = 8
SAME_GROUP = attrgetter("id", "sample", "prompt", "prompt_file")
SPELT_AS_FLOAT = re.compile(r"id:-?\d+\.0")


class Slot(NamedTuple):
    """One group, before its texts are loaded."""

    rank: bytes
    key: str
    sample: str
    places: list[int]


Entry = tuple[str, str, bool, int]
"""A record's system, its sample, whether the study has it already, and its place in the file.

Not a named tuple, which the garbage collector would visit again and again."""


class Pool:
    def __init__(self, scratch: IO[bytes]) -> None:
        self.systems: set[str] = set()
        self.count = 0
        self.has_files = False
        self.repeated = Listing()
        self.already_imported = 0
        self.numbered_samples = 0
        self._scratch = scratch
        self._offsets = array("Q", [0])
        self._entries: dict[str, list[Entry]] = defaultdict(list)

    def __contains__(self, key: str) -> bool:
        return key in self._entries

    def add(self, records: Iterable[Record], key: str = "") -> None:
        for _, neighbours in groupby(records, SAME_GROUP):
            while run := list(islice(neighbours, RUN_LENGTH)):
                self._add_run(run, key or group_key(run[0]))

    def _add_run(self, run: list[Record], key: str) -> None:
        """Most files have a group's records side by side, and these are written as one."""
        entries, sample = self._entries[key], sys.intern(run[0].sample)
        _check_names(run[0], run[0].id, sample)
        place = (len(self._offsets) - 1) * RUN_LENGTH
        plain: list[Any] = []  # marshal takes no named tuples
        for record in run:
            if record.system not in self.systems:
                _check_names(record, record.system)
                self.systems.add(record.system)
            is_stored = bool(record.imported_in)
            self.count += not is_stored
            entries.append((sys.intern(record.system), sample, is_stored, place + len(plain)))
            if record.file or record.prompt_file:
                record, self.has_files = _with_files(record, tuple), True
            plain.append(record[:])
        if self.count > MAX_CANDIDATES:
            raise Refused(f"An import takes at most {MAX_CANDIDATES:,} candidates.", field="file")
        self._offsets.append(self._offsets[-1] + self._scratch.write(marshal.dumps(plain)))

    def shuffle(self, seed: str, *, unchanged_too: bool = False) -> list[Slot]:
        """The groups that gain a candidate, in an order that only the seed and content decide."""
        self._scratch.flush()
        self._check_spellings()
        slots = []
        while self._entries:
            key, entries = self._entries.popitem()
            for sample, members in self._by_sample(entries).items():
                systems, _, stored, places = zip(*sorted(members), strict=True)
                if all(stored) and not unchanged_too:
                    continue
                if len(members) > MAX_GROUP_SIZE:
                    raise Refused(
                        f"{self._where(places[0])}: its group has {len(members):,} "
                        f"candidates, and the limit is {MAX_GROUP_SIZE}.",
                        field="file",
                    )
                # Every system is in the salt, so a group that gains one is shuffled afresh.
                salt = _rank(seed.encode(), "\0".join((key, sample, *systems)))
                ranked = sorted(zip(map(_rank, repeat(salt), systems), places, strict=True))
                slots.append(Slot(salt, key, sample, [place for _, place in ranked]))
        return sorted(slots, key=attrgetter("rank"))

    def records(self, places: Iterable[int]) -> list[Record]:
        runs: dict[int, list[Any]] = {}
        records = []
        for place in places:
            run = place // RUN_LENGTH
            if run not in runs:
                start, end = self._offsets[run], self._offsets[run + 1]
                runs[run] = marshal.loads(os.pread(self._scratch.fileno(), end - start, start))
            records.append(
                tuple.__new__(Record, runs[run][place % RUN_LENGTH])
            )  # `_make` is slower
        return (
            [_with_files(each, Attachment._make) for each in records] if self.has_files else records
        )

    def _where(self, place: int) -> str:
        return self.records([place])[0].where

    def _check_spellings(self) -> None:
        """A spreadsheet that rewrote one file's ids would silently split their groups."""
        for key, entries in self._entries.items():
            if SPELT_AS_FLOAT.fullmatch(key) and key[:-2] in self._entries:
                name = key.removeprefix("id:")
                raise Refused(
                    f"{self._where(entries[0][-1])}: the id '{name}' is '{name[:-2]}' "
                    "elsewhere. Write it the same way everywhere.",
                    field="file",
                )

    def _by_sample(self, entries: list[Entry]) -> dict[str, list[Entry]]:
        if len(set(map(itemgetter(0), entries))) < len(entries):
            by_system: dict[str, list[Entry]] = defaultdict(list)
            for entry in entries:
                by_system[entry[0]].append(entry)
            entries = [entry for own in by_system.values() for entry in self._told_apart(own)]
        samples: dict[str, list[Entry]] = defaultdict(list)
        for entry in entries:
            samples[entry[1] or FIRST_SAMPLE].append(entry)
        return samples

    def _told_apart(self, entries: list[Entry]) -> Iterator[Entry]:
        """One system's records for one prompt: drop repeats, and number unnamed samples."""
        places = [place for *_, place in entries]
        loaded = list(zip(self.records(places), places, strict=True))
        loaded.sort(key=lambda pair: _sort_key(pair[0]))
        _check_one_prompt(record for record, _ in loaded)
        first = loaded[0][0]
        kept: dict[str, Record] = {}
        by_output: dict[str, list[Record]] = defaultdict(list)
        for record, place in loaded:
            named, alike = record.sample, by_output[plain_text(record.output)]
            rivals = ([kept[named]] if named in kept else []) if named else alike
            if twin := next((other for other in rivals if _is_repeat(record, other)), None):
                if twin.imported_in:
                    self.already_imported += 1
                else:
                    self.repeated.add(f"{record.where} repeats {twin.where}.")
                continue
            if named in kept or (not named and first.imported_in):
                raise _conflict(record, kept.get(named, first))
            sample = named or str(len(kept) + 1)
            while not named and sample in kept:
                sample = str(int(sample) + 1)
            self.numbered_samples += not named and bool(kept)
            kept[sample] = record
            alike.append(record)
            yield record.system, sample, bool(record.imported_in), place


def group_key(record: Record) -> str:
    if record.id:
        return f"id:{record.id}"
    prompt = comparable(record.prompt) + (record.prompt_file.name if record.prompt_file else "")
    return f"prompt:{hashlib.sha256(prompt.encode()).hexdigest()[:32]}"


def comparable(content: Content) -> str:
    """A prompt without what saving a file changes: outer spaces, line ends, accent forms."""
    text = plain_text(content).strip().replace("\r\n", "\n").replace("\xa0", " ")
    return unicodedata.normalize("NFC", text)


def same_file(one: Attachment | None, other: Attachment | None) -> bool:
    if one and other and one.path and other.path:
        return one.path == other.path or filecmp.cmp(one.path, other.path, shallow=False)
    return one == other


def _check_names(record: Record, *names: str) -> None:
    if max(map(len, names)) > MAX_NAME_LENGTH:
        raise Refused(
            f"{record.where}: a system, id or sample is longer than {MAX_NAME_LENGTH} "
            "characters. Check which column has which role.",
            field="columns",
        )


def _with_files(record: Record, convert: Callable[[Any], Any]) -> Record:
    return record._replace(
        file=record.file and convert(record.file),
        prompt_file=record.prompt_file and convert(record.prompt_file),
    )


def _rank(secret: bytes, text: str) -> bytes:
    return hashlib.blake2b(text.encode(), key=secret, digest_size=16).digest()


def _sort_key(record: Record) -> tuple[bool | str, ...]:
    """Unnamed samples pair up across systems by context, then by seed, never by row order."""
    seed = next((value for name, value in record.extra.items() if name.lower() == "seed"), "")
    file = record.file.name if record.file else ""
    shuffled = hashlib.sha256(plain_text(record.output).encode()).hexdigest()
    settled_first = (not record.imported_in, not record.sample)
    return *settled_first, record.context, record.reference, seed, file, shuffled


def _is_repeat(record: Record, other: Record) -> bool:
    """Rows that differ in any column, such as a seed, are samples that came out the same."""
    same_origin = other.imported_in or record.extra == other.extra
    return bool(
        same_origin
        and (record.output, record.context) == (other.output, other.context)
        and same_file(record.file, other.file)
    )


def _check_one_prompt(records: Iterable[Record]) -> None:
    first: Record | None = None
    for record in (record for record in records if record.prompt):
        first = first or record
        if comparable(record.prompt) != comparable(first.prompt) and not (
            record.plain_prompt and record.plain_prompt == first.plain_prompt
        ):
            raise Refused(
                f"{record.where}: the id '{record.id}' has another prompt in {first.where}. "
                "Give each prompt its own id, or group by prompt (--column id=).",
                field="file",
            )


def _conflict(record: Record, other: Record) -> Refused:
    return Refused(
        f"{record.where}: '{record.system}' has another output for this prompt in {other.where}. "
        "Give the new one its own system name, or its own number in a 'sample' column.",
        field="file",
    )
