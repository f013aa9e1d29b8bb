"""Reading the identity map. Callers check that the study's state and the user allow it."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from reviewapp.audit.models import Entry
from reviewapp.errors import Refused
from reviewapp.formats.content import Content
from reviewapp.identity.models import GroupIdentity, Import, Original
from reviewapp.studies.codes import candidate_code, candidate_codes
from reviewapp.studies.models import Group, Study

UPLOADED, IMPORTED, COPIED_CHOSEN, READ_MASKS = SEES_IDENTITIES = (
    "import.upload",
    "import.candidates",
    "study.copy_systems",
    "masks.read",
)


class CandidateOrigin(NamedTuple):
    system: str
    columns: dict[str, Any]
    """Every input column with no other role, and the name of its file."""
    output: Content | None
    """As written, if evaluators saw it masked. `shown_with` likewise."""
    shown_with: dict[str, Any] | None
    stored_file: str


class GroupOrigin(NamedTuple):
    source_id: str
    sample: str
    stored_prompt_file: str
    candidates: dict[str, CandidateOrigin]
    """By code."""


def finished_imports(study: Study) -> QuerySet[Import]:
    return Import.objects.filter(study_id=study.pk, state=Import.State.DONE).order_by("pk")


def identities_in(study: Study) -> QuerySet[GroupIdentity]:
    return GroupIdentity.objects.filter(brought_by__in=finished_imports(study), is_current=True)


def system_names(study: Study) -> list[str]:
    lists = finished_imports(study).values_list("systems", flat=True)
    return sorted({system for systems in lists for system in systems})


def systems_by_group(study: Study) -> dict[int, dict[str, str]]:
    """{group id: {code: system}}"""
    return {
        group_id: dict(zip(candidate_codes(len(pairs)), (s for _uid, s in pairs), strict=True))
        for group_id, pairs in identities_in(study).values_list("group_id", "candidates")
    }


def origins_of(group_ids: Collection[int]) -> dict[int, GroupOrigin]:
    """Everything known of a few hundred groups, by group id."""
    masked = Original.objects.filter(group_id__in=group_ids)
    originals = {row[0]: row[1:] for row in masked.values_list("uid", "output", "shown_with")}
    rows = GroupIdentity.objects.filter(group_id__in=group_ids).values_list(
        "group_id", "source_id", "sample", "candidates", "details"
    )
    origins = {}
    for group_id, source_id, sample, pairs, details in rows:
        candidates = {}
        for number, (uid, system) in enumerate(pairs, start=1):
            own = details["candidates"][number - 1]
            columns = own.get("columns", {}) | own.get("own", {})
            if file := own.get("file"):
                columns["file name"] = file["name"]
            output, shown_with = originals.get(uid, (None, None))
            candidates[candidate_code(number)] = CandidateOrigin(
                system, columns, output, shown_with, file["stored"] if file else ""
            )
        prompt_file = details.get("prompt_file", {}).get("stored", "")
        origins[group_id] = GroupOrigin(source_id, sample, prompt_file, candidates)
    return origins


def revisions_in(group: Group) -> dict[int, int]:
    """{a revision's uid: the uid of the candidate that it revises, in the earlier group}"""
    row = GroupIdentity.objects.get(group_id=group.pk)
    return {
        uid: own["revises"]
        for (uid, _system), own in zip(row.candidates, row.details["candidates"], strict=True)
        if "revises" in own
    }


def people_who_saw_identities(study: Study) -> set[int]:
    """The ids of those who held its source files or read a masked name, here or before a copy."""
    entries = Entry.objects.filter(action__in=SEES_IDENTITIES, study_id=study.pk)
    people = {actor for actor in entries.values_list("actor_id", flat=True) if actor}
    return people | (people_who_saw_identities(study.copied_from) if study.copied_from else set())


class SourceIndex:
    """Finds groups by the ids and system names that files from elsewhere use."""

    def __init__(self, study: Study) -> None:
        self._groups: dict[str, list[tuple[str, int, list[str]]]] = defaultdict(list)
        names = {name: name for name in system_names(study)}  # one string each, to save memory
        rows = identities_in(study).exclude(source_id="").order_by("group_id")
        for source_id, sample, group_id, pairs in rows.values_list(
            "source_id", "sample", "group_id", "candidates"
        ).iterator():
            self._groups[source_id].append((sample, group_id, [names[s] for _uid, s in pairs]))

    def find(
        self, source_id: str, systems: Collection[str], sample: str = ""
    ) -> tuple[int, dict[str, str]]:
        """The first group that has all these systems, and their codes in it."""
        groups = self._groups.get(source_id)
        if not groups:
            cause = _("the study has no prompt with the id '%s'.") % source_id
            if not self._groups:
                cause += " " + _("Its candidates were imported without ids.")
            raise Refused(cause, field="file")
        if sample:
            groups = [group for group in groups if group[0] == sample]
        fitting = [group for group in groups if set(systems).issubset(group[2])]
        if not fitting:
            absent = [s for s in systems if not any(s in group[2] for group in groups)]
            where = f"'{source_id}'" + (_(", sample %s,") % sample if sample else "")
            raise Refused(
                _("the prompt %(id)s has no candidate from '%(system)s'.")
                % {"id": where, "system": "' and '".join(absent or systems)},
                field="file",
            )
        if len({group[0] for group in fitting}) > 1:
            raise Refused(
                _(
                    "the prompt '%s' has several samples. Say which in this row, adding a "
                    "'sample' column if the file has none."
                )
                % source_id,
                field="file",
            )
        _sample, group_id, names = fitting[0]
        return group_id, {system: candidate_code(names.index(system) + 1) for system in systems}
