"""A lead's queue of groups: which are in it, in what order, and which comes next."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

from django.db.models import Count, F, Q, QuerySet
from django.db.models.functions import Coalesce

from reviewapp.method.outcomes import Status
from reviewapp.reviews.models import Outcome
from reviewapp.reviews.queries import outcomes_of
from reviewapp.studies.codes import group_number
from reviewapp.studies.models import Study
from reviewapp.studies.queries import groups_of

Attention = Outcome.Attention
View = Literal[
    "attention",
    "disputed",
    "overridden",
    "excluded",
    "tied",
    "close",
    "undecided",
    "routine",
    "ruled",
    "asked",
    "waiting",
    "all",
]
Sort = Literal["priority", "group", "margin"]

ATTENTION_OF_VIEW = {
    "disputed": Attention.DISPUTE,
    "overridden": Attention.OVERRIDE,
    "excluded": Attention.EXCLUSION,
    "tied": Attention.TIE,
    "close": Attention.LOW_CONFIDENCE,
    "undecided": Attention.UNDECIDED,
    "routine": Attention.ROUTINE,
    "ruled": Attention.RULED,
    "asked": Attention.REOPENED,
    "waiting": Attention.NOT_READY,
}
NO_MARGIN = 1000.0  # sorts last
SORT_KEYS: dict[str, F | Coalesce] = {
    "priority": F("attention"),
    "group": F("number"),
    "margin": Coalesce("margin", NO_MARGIN),
}


@dataclass(frozen=True)
class Selection:
    view: View = "attention"
    sort: Sort = "priority"
    confidence: str = ""
    search: str = ""  # groups' codes, or words from the start of a prompt


def attention_levels(study: Study, view: str) -> list[int]:
    if view in ATTENTION_OF_VIEW:
        return [ATTENTION_OF_VIEW[view]]
    last_open = Attention.ROUTINE if study.requires_acceptance else Attention.UNDECIDED
    return [level for level in Attention.values if view == "all" or level <= last_open]


def attention_counts(study: Study) -> Counter[int]:
    return Counter(dict(outcomes_of(study).values_list("attention").annotate(count=Count("*"))))


def status_counts(study: Study) -> Counter[str]:
    return Counter(dict(outcomes_of(study).values_list("status").annotate(count=Count("*"))))


def selected(study: Study, selection: Selection) -> QuerySet[Outcome]:
    outcomes = outcomes_of(study)
    if selection.view != "all":
        outcomes = outcomes.filter(attention__in=attention_levels(study, selection.view))
    if selection.confidence:
        outcomes = outcomes.filter(confidence=selection.confidence)
    if words := selection.search.replace(",", " ").upper().split():
        numbers = [group_number(word) for word in words]
        if all(numbers):
            outcomes = outcomes.filter(number__in=numbers)
        else:
            found = groups_of(study).filter(excerpt__icontains=selection.search.strip())
            outcomes = outcomes.filter(pk__in=found.values("pk"))
    return outcomes.alias(key=SORT_KEYS[selection.sort]).order_by("key", "number")


def in_bulk(selection: Selection) -> Q:
    """Disputes are settled in bulk only by a lead who has asked for the disputes."""
    return Q() if selection.view == "disputed" else ~Q(status=Status.DISPUTED)


def neighbour(study: Study, selection: Selection, outcome: Outcome, step: int) -> Outcome | None:
    """The group after (1) or before (-1) this one's place, whether or not it is still listed."""
    margin = NO_MARGIN if outcome.margin is None else outcome.margin
    key = {"priority": outcome.attention, "group": outcome.number, "margin": margin}[selection.sort]
    outcomes = selected(study, selection).exclude(pk=outcome.pk).only("number")
    beyond, outcomes = ("gt", outcomes) if step > 0 else ("lt", outcomes.reverse())
    level = outcomes.filter(**{"key": key, f"number__{beyond}": outcome.number})
    return level.first() or outcomes.filter(**{f"key__{beyond}": key}).first()
