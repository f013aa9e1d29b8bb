"""The study report's last part: each group's scores, reasons, outcome and verdicts."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db.models import Exists, OuterRef

from reviewapp.method.decisions import EXCLUDE
from reviewapp.method.rubric import Rubric
from reviewapp.method.scoring import Scores, counted_scores, verdict
from reviewapp.reports.queries import in_groups
from reviewapp.reviews.models import Outcome, Ruling
from reviewapp.reviews.queries import counted_reviews, outcomes_of
from reviewapp.studies.models import Study

MOST_GROUPS = 400
MOST_ROWS = 3000  # of one evaluator's scores for one candidate


class Given(NamedTuple):
    evaluator: str
    decision: str
    winner: str
    rationale: str
    scores: Scores
    justifications: dict[str, dict[str, str]]


@dataclass
class ScoreRow:
    evaluator: str
    scores: list[int | None]
    reasons: list[tuple[str, str]]


@dataclass
class GroupDetails:
    outcome: Outcome
    decisions: list[Given] = field(default_factory=list)
    candidates: list[tuple[str, float | None, str, list[ScoreRow]]] = field(default_factory=list)
    has_reasons: bool = False


def group_details(
    study: Study, rubric: Rubric, family: int, people: dict[int, str]
) -> list[GroupDetails]:
    """As many groups as make a readable document, those that needed resolving first."""
    reviewed = outcomes_of(study).filter(reviews__gt=0, group__is_check=False)
    explained = Ruling.objects.exclude(rationale="")
    stands = reviewed.filter(pk=OuterRef("pk"), ruling__isnull=False).exclude(ruling__rationale="")
    # Starting from the rulings spares a look at every group of the study.
    resolved = Outcome.objects.filter(Exists(stands), pk__in=explained.values("group"))
    chosen: set[int] = set()
    rows = 0
    for outcomes in (resolved.order_by("number"), reviewed.order_by("attention", "number")):
        for pk, reviews, size in outcomes.values_list("pk", "reviews", "group__size")[:MOST_GROUPS]:
            if rows < MOST_ROWS and len(chosen) < MOST_GROUPS and pk not in chosen:
                chosen.add(pk)
                rows += reviews * size
    revisions = defaultdict(list)
    assignments = in_groups(counted_reviews(study), chosen).filter(
        latest__rubric_version__family=family
    )
    fields = [f"latest__{name}" for name in Given._fields[1:]]
    for group, person, *said in assignments.order_by("evaluator").values_list(
        "group", "evaluator", *fields
    ):
        revisions[group].append(Given(people[person], *said))
    outcomes = Outcome.objects.filter(pk__in=revisions).select_related("group", "ruling")
    outcomes = outcomes.only(
        *("number", "status", "winner", "margin", "confidence", "scores", "calculated_order"),
        *("group__size", "group__excerpt", "ruling"),
    )
    return [_details(each, revisions[each.pk], rubric) for each in outcomes.order_by("number")]


def _details(outcome: Outcome, revisions: list[Given], rubric: Rubric) -> GroupDetails:
    details = GroupDetails(outcome, [each for each in revisions if each.decision])
    scored = [
        (revision.evaluator, counted_scores(rubric, revision.scores), revision.justifications)
        for revision in revisions
        if revision.decision != EXCLUDE
    ]
    details.has_reasons = any(reasons for _person, _scores, reasons in scored)
    for code in outcome.group.codes:
        rows = [
            ScoreRow(
                person,
                list(map(scores[code].get, rubric.keys)),
                [(rubric.by_key[key].name, text) for key, text in reasons.get(code, {}).items()],
            )
            for person, scores, reasons in scored
            if code in scores
        ]
        if rows:
            columns = zip(*[row.scores for row in rows], strict=True)
            means = {
                key: sum(filter(None, given)) / count
                for key, given in zip(rubric.keys, columns, strict=True)
                if (count := len(given) - given.count(None))
            }
            standing = verdict(rubric, means)
            details.candidates.append((code, outcome.scores.get(code), standing, rows))
    return details
