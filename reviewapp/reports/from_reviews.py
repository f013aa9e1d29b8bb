"""From a study's reviews to the arrays that the statistics take."""

from array import array
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import repeat

import numpy as np
from django.db.models import Q, QuerySet

from reviewapp.method.decisions import EXCLUDE, NO_DECISION
from reviewapp.method.outcomes import Status
from reviewapp.method.rubric import Rubric
from reviewapp.method.scoring import POINTS_PER_STEP, counted_scores
from reviewapp.method.stats.basic import correlation_figure
from reviewapp.method.stats.bias import position_wins
from reviewapp.method.stats.bootstrap import Array, Bootstrap
from reviewapp.method.stats.games import DRAWN, NO_OUTCOME, Games, Scores, games_from_outcomes
from reviewapp.method.stats.kappa import Weighting
from reviewapp.method.stats.panel import TIE, preference_figure
from reviewapp.method.stats.ratings import Ratings
from reviewapp.method.stats.reliability import Reliability, measure_preference, measure_reliability
from reviewapp.reports.findings import Findings
from reviewapp.reports.layout import ROWS_AT_ONCE, Layout, streamed
from reviewapp.reviews.models import Assignment
from reviewapp.reviews.queries import is_final, outcomes_of
from reviewapp.studies.codes import candidate_codes, candidate_number


@dataclass(frozen=True)
class Reviews:
    """Exclusions are left out."""

    ratings: Ratings  # as given: a criterion behind a failed gate has no score
    counted: Array  # as they count: it is a 1
    totals: Array  # by candidate: the mean of its reviews, or NaN
    decisions: Array  # rows: group, evaluator, and the winner's number from 0 and place on screen


def read_reviews(
    assignments: QuerySet[Assignment],
    revision: str,
    rubrics: Mapping[int, Rubric],
    people: list[int],
    layout: Layout,
    on_chunk: Callable[[int], None],
) -> Reviews:
    """`rubrics` holds one family of versions by id, newest last; `people` the evaluators' ids."""
    keys = list(rubrics.values())[-1].keys
    number = {code: n for n, code in enumerate(candidate_codes(int(layout.size.max())))}
    index, first = {pk: n for n, pk in enumerate(people)}, layout.first_candidate.tolist()
    is_gated = any(c.requires for rubric in rubrics.values() for c in rubric.criteria)
    candidates, reviews, decisions = array("i"), array("q"), array("i")
    given, counted, no_score = bytearray(), bytearray(), repeat(0)
    fields = [f"{revision}__{name}" for name in ("rubric_version", "decision", "winner", "scores")]
    rows = streamed(
        assignments.filter(**{f"{revision}__rubric_version__in": list(rubrics)}),
        *("group__number", "evaluator", "order", *fields),
    )
    for done, (group, person, order, version, decision, winner, scores) in enumerate(rows):
        if done % ROWS_AT_ONCE == 0:
            on_chunk(done)
        if decision == EXCLUDE:
            continue
        if decision != NO_DECISION:
            choice = (number[winner], order.index(winner)) if winner else (TIE, TIE)
            decisions.extend((group, index[person], *choice))
        reviews.extend((index[person], version, len(scores)))
        for code, ratings in scores.items():
            candidates.append(first[group] + number[code])
            given.extend(map(ratings.get, keys, no_score))
        if is_gated:
            for ratings in counted_scores(rubrics[version], scores).values():
                counted.extend(map(ratings.get, keys, no_score))

    evaluator, versions, sizes = np.array(reviews, np.int64).reshape(-1, 3).T
    candidate = np.array(candidates, np.int32)
    as_given = np.frombuffer(given, np.uint8).reshape(-1, len(keys))
    as_counted = np.frombuffer(counted, np.uint8).reshape(-1, len(keys)) if is_gated else as_given
    all_ratings = Ratings(
        criteria=list(keys),
        evaluators=[str(pk) for pk in people],
        evaluator=np.repeat(evaluator.astype(np.int32), sizes),
        candidate=candidate,
        prompt=layout.prompt[layout.group_of[candidate]],
        scores=as_given,
    )
    totals = _totals(as_counted, np.repeat(versions, sizes), rubrics, keys)
    means = _means(candidate, totals, len(layout.group_of))
    return Reviews(all_ratings, as_counted, means, np.array(decisions, np.int32).reshape(-1, 4).T)


def _totals(
    scores: Array, versions: Array, rubrics: Mapping[int, Rubric], keys: tuple[str, ...]
) -> Array:
    """`scoring.exact_totals` in floating point, as nothing here turns on a class boundary."""
    totals = np.zeros(len(scores))
    for version, rubric in rubrics.items():
        rows = versions == version
        weighted = list(zip((float(rubric.weights[k]) for k in keys), scores[rows].T, strict=True))
        used = sum(weight * (column > 0) for weight, column in weighted)
        totals[rows] = POINTS_PER_STEP * sum(weight * column for weight, column in weighted) / used
    return totals


def _means(candidate: Array, values: Array, count: int) -> Array:
    """Each candidate's mean, where 0 is no score. NaN if it has none."""
    with np.errstate(invalid="ignore"):
        return np.bincount(candidate, values, count) / np.bincount(candidate, values > 0, count)


def measure_reviews(
    findings: Findings, reviews: Reviews, layout: Layout, weighting: Weighting, bootstrap: Bootstrap
) -> None:
    """Fills in reliability and the bias checks from independent reviews."""
    ratings = reviews.ratings
    group, evaluator, winner, place = reviews.decisions
    found = measure_reliability(ratings, bootstrap, weighting)
    figure = preference_figure(group, winner, layout.size[group], layout.prompt[group])
    if preference := measure_preference(figure, bootstrap):
        paired = np.unique(evaluator[np.bincount(group)[group] > 1])
        found = found or Reliability([ratings.evaluators[n] for n in paired], weighting)
        found.preference = preference
    findings.reliability = found

    won = group[place != TIE]
    findings.positions = position_wins(place[place != TIE], layout.size[won], layout.prompt[won])
    lengths, totals = layout.per_candidate("length", media__isnull=True), reviews.totals
    texts = np.flatnonzero((lengths >= 0) & ~np.isnan(totals))
    prompts = layout.prompt[layout.group_of[texts]]
    [findings.length] = bootstrap.add(correlation_figure(lengths[texts], totals[texts], prompts))


def scores_and_games(reviews: Reviews, layout: Layout, system: Array) -> tuple[Scores, Games]:
    """`system` holds each candidate's. Groups whose outcome is an exclusion count for nothing."""
    winner, usable = np.full(len(layout.size), NO_OUTCOME), np.ones(len(layout.size), bool)
    standing = outcomes_of(layout.study).filter(is_final(layout.study) | Q(status=Status.INVALID))
    for group, status, code in streamed(standing, "number", "status", "winner"):
        if status in (Status.EXCLUDED, Status.INVALID):
            usable[group] = False
        elif status == Status.TIE:
            winner[group] = DRAWN
        elif status in (Status.CONFIRMED, Status.OVERRIDDEN):
            winner[group] = system[layout.first_candidate[group] + candidate_number(code) - 1]
    ratings, totals, count = reviews.ratings, reviews.totals, len(system)
    rated = np.flatnonzero(~np.isnan(totals) & usable[layout.group_of] & (system >= 0))
    criteria = {
        key: _means(ratings.candidate, column, count)[rated]
        for key, column in zip(ratings.criteria, reviews.counted.T, strict=True)
    }
    group = layout.group_of[rated]
    scores = Scores(system[rated], group, layout.prompt[group], totals[rated], criteria)
    return scores, games_from_outcomes(scores, winner)
