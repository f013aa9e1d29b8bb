"""The salted hash of an import's identity map, and the check of the map against the audit log."""

import hashlib
from collections.abc import Iterable, Iterator
from typing import Any

import orjson
from django.utils.translation import gettext as _

from reviewapp.audit.models import Entry
from reviewapp.database.bulk import chunks
from reviewapp.identity.models import Import
from reviewapp.identity.queries import IMPORTED, finished_imports, identities_in
from reviewapp.studies.codes import group_code
from reviewapp.studies.models import Candidate, Study
from reviewapp.studies.queries import groups_of

ACTIONS = {
    Import.Kind.CANDIDATES: IMPORTED,
    Import.Kind.COPY: "import.copy",
    Import.Kind.UNDO: "import.undo",
    Import.Kind.REVISION: "import.revision",
}
SEALED_FIELDS = ("group_id", "source_id", "sample", "candidates")


class MapHash:
    """Salted, or anyone who reads the audit log could try each way of assigning the systems."""

    def __init__(self, salt: str) -> None:
        self._hash = hashlib.sha256(salt.encode())

    def add(self, rows: Iterable[tuple[Any, ...]]) -> None:
        """Each holds a group's `SEALED_FIELDS`."""
        for row in rows:
            self._hash.update(orjson.dumps(row))

    def __str__(self) -> str:
        return self._hash.hexdigest()


def identity_faults(study: Study) -> Iterator[str]:
    entries = Entry.objects.filter(study_id=study.pk, action__in=ACTIONS.values())
    recorded = {d["batch"]: d["map_hash"] for d in entries.values_list("details", flat=True)}
    for batch in finished_imports(study).filter(kind__in=ACTIONS).only("salt"):
        found = MapHash(batch.salt)
        found.add(batch.groups.order_by("group_id").values_list(*SEALED_FIELDS).iterator())
        if str(found) != recorded.get(batch.pk):
            yield (
                _("The identities of import %s do not match its hash in the audit log.") % batch.pk
            )
    yield from _unmapped(study)


def _unmapped(study: Study) -> Iterator[str]:
    for groups in chunks(list(groups_of(study).values_list("pk", "number")), 2000):
        ids = [pk for pk, _number in groups]
        rows = identities_in(study).filter(group_id__in=ids).values_list("group_id", "candidates")
        mapped = {pk: [uid for uid, _system in pairs] for pk, pairs in rows}
        present: dict[int, list[int]] = {pk: [] for pk in ids}
        candidates = Candidate.objects.filter(group__in=ids).order_by("group", "number")
        for pk, uid in candidates.values_list("group", "uid"):
            present[pk].append(uid)
        for pk, number in groups:
            if mapped.get(pk) != present[pk]:
                yield _("The candidates of %s are not those in the identity map.") % group_code(
                    number
                )
