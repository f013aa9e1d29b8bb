"""Confirming or accepting all that a filter lists, a thousand groups to a transaction."""

from dataclasses import asdict
from typing import Any

from django.db.models import Count, QuerySet
from django.utils.translation import gettext as _

from reviewapp.accounts.models import User
from reviewapp.database.bulk import chunks
from reviewapp.jobs.actions import start_job
from reviewapp.jobs.models import Job
from reviewapp.progress import Progress, no_progress
from reviewapp.reviews.lead_queue import Selection, in_bulk, selected
from reviewapp.reviews.models import Outcome
from reviewapp.reviews.rulings import ACCEPTABLE, CONFIRMABLE, require_bulk_allowed, rule_on_batch
from reviewapp.studies.models import Study

BATCH = 1000


def rule_on_many(actor: User, study: Study, selection: Selection, *, confirms: bool) -> int | Job:
    """How many were ruled on or, if there are too many to wait for, the job that does it."""
    require_bulk_allowed(actor, study, confirms)
    arguments: dict[str, Any] = {
        "actor_id": actor.pk,
        "study_id": study.pk,
        "selection": asdict(selection),
        "confirms": confirms,
    }
    if not eligible(study, selection, confirms)[BATCH:].exists():
        return rule_in_batches(no_progress, **arguments)
    label = _("Confirming calculated winners") if confirms else _("Accepting outcomes")
    return start_job(rule_in_batches, arguments, label=label, actor=actor, study=study)


def eligible(study: Study, selection: Selection, confirms: bool) -> QuerySet[Outcome]:
    allowed = CONFIRMABLE if confirms else ACCEPTABLE
    return selected(study, selection).filter(allowed, in_bulk(selection)).order_by()


def bulk_counts(study: Study, selection: Selection) -> dict[str, int]:
    """How many are listed, and how many of those are eligible, in one pass over them."""
    return selected(study, selection).aggregate(
        listed=Count("pk"),
        confirmable=Count("pk", filter=CONFIRMABLE & in_bulk(selection)),
        acceptable=Count("pk", filter=ACCEPTABLE & in_bulk(selection)),
    )


def rule_in_batches(
    progress: Progress, actor_id: int, study_id: int, selection: dict[str, Any], confirms: bool
) -> int:
    actor, study = User.objects.get(pk=actor_id), Study.objects.get(pk=study_id)
    seen = sorted(eligible(study, Selection(**selection), confirms).values_list("pk", "version"))
    ruled = 0
    for index, batch in enumerate(chunks(seen, BATCH)):
        progress(index * BATCH, len(seen))
        ruled += rule_on_batch(actor, study, dict(batch), confirms=confirms)
    return ruled
