"""Giving out check groups, and marking the answers."""

import random
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from django.db.models import Q, QuerySet

from reviewapp.audit.actions import record
from reviewapp.method.decisions import TIE
from reviewapp.method.outcomes import Choice, matches_known_answer
from reviewapp.method.scoring import exact_totals
from reviewapp.reviews.cursors import slip_in
from reviewapp.reviews.models import Assignment, Check, Revision, Ticket
from reviewapp.reviews.planning import has_no_turn
from reviewapp.rubrics.models import RubricVersion
from reviewapp.studies.models import Member, Study

CHECK = "check"  # ends the subject of a check's ticket, in a pairwise study


class Mark(NamedTuple):
    user_id: int
    group_id: int
    is_right: bool


def due_check(member: Member) -> Ticket | None:
    """Part of handing out work. Marks the qualification once its last group has been answered."""
    if not member.study.has_checks or member.is_lead:
        return None
    if member.standing == Member.Standing.UNTESTED:
        if ticket := _unseen(member, Check.Use.QUALIFICATION).order_by("position").first():
            return ticket
        _mark_qualification(member)
    if member.has_failed:
        return None
    return slip_in(
        member,
        CHECK,
        partial(_is_turn_for_a_check, member),
        lambda: _unseen(member, Check.Use.MIXED).order_by("?").first(),
    )


def is_qualification(assignment: Assignment) -> bool:
    """A qualification is announced and cannot be skipped. Other checks look like any group."""
    return (
        assignment.purpose == Assignment.Purpose.CHECK
        and Check.objects.filter(pk=assignment.group_id, use=Check.Use.QUALIFICATION).exists()
    )


def keep_vote_on_check(ballot: Assignment, winner: str) -> None:
    """Part of casting a vote: `winner` is left, right or tie."""
    if ballot.check_answer and not is_qualification(ballot):
        return  # what followed the first vote may have shown that this is a check
    answer = dict(zip(("left", "right"), ballot.order, strict=True)).get(winner, TIE)
    Assignment.objects.filter(pk=ballot.pk).update(check_answer=answer)


def marks(study: Study, checks: QuerySet[Check], user_id: int | None = None) -> Iterator[Mark]:
    """Against the known answers as they are now. Of a review, only the first version is marked."""
    known = checks.in_bulk()
    answers = Assignment.objects.filter(group__in=list(known), purpose=Assignment.Purpose.CHECK)
    if user_id is not None:
        answers = answers.filter(evaluator=user_id)
    if study.is_pairwise:
        cast = answers.filter(state=Assignment.State.SUBMITTED)
        for user, group, answer in cast.values_list("evaluator", "group", "check_answer"):
            yield Mark(user, group, answer == known[group].result)
        return
    versions = RubricVersion.objects.filter(study_id=study.pk).in_bulk()
    first = Revision.objects.filter(assignment__in=answers, number=1)
    for user, group, version, scores, decision, winner in first.values_list(
        "assignment__evaluator",
        "assignment__group",
        "rubric_version",
        "scores",
        "decision",
        "winner",
    ):
        check = known[group]
        totals = exact_totals(versions[version].rubric, scores) if check.levels else {}
        choice = Choice(decision, winner)
        yield Mark(user, group, matches_known_answer(choice, totals, check.result, check.levels))


def _unseen(member: Member, use: Check.Use) -> QuerySet[Ticket]:
    return Ticket.objects.filter(
        has_no_turn(member.user_id),
        Q(subject="") | Q(subject__endswith=CHECK),
        group__in=member.study.checks.filter(use=use).values("pk"),
    )


def _is_turn_for_a_check(member: Member, done: int) -> bool:
    """One in each run of `check_every` reviews, at a place that changes from run to run."""
    every = member.study.check_every
    run, place = divmod(done, every)
    return place == random.Random(f"{member.pk}:{run}").randrange(every)


def _mark_qualification(member: Member) -> None:
    study = member.study
    checks = study.checks.filter(use=Check.Use.QUALIFICATION)
    answers = [mark.is_right for mark in marks(study, checks, member.user_id)] if checks else []
    if answers:
        right = sum(answers)
        passed = right * 100 >= study.pass_percent * len(answers)
        member.standing = Member.Standing.PASSED if passed else Member.Standing.FAILED
        member.save(update_fields=["standing"])
        record(member.user, "member.qualify", study, passed=passed, right=right, of=len(answers))
