"""A table of ratings or votes, whose columns may go by other usual names."""

from collections.abc import Collection

from reviewapp.errors import Refused
from reviewapp.formats.candidates.columns import USUAL_NAMES
from reviewapp.formats.tables import Source, Table, fold
from reviewapp.formats.tables.grids import Rows

OTHER_NAMES = {role: USUAL_NAMES[role].split() for role in ("id", "system", "sample")} | {
    "evaluator": [
        f"{person}{suffix}"
        for person in ("evaluator", "rater", "annotator", "reviewer", "voter", "worker")
        for suffix in ("", "_id")
    ]
}


class JudgementTable(Table):
    """A role with no column of its own goes to another of its names, unless that is `expected`."""

    def __init__(self, source: Source, expected: Collection[str]) -> None:
        roles = {
            role: names for role, names in OTHER_NAMES.items() if role in {*expected, "sample"}
        }
        super().__init__(source, {*expected, *(name for each in roles.values() for name in each)})
        written = {fold(name): name for name in Table(source, self.expected).columns}
        self._renamed: dict[str, str] = {}
        for role, names in roles.items():
            others = [written[name] for name in names if name in written and name not in expected]
            if role in written or not others:
                continue
            if len(others) > 1:
                raise Refused(
                    f"{source.name}: '{others[0]}' and '{others[1]}' could both be the {role}. "
                    f"Name the right one '{role}'.",
                    field="file",
                )
            self._renamed[others[0]] = role
            source.note(f"{source.name}: '{others[0]}' was read as the {role}.")

    def header(self, name: str) -> str:
        taken_for = {role: written for written, role in self._renamed.items()}
        return taken_for.get(name) or super().header(name)

    def __iter__(self) -> Rows:
        rows, renamed = super().__iter__(), self._renamed
        if not renamed:
            return rows
        return (
            (line, {renamed.get(name, name): value for name, value in cells.items()})
            for line, cells in rows
        )
