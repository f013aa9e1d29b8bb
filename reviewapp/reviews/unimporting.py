"""Taking a part of an import of ratings out again. Part of an action.

Each function is given the ids of the part's rows, and returns what the audit log sealed of them.
"""

from typing import Any

from django.db.models import Exists, OuterRef, Q

from reviewapp.database.bulk import update_rows
from reviewapp.reviews.cursors import rewind
from reviewapp.reviews.effort import count_imported
from reviewapp.reviews.models import Assignment, Revision
from reviewapp.reviews.outcomes import recompute
from reviewapp.reviews.planning import recount
from reviewapp.reviews.seals import sealed_content
from reviewapp.studies.models import Member, Study


def remove_revisions(study: Study, ids: list[int]) -> list[Any]:
    """A review goes back to what an earlier file said. What its author has written here stays."""
    revisions = Revision.objects.filter(pk__in=ids).order_by("pk")
    removed = list(revisions.select_related("assignment"))
    revisions.delete()
    turns = {revision.assignment_id: revision.assignment for revision in removed}
    latest, independent = {}, {}
    left = Revision.objects.filter(assignment__in=turns).order_by("pk")
    for turn, pk, version, is_independent in left.values_list(
        "assignment", "pk", "rubric_version", "is_independent"
    ):
        latest[turn] = pk, version
        if is_independent:
            independent[turn] = pk
    update_rows(
        Assignment,
        ["latest_id", "rubric_version_id", "last_independent_id"],
        ((*row, independent.get(turn), turn) for turn, row in latest.items()),
    )
    emptied = turns.keys() - latest.keys()
    authors = [turns[pk].evaluator_id for pk in emptied]
    count_imported(study, authors, -1)
    rewind(study, authors)
    Assignment.objects.filter(pk__in=emptied, draft={}).delete()
    Assignment.objects.filter(pk__in=emptied).update(
        state=Assignment.State.LAPSED,
        purpose=Assignment.Purpose.REGULAR,
        latest=None,
        last_independent=None,
    )
    recount(study, {turn.ticket_id for turn in turns.values()})
    recompute(study, {turn.group_id for turn in turns.values()})
    return [sealed_content(revision.assignment, revision) for revision in removed]


def remove_members(study: Study, user_ids: list[int]) -> list[Any]:
    """Those whom the file brought in, unless they have since worked or been dealt with here."""
    has_worked = Exists(Assignment.objects.filter(study=study, evaluator=OuterRef("user")))
    as_added = Q(role=Member.Role.EVALUATOR, quota=None, is_set_aside=False, is_independent=True)
    study.members.filter(as_added, ~has_worked, user__in=user_ids).delete()
    return []
