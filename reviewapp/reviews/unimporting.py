"""Taking a part of an import of ratings out again. Part of an action.

Those that remove are given the ids of its rows, and return what the audit log sealed of them.
"""

from typing import Any

from django.db.models import Exists, OuterRef, Q

from reviewapp.accounts.models import User
from reviewapp.database.bulk import update_rows
from reviewapp.method.decisions import NO_DECISION
from reviewapp.reviews.cursors import rewind
from reviewapp.reviews.effort import count_imported
from reviewapp.reviews.imported import MEMBERS_ADDED
from reviewapp.reviews.models import Assignment, ImportPart, Outcome, Revision
from reviewapp.reviews.outcomes import recompute
from reviewapp.reviews.planning import await_reviews, recount
from reviewapp.reviews.queries import reviews_of_group
from reviewapp.reviews.rulings import hand_back_to_reviews
from reviewapp.reviews.seals import sealed_content
from reviewapp.studies.models import Member, Study


def withdraw_rulings_on(actor: User, study: Study, part: ImportPart) -> None:
    """Those that took its ratings at their word would otherwise pass to the next file's."""
    groups = Revision.objects.filter(pk__in=part.rows).values("assignment__group")
    has_no_reason = Q(ruling__text_digest="") | Q(ruling__decision=NO_DECISION)
    ruled = Outcome.objects.filter(pk__in=groups, ruling__audit_entry__gt=part.audit_entry)
    for outcome in ruled.filter(has_no_reason):
        hand_back_to_reviews(actor, study, outcome)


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
    has_seen_others = Q(is_influenced=True, evaluator__is_active=True)
    Assignment.objects.filter(~has_seen_others, pk__in=emptied, draft={}).delete()
    Assignment.objects.filter(pk__in=emptied).update(
        state=Assignment.State.LAPSED,
        purpose=Assignment.Purpose.REGULAR,
        latest=None,
        last_independent=None,
    )
    recount(study, {turn.ticket_id for turn in turns.values()})
    groups = {turn.group_id for turn in turns.values()}
    for group, awaited in Outcome.objects.filter(pk__in=groups, awaited__gt=0).values_list(
        "pk", "awaited"
    ):  # the lead asked for one more review, not for these to be made up
        remaining = reviews_of_group(group).filter(is_set_aside=False).count()
        await_reviews(study, group, min(awaited, remaining + 1))
    recompute(study, groups)
    return [sealed_content(revision.assignment, revision) for revision in removed]


def imports_undone(study: Study) -> int:
    """Of ratings or votes. A lead may have seen what they did to the figures before undoing."""
    undone = ImportPart.objects.filter(study=study, undo_entry__isnull=False)
    return undone.values("batch").distinct().count()


def studies_that_imported(user: User) -> list[int]:
    """Those that a file added them to, which they may have left with it."""
    parts = ImportPart.objects.filter(action=MEMBERS_ADDED).values_list("study", "rows")
    return [study for study, user_ids in parts if user.pk in user_ids]


def remove_members(study: Study, user_ids: list[int]) -> list[Any]:
    """Those whom the file brought in, unless they have since worked or been dealt with here."""
    has_worked = Exists(Assignment.objects.filter(study=study, evaluator=OuterRef("user")))
    as_added = Q(role=Member.Role.EVALUATOR, quota=None, is_set_aside=False, is_independent=True)
    study.members.filter(as_added, ~has_worked, user__in=user_ids).delete()
    return []
