"""The rows that one transaction of an import writes. They can be made ready on another thread."""

from collections.abc import Mapping, Sequence
from itertools import chain, compress, repeat
from typing import Any

from django.db import IntegrityError
from django.db.models import QuerySet

from reviewapp.database.bulk import Columns, NewRows
from reviewapp.database.prepared import prepared
from reviewapp.identity.columns import GroupColumns
from reviewapp.identity.models import GroupIdentity, Original
from reviewapp.identity.seals import SEALED_FIELDS, MapHash
from reviewapp.studies.models import Candidate, Group


class Batch:
    def __init__(self, study_id: int, import_id: int, revises: Mapping[str, int]) -> None:
        self._study_id, self._import_id, self._revises = study_id, import_id, revises
        self._groups, self._candidates = NewRows(Group), NewRows(Candidate)
        self._identities, self._originals = NewRows(GroupIdentity), NewRows(Original)
        self._sealed: dict[str, list[Any]] = {name: [] for name in SEALED_FIELDS[1:]}

    @property
    def numbers(self) -> Sequence[int]:
        return self._groups.columns["number"]

    def add(self, columns: GroupColumns, placing: Columns) -> None:
        """`placing` has the fields of the groups that depend on their study."""
        identities = columns.of_identities(self._import_id, self._revises)
        for name, values in self._sealed.items():
            values += identities[name]
        self._groups.add({**placing, **columns.of_groups()})
        self._identities.add(identities)
        self._candidates.add(columns.of_candidates())
        self._originals.add(columns.of_originals())

    def insert(self, map_hash: MapHash) -> range:
        """Returns the groups' ids."""
        self._groups.insert(study_id=self._study_id)
        ids = self._inserted_ids()
        owners = list(chain.from_iterable(map(repeat, ids, self._groups.columns["size"])))
        self._candidates.add({"group_id": owners})
        self._candidates.insert()
        masked = compress(owners, self._candidates.columns["is_masked"])
        self._originals.add({"group_id": list(masked)})
        self._originals.insert(study_id=self._study_id)
        self._identities.add({"group_id": ids})
        self._identities.insert(brought_by_id=self._import_id)
        map_hash.add(zip(ids, *self._sealed.values(), strict=True))
        return ids

    def _inserted_ids(self) -> range:
        """With one writer at a time, they follow one another."""
        first, last = self.numbers[0], self.numbers[-1]
        found = dict(_ids_of(self._study_id, first, last))
        ids = range(found[first], found[last] + 1)
        if len(ids) != len(self.numbers):
            raise IntegrityError("A group was inserted without the write lock.")
        return ids


@prepared
def _ids_of(study_id: int, *numbers: int) -> QuerySet[Group, tuple[int, int]]:
    return Group.objects.filter(study=study_id, number__in=numbers).values_list("number", "pk")
