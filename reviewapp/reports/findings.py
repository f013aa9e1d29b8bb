"""All that a report says, as plain data."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache

from pydantic import TypeAdapter

from reviewapp.method.stats.bias import PositionWins
from reviewapp.method.stats.estimate import Estimate
from reviewapp.method.stats.reliability import Reliability
from reviewapp.method.stats.results import Results

PAIRS_ON_A_PAGE = 28


@dataclass
class Basis:
    """What the figures rest on, and what a reader should know about that."""

    groups: int = 0
    prompts: int = 0
    judgements: int = 0  # reviews or votes
    imported: int = 0
    evaluators: int = 0
    independent_evaluators: int = 0
    simulated: int = 0
    set_aside: int = 0
    imports_undone: int = 0
    saw_sources: int = 0  # people who reviewed or ruled, and could have known a system
    rubric_number: int = 0
    family: int = 0
    other_families: dict[int, int] = field(default_factory=dict)  # reviews left out, by family
    audit_head: str = ""


@dataclass
class Findings:
    reliability: Reliability | None = None
    names: dict[str, str] = field(default_factory=dict)  # of criteria, by key
    positions: list[PositionWins] = field(default_factory=list)
    length: Estimate = field(default_factory=Estimate)
    swapped_repeats: int = 0
    same_when_swapped: int = 0
    results: Results | None = None
    outcomes: list[tuple[str, int]] = field(default_factory=list)  # groups or pairs, by status
    basis: Basis = field(default_factory=Basis)
    notes: list[str] = field(default_factory=list)  # further caveats, as from reading a file
    pairs_left_out: bool = False

    @property
    def criterion_names(self) -> list[str]:
        return list(self.names.values())

    def dumps(self) -> str:
        return _adapter().dump_json(self).decode()

    @staticmethod
    def loads(text: str) -> "Findings":
        return _adapter().validate_json(text)

    def summary(self) -> "Findings":
        """The same, with only the pairs of evaluators who share the most."""
        if self.reliability is None:
            return self
        criteria, cut = {}, False
        for key, criterion in self.reliability.criteria.items():
            pairs = criterion.pairs
            if len(pairs) > PAIRS_ON_A_PAGE:
                pairs, cut = sorted(pairs, key=lambda p: -p.kappa.prompts)[:PAIRS_ON_A_PAGE], True
            criteria[key] = replace(criterion, pairs=pairs)
        reliability = replace(self.reliability, criteria=criteria)
        return replace(self, reliability=reliability, pairs_left_out=cut)

    def rename_evaluators(self, names: Mapping[str, str]) -> None:
        if (found := self.reliability) is None:
            return
        found.evaluators = [names[person] for person in found.evaluators]
        found.severity = {names[person]: offset for person, offset in found.severity.items()}
        for criterion in found.criteria.values():
            for pair in (*criterion.pairs, *criterion.against_others):
                pair.evaluators = [names[person] for person in pair.evaluators]


@cache
def _adapter() -> TypeAdapter[Findings]:
    return TypeAdapter(Findings)
