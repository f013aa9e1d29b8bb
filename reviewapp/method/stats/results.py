"""Which system is better, and how sure that is."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations

import numpy as np

from reviewapp.method.stats.basic import mean_figure, win_rate
from reviewapp.method.stats.bootstrap import Array, Bootstrap, Progress
from reviewapp.method.stats.bradley_terry import Ranking, bradley_terry
from reviewapp.method.stats.comparison import (
    Correction,
    Difference,
    correct_family,
    paired_difference,
)
from reviewapp.method.stats.estimate import MIN_PROMPTS, Estimate
from reviewapp.method.stats.games import Games, Scores
from reviewapp.method.stats.ratings import rows_by

NOTHING = np.zeros(0, np.intp)
# Set beside the candidates' own scores, a mean over fewer groups would show whose they are.
MIN_TAGGED_GROUPS = 5


@dataclass
class SystemResult:
    name: str
    score: Estimate
    criteria: dict[str, Estimate]
    tags: dict[str, Estimate]  # mean scores, or without scores win rates
    win_rate: Estimate
    bradley_terry: Estimate
    strength: float | None
    component: int | None  # Bradley-Terry ratings compare only within one
    games: int
    elo: float | None = None


@dataclass
class Comparison:
    """`first` is the higher ranked. Without scores, the difference is in points of win rate."""

    first: str
    second: str
    total: Difference
    criteria: dict[str, Difference]
    win_rate: Estimate
    won_lost_drawn: tuple[int, int, int] = (0, 0, 0)
    intervals_overlap: bool | None = None

    @property
    def odds_ratio(self) -> float | None:
        """Wins to losses, with a draw as half of each."""
        rate = self.win_rate.value
        return None if rate is None or rate == 1 else rate / (1 - rate)

    def mirrored(self) -> "Comparison":
        won, lost, drawn = self.won_lost_drawn
        return Comparison(
            self.second,
            self.first,
            self.total.mirrored(),
            {key: difference.mirrored() for key, difference in self.criteria.items()},
            self.win_rate.taken_from(1),
            (lost, won, drawn),
            self.intervals_overlap,
        )


@dataclass
class Results:
    systems: list[SystemResult]  # best first
    comparisons: list[Comparison]
    scored: bool
    prompts: int
    regularised: bool
    resampled: str | None
    correction: Correction = "none"
    criterion_correction: Correction = "none"
    tags: list[str] = field(default_factory=list)

    def headline(self, system: SystemResult) -> Estimate:
        return system.score if self.scored else system.bradley_terry

    def between(self, first: str, second: str) -> Comparison | None:
        """From the first one's side. None if they share no group."""
        if found := self._by_names.get((second, first)):
            return found.mirrored()
        return self._by_names.get((first, second))

    @cached_property
    def _by_names(self) -> dict[tuple[str, str], Comparison]:
        return {(each.first, each.second): each for each in self.comparisons}

    @property
    def leader(self) -> str:
        """The highest ranked system that no other has been shown to beat."""
        beaten = {c.second for c in self.comparisons if c.total.verdict == "better"}
        beaten |= {c.first for c in self.comparisons if c.total.verdict == "worse"}
        return next((s.name for s in self.systems if s.name not in beaten), self.systems[0].name)


