"""Undoing the latest import of ratings or votes, a part at a time and the last part first.

Until the last, the import is `UNDOING`, and reports, exports, unblinding and other such imports
refuse.
"""

from contextlib import suppress

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from reviewapp.accounts.models import User
from reviewapp.audit.actions import record, seal
from reviewapp.audit.models import Entry
from reviewapp.database.transactions import writing
from reviewapp.errors import Conflict, Refused
from reviewapp.identity.interrupted import require_none_half_stored
from reviewapp.identity.models import Import
from reviewapp.identity.undoing import request_undo
from reviewapp.identity.uploads import discard_all, imports_of, job_of
from reviewapp.jobs.actions import start_job
from reviewapp.leading.changes import measure_judges_again
from reviewapp.method.decisions import required_text
from reviewapp.progress import Cancelled, Progress
from reviewapp.reviews import seals as review_seals
from reviewapp.reviews.imported import MEMBERS_ADDED
from reviewapp.reviews.models import ImportPart
from reviewapp.reviews.unimporting import remove_members, remove_revisions, withdraw_rulings_on
from reviewapp.studies.access import lead_of, require_blinded
from reviewapp.studies.models import Study
from reviewapp.votes import seals as vote_seals
from reviewapp.votes.dealing import restart_dealing
from reviewapp.votes.unimporting import remove_votes, restore_votes

UNDOES = {
    MEMBERS_ADDED: remove_members,
    review_seals.IMPORT: remove_revisions,
    vote_seals.IMPORT: remove_votes,
    vote_seals.UNDO: restore_votes,
}


def latest_ratings(study: Study) -> int | None:
    """The number of the one that can be undone. A later file rests on what was there before it."""
    begun = imports_of(study).filter(state=Import.State.UNDOING).values_list("pk", flat=True)
    return begun.first() or _in_force(study).values_list("batch", flat=True).first()


@writing()
def undo_any_import(actor: User, study: Study, number: int, reason: str) -> None:
    """Of candidates, ratings or votes. It starts a job, or starts one that was stopped again."""
    study = lead_of(actor, study.slug).study
    batch = imports_of(study).filter(pk=number, kind=Import.Kind.RATINGS).first()
    if batch is None:
        request_undo(actor, study, number)
        return
    require_blinded(study)
    require_none_half_stored(study, but=number)
    if (job := job_of(batch)) and job.is_active:
        raise Conflict(_("This import is still being worked on. Wait a moment."))
    if number != latest_ratings(study):
        raise Refused(_("Only the latest import that stored ratings or votes can be undone."))
    reason = required_text(reason, "reason", _("Give a reason. It is kept in the audit log."))
    arguments = {"actor_id": actor.pk, "study_id": study.pk, "number": number}
    job = start_job(
        undo_ratings, arguments, label=_("Undoing the import"), actor=actor, study=study
    )
    Import.objects.filter(pk=number).update(state=Import.State.UNDOING, job_id=job.pk)
    record(actor, "ratings.undo", study, reason=reason, batch=number)


def undo_ratings(progress: Progress, actor_id: int, study_id: int, number: int) -> None:
    actor, study = User.objects.get(pk=actor_id), Study.objects.get(pk=study_id)
    batch = Import.objects.filter(pk=number, state=Import.State.UNDOING)
    if not batch.exists():
        return
    left = _in_force(study).filter(batch=number)
    done, total = 0, left.count()
    while _undo_part(actor, study, number):
        done += 1
        with suppress(Cancelled):  # stopping now would leave half of the file counted
            progress(done, total)
    first = ImportPart.objects.filter(study=study, batch=number).earliest("pk")
    measure_judges_again(study, Entry.objects.get(number=first.audit_entry).time)
    with writing():
        restart_dealing(study)
        # Some remains if it stopped part-way once, and another file came before its second try.
        batch.update(
            state=Import.State.DONE if left.exists() else Import.State.UNDONE, summary=None
        )
        record(None, "study.updated", study, batch=number)
    discard_all(Import.objects.filter(pk=number))


def _in_force(study: Study) -> QuerySet[ImportPart]:
    return ImportPart.objects.filter(study=study, undo_entry=None).order_by("-pk")


@writing()
def _undo_part(actor: User, study: Study, number: int) -> bool:
    study.refresh_from_db()
    require_blinded(study)
    part = _in_force(study).first()
    if part is None or part.batch != number:
        return False
    if part.action == review_seals.IMPORT:
        withdraw_rulings_on(actor, study, part)
    part.contents = UNDOES[part.action](study, part.rows)
    part.undo_entry = seal(actor, review_seals.UNDO_PART, study, [part.audit_entry], batch=number)
    part.save()
    return True
