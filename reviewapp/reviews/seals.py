"""What the audit log vouches for in a review or a ruling, and the check that it still holds."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from typing import Any

from django.db.models import F, Max, OuterRef, Q, QuerySet, Subquery

from reviewapp.audit.hashing import digest
from reviewapp.audit.models import Entry
from reviewapp.audit.verification import seal_faults
from reviewapp.method.decisions import Justifications
from reviewapp.reviews.models import Assignment, ImportPart, Outcome, Revision, Ruling
from reviewapp.studies.models import Study

SUBMIT, IMPORT = "review.submit", "review.import"
UNDO_PART = "ratings.undo_part"
USER_ERASED = "user.erase"
MAKE, WITHDRAW = "ruling.make", "ruling.withdraw"
CONFIRM_MANY, ACCEPT_MANY = "ruling.confirm_many", "ruling.accept_many"
RULING_FIELDS = ("group_id", "lead_id", "kind", "decision", "winner", "text_digest")


def text_digest(rationale: str, justifications: Justifications | None = None) -> str:
    """Stands in for a person's words in the seal, so that they can be erased."""
    return digest([rationale, justifications or {}]) if rationale or justifications else ""


def erased_user_ids() -> set[int]:
    """By the log, which cannot be edited to excuse a missing text."""
    entries = Entry.objects.filter(action=USER_ERASED)
    return {details["user"] for details in entries.values_list("details", flat=True)}


def with_words_checked(
    rows: QuerySet[Any], author: str, words: str, sealed: Sequence[str]
) -> Iterator[tuple[int, list[Any]]]:
    """For `seal_faults`. The `sealed` fields end in the digest of the author's words."""
    erased = erased_user_ids()
    stored = rows.order_by("audit_entry", "pk").values_list("audit_entry", author, words, *sealed)
    for entry, user_id, text, *content in stored.iterator(5000):
        if text_digest(text) != content[-1] and (text or user_id not in erased):
            content[-1] = "changed"
        yield entry, content


def sealed_content(assignment: Assignment, revision: Revision) -> list[Any]:
    return [
        assignment.group_id,
        assignment.evaluator_id,
        assignment.order,
        revision.number,
        revision.rubric_version_id,
        revision.is_independent,
        revision.scores,
        revision.calculated_order,
        revision.decision,
        revision.winner,
        revision.text_digest,
    ]


def with_undone(action: str, rows: Iterable[tuple[int, Any]]) -> Iterator[tuple[int, Any]]:
    """For `seal_faults`: the rows, among those that an undone import has taken out."""
    parts = ImportPart.objects.filter(action=action).exclude(undo_entry=None)
    kept = parts.order_by("audit_entry").values_list("audit_entry", "contents").iterator(20)
    undone = ((entry, content) for entry, contents in kept for content in contents)
    return heapq.merge(rows, undone, key=itemgetter(0))


def review_faults() -> Iterator[str]:
    yield from seal_faults("review", (SUBMIT, IMPORT), with_undone(IMPORT, _stored_contents()))
    parts: Any = ImportPart.objects.exclude(undo_entry=None).order_by("undo_entry")
    undone = parts.values_list("undo_entry", "audit_entry")
    yield from seal_faults("undone part of an import", (UNDO_PART,), undone)
    for pk in _misdirected_assignments():
        yield f"Review {pk} no longer points to its last revision."


def _stored_contents() -> Iterator[tuple[int, Any]]:
    erased = erased_user_ids()
    revisions = Revision.objects.select_related("assignment")
    for revision in revisions.order_by("audit_entry", "pk").iterator(2000):
        found = text_digest(revision.rationale, revision.justifications)
        if found or revision.assignment.evaluator_id not in erased:
            is_intact = found == revision.text_digest
            revision.text_digest = found if is_intact else "changed"
        yield revision.audit_entry, sealed_content(revision.assignment, revision)


def _misdirected_assignments() -> Iterator[int]:
    def last(condition: Q) -> Subquery:
        own = Revision.objects.filter(condition, assignment=OuterRef("pk")).values("assignment")
        return Subquery(own.annotate(last=Max("pk")).values("last"))

    rows = Assignment.objects.exclude(study__state=Study.State.DELETED).values_list(
        "pk", F("latest"), last(Q()), F("last_independent"), last(Q(is_independent=True))
    )
    for pk, latest, true_latest, independent, true_independent in rows.iterator(5000):
        if (latest, independent) != (true_latest, true_independent):
            yield pk


def ruling_faults() -> Iterator[str]:
    rulings = with_words_checked(Ruling.objects.all(), "lead", "rationale", RULING_FIELDS)
    yield from seal_faults("ruling", (MAKE, WITHDRAW, CONFIRM_MANY, ACCEPT_MANY), rulings)
    own = Ruling.objects.filter(group=OuterRef("pk")).order_by("-pk")
    rows = Outcome.objects.exclude(study__state=Study.State.DELETED).values_list(
        "pk", "ruling", Subquery(own.values("pk")[:1]), Subquery(own.values("kind")[:1])
    )
    for group, in_force, last, kind in rows.iterator(5000):
        if in_force != (None if kind == Ruling.Kind.WITHDRAW else last):
            yield f"The outcome of the group with id {group} no longer points to its last ruling."