def measure_results(
    names: list[str],
    scores: Scores | None,
    games: Games,
    tags: Mapping[str, Array],
    bootstrap: Bootstrap,
    progress: Progress | None = None,
) -> Results | None:
    """`tags` holds each tag's groups. Runs `bootstrap`. None when nothing has been judged."""
    if scores is not None and not len(scores.total):
        scores = None
    prompts = len(np.unique(np.concatenate([games.prompt, scores.prompt if scores else NOTHING])))
    if not prompts:
        return None
    # Votes can be resampled for these prompts only; games made from scores cannot.
    is_descriptive = scores and len(np.unique(games.prompt)) < MIN_PROMPTS
    ranking = bradley_terry(
        *(games.left, games.right, games.share, len(names), games.prompt),
        progress=progress,
        bootstrap=Bootstrap(0) if is_descriptive else bootstrap,
    )
    sides = games.both_sides()
    played, scored = rows_by(sides.left), rows_by(scores.system) if scores else {}
    own_scores = [scores and scores.take(scored.get(i, NOTHING)) for i in range(len(names))]
    systems = [
        _system(
            name, i, own_scores[i], sides.take(played.get(i, NOTHING)), tags, ranking, bootstrap
        )
        for i, name in enumerate(names)
    ]
    order = sorted(range(len(names)), key=lambda i: _rank_key(systems[i], bool(scores)))
    met = rows_by(sides.left * len(names) + sides.right)
    comparisons = []
    for a, b in combinations(order, 2):
        between = sides.take(met.get(a * len(names) + b, NOTHING))
        total, criteria = _differences(own_scores[a], own_scores[b], between, bootstrap)
        if total.estimate.prompts:
            rate = win_rate(between.share, between.prompt)
            won, lost = int((between.share > 0.5).sum()), int((between.share < 0.5).sum())
            record = (won, lost, len(between.share) - won - lost)
            comparisons.append(Comparison(names[a], names[b], total, criteria, rate, record))
    ranked = [systems[i] for i in order]
    results = Results(
        ranked, comparisons, bool(scores), prompts, ranking.regularised, ranking.resampled
    )
    results.tags = [tag for tag in tags if any(system.tags[tag].prompts for system in systems)]
    for system in systems:
        system.tags = {tag: system.tags[tag] for tag in results.tags}
    del sides, played, met, own_scores  # resampling needs the memory
    bootstrap.run()
    _judge(results)
    return results


def _system(
    name: str,
    index: int,
    scores: Scores | None,
    games: Games,
    tags: Mapping[str, Array],
    ranking: Ranking,
    bootstrap: Bootstrap,
) -> SystemResult:
    def mean(values: Array, prompts: Array) -> Estimate:
        known = ~np.isnan(values)
        return bootstrap.add(mean_figure(values[known], prompts[known]))[0]

    def tagged(groups: Array) -> Estimate:
        judged = (scores or games).group
        rows = np.isin(judged, groups)
        if len(np.unique(judged[rows])) < MIN_TAGGED_GROUPS:
            return Estimate()
        if scores:
            return mean(scores.total[rows], scores.prompt[rows])
        return win_rate(games.share[rows], games.prompt[rows])

    return SystemResult(
        name=name,
        score=mean(scores.total, scores.prompt) if scores else Estimate(),
        criteria={k: mean(v, scores.prompt) for k, v in scores.criteria.items()} if scores else {},
        tags={tag: tagged(groups) for tag, groups in tags.items()},
        win_rate=win_rate(games.share, games.prompt),
        bradley_terry=ranking.ratings[index],
        strength=ranking.strengths[index],
        component=next((n for n, part in enumerate(ranking.components) if index in part), None),
        games=len(games.share),
    )


def _rank_key(system: SystemResult, scored: bool) -> tuple[bool, int, float, str]:
    value = (system.score if scored else system.bradley_terry).value
    return value is None, 0 if scored else system.component or 0, -(value or 0), system.name


def _differences(
    ours: Scores | None, theirs: Scores | None, between: Games, bootstrap: Bootstrap
) -> tuple[Difference, dict[str, Difference]]:
    if not ours or not theirs:
        won = 100 * between.share
        total = paired_difference(won, 100 - won, between.prompt, bootstrap)
        total.cohens_d = None  # one side's wins are the other's losses: nothing to pool
        return total, {}
    _, here, there = np.intersect1d(ours.group, theirs.group, return_indices=True)

    def difference(first: Array, second: Array) -> Difference:
        first, second = first[here], second[there]
        both = ~np.isnan(first + second)
        return paired_difference(first[both], second[both], ours.prompt[here][both], bootstrap)

    by_criterion = {k: difference(v, theirs.criteria[k]) for k, v in ours.criteria.items()}
    return difference(ours.total, theirs.total), by_criterion


def _judge(results: Results) -> None:
    comparisons = results.comparisons
    results.correction = correct_family([each.total for each in comparisons])
    by_criterion = [d for each in comparisons for d in each.criteria.values() if d.estimate.prompts]
    results.criterion_correction = correct_family(by_criterion)
    own = {system.name: results.headline(system) for system in results.systems}
    for each in comparisons:
        each.intervals_overlap = own[each.first].overlaps(own[each.second])
