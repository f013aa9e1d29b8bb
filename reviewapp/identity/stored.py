"""Turning a study's groups back into records, to join them with new ones or to copy them."""

from collections.abc import Callable, Collection, Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from django.db.models import ForeignObjectRel, Model

from reviewapp.database.bulk import chunks
from reviewapp.formats.candidates.record import Attachment, Record
from reviewapp.formats.candidates.sharing import SHARED_FIELDS
from reviewapp.identity.details import OriginalFile
from reviewapp.identity.models import GroupIdentity, Original, new_secret
from reviewapp.identity.queries import identities_in
from reviewapp.reviews.models import Outcome, Ticket
from reviewapp.storage import fetch
from reviewapp.studies.models import Candidate, Group, Study
from reviewapp.votes.models import Pair, Revisit

EARLIER = "an earlier import"
ONLY_QUEUES = (Candidate, Outcome, Ticket, Pair, Revisit)


class StoredGroup(NamedTuple):
    id: int
    key: str
    sample: str
    prompt_number: int
    is_valid: bool
    differing: dict[str, str]


def latest_groups(study: Study, wanted: Callable[[str], bool]) -> list[int]:
    """For each wanted key and each sample, the newest group, which has all its systems."""
    rows = identities_in(study).order_by("group_id").values_list("key", "sample", "group_id")
    return list({(key, sample): pk for key, sample, pk in rows.iterator() if wanted(key)}.values())


def stored_records(
    group_ids: Collection[int], workspace: Path
) -> Iterator[tuple[StoredGroup, list[Record]]]:
    """With their original texts and files, in the order of their codes."""
    for chunk in chunks(group_ids, 200):
        rows = Group.objects.filter(pk__in=chunk).values_list(
            "pk", "prompt_number", "invalid_reason", *SHARED_FIELDS
        )
        groups = {pk: others for pk, *others in rows}
        masked = Original.objects.filter(group_id__in=chunk)
        outputs = dict(Candidate.objects.filter(group__in=chunk).values_list("uid", "output"))
        outputs.update(masked.values_list("uid", "output"))
        for pk, key, source_id, sample, pairs, details in GroupIdentity.objects.filter(
            group_id__in=chunk
        ).values_list("group_id", "key", "source_id", "sample", "candidates", "details"):
            prompt_number, invalid, *values = groups[pk]
            shared = dict(zip(SHARED_FIELDS, values, strict=True), id=source_id, sample=sample)
            shared["prompt_file"] = _fetched(details.get("prompt_file"), workspace)
            records = [
                Record(
                    EARLIER,
                    system,
                    outputs[uid],
                    file=_fetched(own.get("file"), workspace),
                    extra=own.get("columns", {}),
                    imported_in=own["imported_in"],
                    **shared | own.get("own", {}),
                )
                for (uid, system), own in zip(pairs, details["candidates"], strict=True)
            ]
            differing = details.get("differing", {})
            yield StoredGroup(pk, key, sample, prompt_number, not invalid, differing), records


def _fetched(file: OriginalFile | None, workspace: Path) -> Attachment | None:
    if file is None or not file["stored"]:
        return file and Attachment(file["name"], "")
    path = workspace / f"{new_secret()}{PurePosixPath(file['stored']).suffix}"
    fetch(file["stored"], path)
    return Attachment(file["name"], str(path))


def seen_among(
    study: Study, group_ids: Collection[int], apart_from: type[Model] | None = None
) -> set[int]:
    """The groups that anything refers to beyond what queues them: an assignment, a ruling, a
    judge's verdict. Asking the ORM means that no new kind is forgotten."""
    if not group_ids:
        return set()
    seen = set(Group.objects.filter(study=study, is_check=True).values_list("pk", flat=True))
    ruled = Pair.objects.filter(study=study, ruling__isnull=False)
    seen.update(ruled.values_list("group", flat=True))
    for relation in Group._meta.get_fields(include_hidden=True):
        model = relation.related_model
        if isinstance(relation, ForeignObjectRel) and model not in (*ONLY_QUEUES, apart_from):
            name = relation.field.name
            rows = relation.related_model._default_manager.filter(**{f"{name}__study": study})
            seen.update(rows.values_list(name, flat=True).distinct())
    return seen.intersection(group_ids)
