"""Fitting the queue and the outcomes to a study's number of reviews and its subset."""

import random
from collections.abc import Collection, Sequence

from django.db.models import F

from reviewapp.database.bulk import update_rows
from reviewapp.method.outcomes import reliability_subset_size
from reviewapp.reviews.models import Ticket
from reviewapp.reviews.outcomes import recompute
from reviewapp.reviews.planning import claim_positions, review_tickets
from reviewapp.studies.models import Study


def planned_tickets(study: Study) -> tuple[list[int], set[int]]:
    """All tickets in the order to queue them, and a seeded choice of them for a second review."""
    tickets = review_tickets(study).filter(
        group__is_check=False, group__number__lte=study.last_group
    )
    rows = list(tickets.order_by("group__number").values_list("pk", F("taken") - F("requested")))
    in_order = [pk for pk, _taken in rows]
    if study.reviews_per_group > 1:
        return in_order, set()
    random.Random(study.pk).shuffle(rows)
    rows.sort(key=lambda row: row[1] < 2)  # second reviews that have been made are not wasted
    size = reliability_subset_size(len(rows), study.reliability_percent)
    return in_order, {pk for pk, _taken in rows[:size]}


def regular_places(study: Study, is_in_subset: bool, pinned: int) -> int:
    return max(2 if is_in_subset else study.reviews_per_group, pinned)


def replan(study: Study, ticket_ids: Sequence[int], subset: Collection[int]) -> None:
    """Part of an action. Pass a few hundred tickets at a time."""
    # Since the plan was made, a group may have become a check or been withdrawn.
    tickets = Ticket.objects.filter(
        pk__in=ticket_ids, group__is_check=False, group__outcome__isnull=False
    )
    rows = tickets.values_list(
        "pk", "group", "capacity", "pinned", "group__outcome__awaited", "group__outcome__reviews"
    )
    changed, reviewed = [], []
    for pk, group, before, pinned, awaited, reviews in sorted(
        rows, key=lambda row: ticket_ids.index(row[0])
    ):
        regular = regular_places(study, pk in subset, pinned)
        capacity = max(regular, awaited)
        lane = Ticket.Lane.FIRST if pk in subset or awaited or pinned else Ticket.Lane.MAIN
        if capacity != before or lane == Ticket.Lane.FIRST:
            changed.append((pk, capacity, capacity - regular, lane.value))
        if reviews:
            reviewed.append(group)
    # New positions, since cursors may have passed a ticket while it was full.
    positions = claim_positions(study, len(changed))
    update_rows(
        Ticket,
        ["capacity", "requested", "lane", "position"],
        [(*plan, place, pk) for (pk, *plan), place in zip(changed, positions, strict=True)],
    )
    recompute(study, reviewed)
