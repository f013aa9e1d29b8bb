"""Ratings made elsewhere. They carry scores and no decision, and none is invented for them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _

from reviewapp.accounts.models import User
from reviewapp.accounts.queries import require_admin
from reviewapp.audit.actions import record, seal
from reviewapp.database.bulk import insert_rows, update_rows
from reviewapp.database.transactions import writing
from reviewapp.errors import Refused
from reviewapp.method.decisions import Review
from reviewapp.method.scoring import Scores, asked_scores, calculate, exact_totals
from reviewapp.reviews import seals
from reviewapp.reviews.effort import count_imported
from reviewapp.reviews.models import Assignment, ImportPart, Revision, Ticket
from reviewapp.reviews.outcomes import recompute
from reviewapp.reviews.planning import recount
from reviewapp.reviews.submitting import new_revision
from reviewapp.studies.access import require_blinded
from reviewapp.studies.codes import candidate_codes
from reviewapp.studies.models import Member, Study

MEMBERS_ADDED = "member.import"
REVISION_FIELDS = [f.attname for f in Revision._meta.concrete_fields if not f.primary_key]


class ImportedRatings(NamedTuple):
    """One person's checked scores for one valid group. Cells may be missing."""

    group_id: int
    evaluator_id: int
    scores: Scores


@writing()
def record_ratings(
    actor: User,
    study: Study,
    batch: Sequence[ImportedRatings],
    *,
    independent: bool = True,
    number: int = 0,
) -> int:
    """Stores a few hundred at a time, and returns how many were new or changed.

    Safe to repeat. Changed ratings become a revision; a review made here is never replaced.
    Ratings that are not `independent` count for results, and stay out of reliability.
    Given the `number` of their import, they can be undone.
    """
    require_admin(actor)
    require_blinded(study)
    members = members_for(actor, study, {ratings.evaluator_id for ratings in batch}, number)
    assignments = imported_assignments(study, batch, members)
    version = study.current_version
    revisions = []
    for group_id, evaluator_id, given in batch:
        assignment = assignments[group_id, evaluator_id]
        if assignment.purpose != Assignment.Purpose.IMPORTED:
            raise Refused(
                _("%s was already given one of these groups to review here.") % assignment.evaluator
            )
        scores = asked_scores(version.rubric, given)
        if assignment.latest is None or assignment.latest.scores != scores:
            calculation = calculate(exact_totals(version.rubric, scores))
            member = members[evaluator_id]
            revision = new_revision(member, assignment, version, Review(scores), calculation)
            revision.is_independent &= independent
            revisions.append(revision)
    if revisions:
        store_revisions(actor, study, revisions, number)
    return len(revisions)


def note_part(study: Study, number: int, action: str, entry: int, rows: Iterable[int]) -> None:
    if number:
        ImportPart.objects.create(
            study=study, batch=number, action=action, audit_entry=entry, rows=sorted(rows)
        )


def members_for(
    actor: User, study: Study, user_ids: set[int], number: int = 0
) -> dict[int, Member]:
    """Those who are new to the study become its evaluators."""
    members = study.members.filter(user__in=user_ids)
    if new := sorted(user_ids - set(members.values_list("user", flat=True))):
        Member.objects.bulk_create(
            Member(study=study, user_id=pk, role=Member.Role.EVALUATOR) for pk in new
        )
        entry = record(actor, MEMBERS_ADDED, study, users=new)
        note_part(study, number, MEMBERS_ADDED, entry, new)
    return {member.user_id: member for member in members}


def add_imported_turns(study: Study, turns: Iterable[tuple[int, int, Member, list[str]]]) -> None:
    """From each one's ticket id, group id, author and order of candidates."""
    done = (Assignment.State.SUBMITTED.value, Assignment.Purpose.IMPORTED.value)
    common = (study.pk, study.rubric_version_id, *done)
    insert_rows(
        Assignment,
        (
            *("study_id", "rubric_version_id", "state", "purpose"),
            *("ticket_id", "group_id", "evaluator_id", "is_set_aside", "order"),
        ),
        (
            (*common, ticket, group, author.user_id, author.is_set_aside, order)
            for ticket, group, author, order in turns
        ),
    )


def imported_assignments(
    study: Study, batch: Sequence[ImportedRatings], members: dict[int, Member]
) -> dict[tuple[int, int], Assignment]:
    tickets = Ticket.objects.filter(group__in={ratings.group_id for ratings in batch}, subject="")
    by_group = {row[0]: row[1:] for row in tickets.values_list("group", "pk", "group__size")}
    present = Assignment.objects.filter(ticket__in=[pk for pk, _size in by_group.values()])
    known = set(present.values_list("group", "evaluator"))
    new = [(group, user) for group, user, _scores in batch if (group, user) not in known]
    add_imported_turns(
        study,
        (
            (ticket, group, members[user], candidate_codes(size))
            for group, user in new
            for ticket, size in [by_group[group]]
        ),
    )
    count_imported(study, (user for _group, user in new))
    return {(a.group_id, a.evaluator_id): a for a in present.select_related("latest")}


def store_revisions(actor: User, study: Study, revisions: list[Revision], number: int = 0) -> None:
    contents = [seals.sealed_content(revision.assignment, revision) for revision in revisions]
    entry = seal(actor, seals.IMPORT, study, contents)
    for revision in revisions:
        revision.audit_entry = entry
    insert_rows(
        Revision,
        REVISION_FIELDS,
        ([getattr(revision, name) for name in REVISION_FIELDS] for revision in revisions),
    )
    assignments = {revision.assignment_id: revision.assignment for revision in revisions}
    stored = Revision.objects.filter(assignment__in=assignments, audit_entry=entry).values_list(
        "pk", "assignment", "is_independent"
    )
    note_part(study, number, seals.IMPORT, entry, (row[0] for row in stored))
    update_rows(
        Assignment,
        ["latest_id", "last_independent_id", "rubric_version_id"],
        (
            (
                pk,
                pk if is_independent else assignments[owner].last_independent_id,
                study.rubric_version_id,
                owner,
            )
            for pk, owner, is_independent in stored
        ),
    )
    recount(study, {assignment.ticket_id for assignment in assignments.values()})
    recompute(study, {assignment.group_id for assignment in assignments.values()})
