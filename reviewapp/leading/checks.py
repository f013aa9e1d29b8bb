"""Turning a group into a check by giving it a known answer, and back again."""

from django.utils.translation import gettext as _

from reviewapp.accounts.models import User
from reviewapp.audit.actions import record
from reviewapp.audit.hashing import digest
from reviewapp.database.transactions import writing
from reviewapp.errors import Conflict, Refused
from reviewapp.method.decisions import EXCLUDE, TIE
from reviewapp.method.outcomes import Status
from reviewapp.method.rubric import SCALE
from reviewapp.reviews.checking import CHECK
from reviewapp.reviews.models import Assignment, Check, Outcome
from reviewapp.reviews.outcomes import recompute
from reviewapp.reviews.planning import offer_again
from reviewapp.studies.access import lead_of, require_blinded
from reviewapp.studies.models import Group, Study
from reviewapp.studies.queries import group_with_code
from reviewapp.votes.dealing import add_tickets, restart_dealing
from reviewapp.votes.subjects import Subject

MAX_CHECKS = 200


def check_version(check: Check | None) -> str:
    return digest([check.use, check.result, check.levels] if check else None)


@writing()
def set_check(
    actor: User,
    study: Study,
    code: str,
    use: str,
    *,
    result: str = "",
    levels: dict[str, int] | None = None,
    against: str = "",
    seen: str | None = None,
) -> None:
    """The answer is a `result` or, in a score-only study, a level for each candidate.

    In a pairwise study the result is a candidate, and it is shown `against` a worse one.
    """
    study = lead_of(actor, study.slug).study
    require_blinded(study)
    group = group_with_code(study, code)
    _check_answer(study, group, use, result, levels or {})
    check = Check(group=group, study=study, use=use, result=result, levels=levels or {})
    _store(check, against, seen)
    record(actor, "check.save", study, group=code, use=use, answer=check_version(check))


def _store(check: Check, against: str, seen: str | None) -> None:
    study, group = check.study, check.group
    present = study.checks.filter(pk=group.pk).first()
    if seen not in (None, check_version(present)):
        raise Conflict(_("Another lead has just changed this check. Look, then save again."))
    if present is None and study.checks.count() >= MAX_CHECKS:
        raise Refused(_("A study has at most %s check groups.") % MAX_CHECKS)
    check.save()
    if study.is_pairwise:
        _queue_pair(study, group, check.result, against)
    if present is None:
        Group.objects.filter(pk=group.pk).update(is_check=True)
        group.tickets.filter(subject="").update(capacity=0, requested=0, pinned=0)
        _blank_outcome(group, Status.CHECK)
        Study.objects.filter(pk=study.pk).update(has_checks=True)


@writing()
def remove_check(actor: User, study: Study, code: str) -> None:
    """Puts the group back into the study."""
    study = lead_of(actor, study.slug).study
    require_blinded(study)
    group = group_with_code(study, code)
    if not group.is_check:
        raise Refused(_("%s is not a check.") % code)
    if group.assignments.filter(purpose=Assignment.Purpose.CHECK).exists():
        raise Refused(_("%s has been given out as a check, so it can only be retired.") % code)
    study.checks.filter(pk=group.pk).delete()
    Group.objects.filter(pk=group.pk).update(is_check=False)
    _blank_outcome(group, Status.WAITING)
    if study.is_pairwise:
        group.tickets.all().delete()
        restart_dealing(study)
    else:
        ticket = group.tickets.filter(subject="")
        ticket.update(capacity=study.reviews_per_group)
        offer_again(study, list(ticket.values_list("pk", flat=True)))
        recompute(study, [group.pk])
    Study.objects.filter(pk=study.pk).update(has_checks=study.checks.exists())
    record(actor, "check.remove", study, group=code)


def pair_shown(group: Group) -> list[str]:
    """The two candidates of a check in a pairwise study."""
    subjects = group.tickets.filter(subject__endswith=CHECK).values_list("subject", flat=True)
    return [code for subject in subjects for code in Subject.parse(subject)[:2]]


def shown_against(check: Check) -> str:
    return next((code for code in pair_shown(check.group) if code != check.result), "")


def _queue_pair(study: Study, group: Group, better: str, worse: str) -> None:
    pair = sorted({better, worse} & set(group.codes))
    if len(pair) != 2:
        raise Refused(_("Choose two different candidates."), field="against")
    if pair == pair_shown(group):
        return
    if group.assignments.exists():
        raise Refused(_("People have been shown %s already. Choose another group.") % group.code)
    group.tickets.all().delete()
    add_tickets(study, [(group.pk, str(Subject(pair[0], pair[1], CHECK)), 0)])
    restart_dealing(study)


def _blank_outcome(group: Group, status: Status) -> None:
    old = Outcome.objects.get(pk=group.pk)
    kept = {"study_id": old.study_id, "number": old.number, "ruling_id": old.ruling_id}
    Outcome(group=group, status=status.value, version=old.version + 1, **kept).save()


def _check_answer(
    study: Study, group: Group, use: str, result: str, levels: dict[str, int]
) -> None:
    if group.invalid_reason:
        raise Refused(_("%s is invalid, so it cannot be a check.") % group.code)
    if use not in Check.Use.values:
        raise Refused(_("A check's use is one of: %s.") % ", ".join(Check.Use.values), field="use")
    if study.decides and (levels or result not in (*group.codes, TIE, EXCLUDE)):
        raise Refused(_("The known answer is a candidate, a tie or an exclusion."), field="result")
    is_complete = set(levels) == set(group.codes) and set(levels.values()) <= set(SCALE)
    if not study.decides and (result or not is_complete):
        raise Refused(_("Give each candidate a level from 1 to 5."), field="levels")
