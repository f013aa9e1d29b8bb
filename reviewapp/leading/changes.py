"""Changes that can touch every group: settings, and setting someone's work aside.

The change is recorded at once and then applied in chunks, so evaluators never wait for long.
Until the last chunk it stays in `Study.pending_changes`, and exports and unblinding refuse.
"""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from django.utils.translation import gettext as _

from reviewapp.accounts.models import User
from reviewapp.audit.actions import record
from reviewapp.database.bulk import chunks
from reviewapp.database.transactions import writing
from reviewapp.errors import Refused
from reviewapp.jobs.actions import start_job
from reviewapp.jobs.models import Job
from reviewapp.lab.calibration import keep_failures_in_force, measure
from reviewapp.lab.models import Calibration
from reviewapp.method.decisions import required_text
from reviewapp.progress import Progress, no_progress
from reviewapp.reviews.models import Assignment, Ticket
from reviewapp.reviews.outcomes import recompute
from reviewapp.reviews.planning import recount, release
from reviewapp.reviews.replanning import planned_tickets, replan
from reviewapp.studies.access import lead_of, require_blinded
from reviewapp.studies.models import Study
from reviewapp.studies.queries import member_with_id
from reviewapp.studies.settings import PLAN, store_settings
from reviewapp.votes import planning as voting

SET_ASIDE, RESTORE = "member.set_aside", "member.restore"
GROUPS_PER_CHUNK = 200
TICKETS_WITHOUT_A_JOB = 1000


def change_settings(actor: User, study: Study, *, seen: str | None = None, **values: Any) -> None:
    """`seen` is the `settings_version` that the lead had before them, if any."""
    with writing():
        study = lead_of(actor, study.slug).study
        changed, entry = store_settings(actor, study, values, seen)
        if changed & PLAN:
            _add_pending(study, entry)
    if changed & PLAN:
        finish_changes(actor, study)


def set_work_aside(actor: User, study: Study, user_id: int, reason: str, *, aside: bool) -> None:
    """With `aside` false, their work counts again."""
    with writing():
        study = lead_of(actor, study.slug).study
        require_blinded(study)
        member = member_with_id(study, user_id)
        reason = required_text(reason, "reason", _("Give a reason. It is kept in the audit log."))
        if member.is_set_aside == aside:
            raise Refused(_("Another lead has already done this."))
        member.is_set_aside = aside
        member.save(update_fields=["is_set_aside"])
        keep_failures_in_force(study)  # one may now have too few reviews to stand by itself
        action = SET_ASIDE if aside else RESTORE
        _add_pending(study, record(actor, action, study, reason=reason, user=user_id), user_id)
    finish_changes(actor, study)


def finish_changes(actor: User, study: Study) -> Job | None:
    """At once in a small study, else as a job. Also resumes one that was cancelled."""
    study = lead_of(actor, study.slug).study
    is_large = Ticket.objects.filter(group__study=study)[TICKETS_WITHOUT_A_JOB:].exists()
    if not study.pending_changes or not is_large:
        apply_changes(no_progress, study.pk)
        return None
    label = _("Applying the change to every group")
    return start_job(apply_changes, {"study_id": study.pk}, label=label, actor=actor, study=study)


def apply_changes(progress: Progress, study_id: int) -> None:
    study = Study.objects.get(pk=study_id)
    while study.pending_changes:
        change = entry, user_id = study.pending_changes[0]
        steps = _replan(study) if user_id is None else _move_work(study, user_id)
        for done, total in steps:
            progress(done, total)
        with writing():
            study.refresh_from_db()
            if change in study.pending_changes:
                study.pending_changes.remove(change)
                study.save(update_fields=["pending_changes"])
                record(None, "study.updated", study, entry=entry)


def measure_judges_again(study: Study, since: datetime) -> None:
    """No judge keeps a standing that it earned against work that no longer counts."""
    for calibration in Calibration.objects.filter(run__study=study, measured_at__gte=since):
        measure(calibration)


def _add_pending(study: Study, entry: int, user_id: int | None = None) -> None:
    """Part of an action: their work is to be moved or, with no user, the queue planned again."""
    study.pending_changes.append([entry, user_id])
    study.save(update_fields=["pending_changes"])


def _replan(study: Study) -> Iterator[tuple[int, int]]:
    plan = [getattr(study, name) for name in PLAN]
    tickets, subset = (voting.planned_pairs if study.is_pairwise else planned_tickets)(study)
    apply = voting.replan if study.is_pairwise else replan
    for index, chunk in enumerate(chunks(tickets, GROUPS_PER_CHUNK)):
        yield index * GROUPS_PER_CHUNK, len(tickets)
        with writing():
            study.refresh_from_db()
            require_blinded(study)
            if plan != [getattr(study, name) for name in PLAN]:
                return  # a later change is pending, and does it all again
            apply(study, chunk, subset)


def _move_work(study: Study, user_id: int) -> Iterator[tuple[int, int]]:
    own = Assignment.objects.filter(study=study, evaluator=user_id)
    rows = list(own.order_by("pk").values_list("pk", "ticket", "group"))
    for index, chunk in enumerate(chunks(rows, GROUPS_PER_CHUNK)):
        yield index * GROUPS_PER_CHUNK, len(rows)
        ids, tickets, groups = zip(*chunk, strict=True)
        with writing():
            study.refresh_from_db()
            require_blinded(study)
            is_aside = member_with_id(study, user_id).is_set_aside
            moved = Assignment.objects.filter(pk__in=ids)
            moved.update(is_set_aside=is_aside)
            if is_aside:
                release(study, moved)
            recount(study, tickets)
            voting.resettle(study, tickets)
            if not study.is_pairwise:
                recompute(study, groups)
    measure_judges_again(study, study.created_at)
