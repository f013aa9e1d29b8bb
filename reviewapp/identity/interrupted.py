"""Ratings and votes are checked whole and then stored in parts, so storing can be cut short.

From the first part to the last, their import is `STAGING`, with its file kept and a job that
finishes it. A study has at most one import that is that, or `UNDOING`.
"""

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from reviewapp.database.transactions import writing
from reviewapp.errors import Conflict
from reviewapp.identity.models import Import
from reviewapp.jobs.actions import LOST_AFTER
from reviewapp.jobs.models import Job
from reviewapp.jobs.running import run_job
from reviewapp.studies.access import require_blinded
from reviewapp.studies.models import Study


def require_none_half_stored(study: Study, but: int = 0) -> None:
    state = _half_stored(study).exclude(pk=but).values_list("state", flat=True).first()
    if state == Import.State.UNDOING:
        raise Conflict(_("An import of ratings or votes is not yet all undone. See the Data tab."))
    if state:
        raise Conflict(
            _(
                "An import of ratings or votes is not yet all stored. If it was interrupted, the "
                "job worker finishes it, and so does importing the file again in half a minute."
            )
        )


@writing()
def begin_storing(study: Study, batch: Import) -> int:
    require_blinded(study)
    require_none_half_stored(study, but=batch.pk)
    Import.objects.filter(pk=batch.pk).update(state=Import.State.STAGING)
    return batch.pk


def finish_interrupted(study: Study, but: int = 0) -> None:
    """Here and now, as there may be no worker, and a later file must have the last word."""
    for job_id in _half_stored(study).exclude(pk=but).values_list("job_id", flat=True):
        silent = Job.objects.filter(pk=job_id or 0).exclude(
            state=Job.State.RUNNING, seen_at__gt=timezone.now() - LOST_AFTER
        )
        with writing():
            silent.update(state=Job.State.QUEUED, cancel_requested=False, error="")
        run_job(job_id or 0)


def _half_stored(study: Study) -> QuerySet[Import]:
    states = (Import.State.STAGING, Import.State.UNDOING)
    return Import.objects.filter(study_id=study.pk, kind=Import.Kind.RATINGS, state__in=states)
