"""The one transaction in which staged groups become part of their study."""

from collections.abc import Collection, Container
from typing import Any

from reviewapp.accounts.models import User
from reviewapp.audit.actions import record
from reviewapp.database.bulk import insert_rows, update_rows
from reviewapp.database.committing import cache_of
from reviewapp.identity.models import GroupIdentity, Import
from reviewapp.identity.seals import ACTIONS
from reviewapp.identity.staging import Staging
from reviewapp.identity.stored import seen_among
from reviewapp.reviews.models import Assignment, Outcome, Ticket
from reviewapp.reviews.planning import publish_groups, review_tickets
from reviewapp.reviews.queries import outcomes_of
from reviewapp.studies.access import require_blinded, require_lead
from reviewapp.studies.models import Group, Study
from reviewapp.studies.queries import groups_of
from reviewapp.votes.dealing import restart_dealing
from reviewapp.votes.models import Pair

# Added to a withdrawn group's number. It is then unpublished, and the next sweep deletes it.
WITHDRAWN = 1_000_000_000
INDEX_BYTES = 48_000_000  # that publishing 100,000 groups may rewrite


def publish(
    actor: User, staging: Staging, *, dropped: Collection[int] = (), **audited: Any
) -> None:
    """`dropped` are the study's last groups, which an undo takes away."""
    study, batch, summary = staging.study, staging.claim.batch, staging.plan.summary
    with cache_of(INDEX_BYTES), staging.claim.transaction():
        require_lead(actor, study)
        require_blinded(study)
        first_group = study.last_group + 1
        seen_meanwhile = (
            set() if batch.kind == Import.Kind.UNDO else seen_among(study, staging.replacements)
        )
        heirs = {old: new for old, new in staging.heirs.items() if old not in seen_meanwhile}
        _hand_over(study, heirs)
        freed = _withdraw(study, {*staging.replacements, *dropped} - seen_meanwhile)
        update_rows(Group, ["number"], ((freed[old], new) for old, new in heirs.items()))
        publish_groups(study, staging.last_staged)
        last_group = _renumber(staging, freed, heirs, staging.last_new - len(dropped))
        study.last_group = last_group
        Study.objects.filter(pk=study.pk).update(last_group=last_group)
        if freed:
            restart_dealing(study)

        summary.reshuffled -= len(seen_meanwhile)
        summary.copied += len(seen_meanwhile)
        batch.state, batch.summary = Import.State.DONE, summary.as_json()
        batch.first_group, batch.last_group = first_group, last_group
        batch.systems = list(summary.systems)
        batch.save()
        record(
            actor,
            ACTIONS[Import.Kind(batch.kind)],
            study,
            batch=batch.pk,
            map_hash=str(staging.map_hash),
            groups=summary.groups,
            candidates=summary.candidates,
            **audited,
        )


def _hand_over(study: Study, heirs: dict[int, int]) -> None:
    """A group keeps its place in the queue. Adding rows is quicker than moving the old ones."""
    if not heirs:
        return
    for rows, kept in (
        (outcomes_of(study), ("number", "attention", "awaited", "version")),
        (review_tickets(study), ("lane", "position", "capacity", "requested", "pinned")),
    ):
        copies = [
            (heirs[old], study.pk, *values)
            for old, *values in rows.values_list("group", *kept)
            if old in heirs
        ]
        insert_rows(rows.model, ("group_id", "study_id", *kept), sorted(copies))


def _renumber(
    staging: Staging, freed: dict[int, int], heirs: Container[int], last_group: int
) -> int:
    """A replacement takes its group's number. If that group was seen meanwhile and so stays, the
    replacement becomes a copy, under the next number. Returns the study's new last number."""
    staged = {old: new for old, new in staging.replacements.items() if old not in heirs}
    moves = [(freed[earlier], pk) for earlier, (pk, _number) in staged.items() if earlier in freed]
    copies = sorted(
        (number, pk) for earlier, (pk, number) in staged.items() if earlier not in freed
    )
    moves += [(number, pk) for number, (_staged, pk) in enumerate(copies, start=last_group + 1)]
    update_rows(Group, ["number"], moves)
    update_rows(Outcome, ["number"], moves)
    return last_group + len(copies)


def _withdraw(study: Study, group_ids: set[int]) -> dict[int, int]:
    """Takes groups out of the study and its queue, and returns the numbers that they had."""
    if not group_ids:
        return {}
    present = groups_of(study).values_list("pk", "number")
    numbers = {pk: number for pk, number in present if pk in group_ids}
    update_rows(Group, ["number"], ((number + WITHDRAWN, pk) for pk, number in numbers.items()))
    withdrawn = Group.objects.filter(study=study, number__gt=WITHDRAWN).values("pk")
    Ticket.objects.filter(group__in=withdrawn).update(capacity=0)
    for model in (Assignment, Pair, Outcome):
        model.objects.filter(group__in=withdrawn).delete()
    GroupIdentity.objects.filter(group_id__in=withdrawn).update(is_current=False)
    return numbers
