"""Submitting a review, from a page or the API."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from reviewapp.accounts.models import User
from reviewapp.audit.actions import seal
from reviewapp.database.transactions import writing
from reviewapp.errors import Conflict, Refused
from reviewapp.method.decisions import Review, check_review, complete_calculation
from reviewapp.method.scoring import Calculation, code_order
from reviewapp.reviews import seals
from reviewapp.reviews.models import Assignment, Revision
from reviewapp.reviews.outcomes import recompute
from reviewapp.reviews.queue import finish, own_assignment
from reviewapp.rubrics.models import RubricVersion
from reviewapp.studies.access import check_state, member_of
from reviewapp.studies.models import Member, Study

INDEPENDENT_PURPOSES = (Assignment.Purpose.REGULAR, Assignment.Purpose.IMPORTED)


@dataclass(frozen=True)
class Receipt:
    member: Member
    review: Review
    calculation: Calculation | None


@writing()
def submit_review(
    actor: User,
    study: Study,
    code: str,
    review: Review,
    *,
    rubric_number: int | None = None,
    stamp: int = 0,
) -> Receipt:
    """Safe to repeat: the same review again changes nothing, and another makes a revision.

    A form gives the rubric version that it showed, and a stamp later than all of its drafts'.
    """
    member = member_of(actor, study.slug)
    assignment = own_assignment(member, code)
    version = version_in_use(member.study, assignment, rubric_number)
    codes = sorted(assignment.order, key=code_order)
    review = check_review(version.rubric, codes, review, decides=member.study.decides)
    calculation = complete_calculation(version.rubric, codes, review.scores)
    receipt = Receipt(member, review, calculation)

    latest = assignment.latest
    is_repeat = latest is not None and (latest.review, latest.rubric_version_id) == (
        review,
        version.pk,
    )
    if is_repeat and 0 < stamp <= assignment.draft_floor:  # held up on its way, and sent again
        return receipt
    if 0 < stamp < assignment.draft_floor:
        raise Conflict(
            _("You have submitted a later version of %s. Reload the page to see it.") % code
        )
    if is_repeat and assignment.state == Assignment.State.SUBMITTED:
        if not assignment.draft:
            return receipt
    else:
        check_state(member.study, Study.State.OPEN)
        revision = new_revision(member, assignment, version, review, calculation)
        content = seals.sealed_content(assignment, revision)
        revision.audit_entry = seal(
            actor,
            seals.SUBMIT,
            study,
            [content],
            group=assignment.group.code,
            revision=revision.number,
        )
        revision.save()
        assignment.latest, assignment.rubric_version = revision, version
        if revision.is_independent:
            assignment.last_independent = revision
    assignment.draft_floor = max(assignment.draft_floor, stamp)
    finish(assignment, member)
    if assignment.latest != latest:
        recompute(member.study, [assignment.group_id])
    return receipt


def new_revision(
    member: Member,
    assignment: Assignment,
    version: RubricVersion,
    review: Review,
    calculation: Calculation | None,
) -> Revision:
    return Revision(
        assignment=assignment,
        number=assignment.latest.number + 1 if assignment.latest else 1,
        rubric_version=version,
        is_independent=(
            member.is_independent
            and not assignment.is_influenced
            and not _was_discussed(member.study, assignment)
            and assignment.purpose in INDEPENDENT_PURPOSES
        ),
        scores=review.scores,
        calculated_order=calculation.order if calculation else [],
        decision=review.decision,
        winner=review.winner,
        justifications=review.justifications,
        rationale=review.rationale,
        text_digest=seals.text_digest(review.rationale, review.justifications),
    )


def _was_discussed(study: Study, assignment: Assignment) -> bool:
    """A discussion of a criterion bears on every review begun before it, and for good."""
    latest = assignment.latest
    return latest is not None and (
        not latest.is_independent or latest.audit_entry < study.discussed_at_entry
    )


def version_in_use(
    study: Study, assignment: Assignment, number: int | None = None
) -> RubricVersion:
    """The version with this number, or else the one that the group was handed out with."""
    current = study.current_version
    if number is None:
        return current if assignment.rubric_version_id == current.pk else assignment.rubric_version
    if number == current.number:
        return current
    version = RubricVersion.objects.filter(study_id=study.pk, number=number).first()
    if version is None:
        raise Refused(_("The study has no rubric version %s.") % number, field="rubric")
    return version
