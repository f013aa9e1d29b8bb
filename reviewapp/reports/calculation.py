"""Working out all of a study's figures from one snapshot."""

from collections import Counter, defaultdict
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np
from django.db.models import Count, F, Q, QuerySet
from django.utils.translation import gettext as _

from reviewapp.accounts.models import User
from reviewapp.audit.queries import chain_head
from reviewapp.identity.queries import identities_in, people_who_saw_identities
from reviewapp.method.decisions import EXCLUDE
from reviewapp.method.stats.bootstrap import Array, Bootstrap
from reviewapp.method.stats.games import Games, Scores
from reviewapp.method.stats.kappa import Weighting
from reviewapp.method.stats.results import measure_results
from reviewapp.progress import Progress
from reviewapp.reports.findings import Findings
from reviewapp.reports.from_reviews import Reviews, measure_reviews, read_reviews, scores_and_games
from reviewapp.reports.from_votes import between_systems, elo_by_system, measure_votes, read_votes
from reviewapp.reports.layout import Layout, streamed
from reviewapp.reports.stages import stage
from reviewapp.reports.stored_ratings import pack_ratings
from reviewapp.reviews.lead_queue import status_counts
from reviewapp.reviews.models import Assignment, Ruling
from reviewapp.reviews.queries import counted_reviews, independent_reviews
from reviewapp.reviews.unimporting import imports_undone
from reviewapp.rubrics.models import RubricVersion
from reviewapp.studies.models import Study
from reviewapp.studies.queries import groups_of
from reviewapp.votes.models import PairRuling
from reviewapp.votes.queries import counted_votes, pairs_by_status, position_consistency

IMPORTED = Assignment.Purpose.IMPORTED


class Calculation:
    """Run it inside `snapshot()`. It reads identities only once the study is unblinded."""

    def __init__(self, study: Study, weighting: Weighting, progress: Progress) -> None:
        self.study, self.weighting, self.progress = study, weighting, progress
        self.layout = Layout(study)
        self.findings = Findings()
        self.stored_ratings = b""
        self.bootstrap = Bootstrap(progress=stage(progress, 50, 100, _("Resampling prompts")))
        members = User.objects.filter(memberships__study=study)
        # In a large study a job marks their reviews one by one, and may not have finished.
        self.aside = list(study.members.filter(is_set_aside=True).values_list("user", flat=True))
        self.counted = counted_reviews(study).exclude(evaluator__in=self.aside)
        self.independent = independent_reviews(study).exclude(evaluator__in=self.aside)
        self.people = [pk for _name, pk in sorted(members.values_list("username", "pk"))]

    def run(self, family: int) -> None:
        if self.study.is_pairwise:
            self._from_votes()
        else:
            self._from_reviews(family)
        by_status = pairs_by_status if self.study.is_pairwise else status_counts
        self.findings.outcomes = sorted(by_status(self.study).items())
        self.bootstrap.run()

    def _from_votes(self) -> None:
        self.progress(0, 100, _("Reading the votes"))
        counted = counted_votes(self.study).exclude(assignment__evaluator__in=self.aside)
        votes, basis = read_votes(counted, self.layout), self.findings.basis
        measure_votes(self.findings, votes.independent(), self.layout, self.bootstrap)
        basis.independent_evaluators = len(np.unique(votes.voter[votes.is_independent]))
        basis.judgements = len(votes.voter)
        basis.imported = counted.filter(assignment__purpose=IMPORTED).count()
        basis.groups = len(np.unique(votes.games.group))
        basis.prompts = len(np.unique(votes.games.prompt))
        repeats = position_consistency(self.study).values()
        self.findings.swapped_repeats = sum(each.repeats for each in repeats)
        self.findings.same_when_swapped = sum(each.same for each in repeats)
        rulings = PairRuling.objects.filter(pair__study=self.study)
        self._describe(np.unique(votes.voter).tolist(), rulings)
        if self.study.is_unblinded:
            names, system = self._systems()
            elo = elo_by_system(votes, system, names)
            games = between_systems(votes.averaged().games, system)
            del votes  # resampling needs the memory
            self._results(names, None, games)
            for each in self.findings.results.systems if self.findings.results else []:
                each.elo = elo.get(each.name)

    def _from_reviews(self, family: int) -> None:
        self._choose_rubrics(family)
        judged = self.counted.filter(latest__rubric_version__in=list(self.rubrics))
        evaluators = judged.values_list("evaluator", flat=True).distinct()
        self._describe(list(evaluators), Ruling.objects.filter(group__study=self.study))
        is_scored = ~Q(latest__decision=EXCLUDE)
        counts = judged.aggregate(
            groups=Count("group", distinct=True, filter=is_scored),
            prompts=Count("group__prompt_number", distinct=True, filter=is_scored),
            imported=Count("pk", filter=Q(purpose=IMPORTED)),
        )
        self.findings.basis = replace(self.findings.basis, **counts)
        reviews = self._read(self.independent, "last_independent", 0, 25)
        self._measure_reliability(reviews)
        if self.study.is_unblinded:
            if self._any_revised_later():
                reviews = self._read(self.counted, "latest", 25, 35)
            names, system = self._systems()
            scores, games = scores_and_games(reviews, self.layout, system)
            del reviews  # resampling needs the memory
            self._results(names, scores, games)

    def _any_revised_later(self) -> bool:
        """Whether results rest on other revisions than reliability does. Often they do not."""
        counted, independent = self.counted, self.independent
        same = counted.filter(latest=F("last_independent")).count()
        return not same == counted.count() == independent.count()

    def _choose_rubrics(self, family: int) -> None:
        """Only comparable versions are pooled: those asked for, or the newest with reviews."""
        versions = RubricVersion.objects.filter(study_id=self.study.pk).order_by("number")
        family_of = {version.pk: version.family for version in versions}
        reviews: Counter[int] = Counter()
        by_version = self.counted.values_list("latest__rubric_version")
        for version, total in by_version.annotate(Count("pk")):
            reviews[family_of[version]] += total
        basis = self.findings.basis
        basis.family = family or max(reviews, default=self.study.current_version.family)
        basis.judgements = reviews.pop(basis.family, 0)
        basis.other_families = dict(sorted(reviews.items()))
        pooled = [version for version in versions if version.family == basis.family]
        self.rubrics = {version.pk: version.rubric for version in pooled}
        basis.rubric_number = pooled[-1].number
        self.findings.names = {c.key: c.name for c in pooled[-1].rubric.criteria}

    def _measure_reliability(self, reviews: Reviews) -> None:
        measure_reviews(self.findings, reviews, self.layout, self.weighting, self.bootstrap)
        self.findings.basis.independent_evaluators = len(np.unique(reviews.ratings.evaluator))
        self.stored_ratings = pack_ratings(reviews.ratings, self.layout.size)

    def _read(self, reviews: QuerySet[Assignment], revision: str, start: int, end: int) -> Reviews:
        report = stage(self.progress, start, end, _("Reading the reviews"))
        expected = max(self.findings.basis.judgements, 1)
        return read_reviews(
            *(reviews, revision, self.rubrics, self.people, self.layout),
            on_chunk=lambda done: report(min(done / expected, 1)),
        )

    def _systems(self) -> tuple[list[str], Array]:
        """Their names, and each candidate's as an index into those."""
        index: dict[str, int] = defaultdict(count().__next__)
        system = np.full(len(self.layout.group_of), -1, np.int32)
        starts = self.layout.first_candidate.tolist()
        first_by_id = {pk: starts[n] for pk, n in streamed(groups_of(self.study), "pk", "number")}
        for group_id, pairs in streamed(identities_in(self.study), "group_id", "candidates"):
            if (first := first_by_id.get(group_id)) is not None:
                system[first : first + len(pairs)] = [index[name] for _uid, name in pairs]
        names = sorted(index)  # so that the order of the rows changes no interval
        return names, np.array([*map(names.index, index), -1], np.int32)[system]

    def _results(self, names: list[str], scores: Scores | None, games: Games) -> None:
        tags, ranking = self.layout.tags(), stage(self.progress, 35, 50, _("Ranking the systems"))
        self.findings.results = measure_results(names, scores, games, tags, self.bootstrap, ranking)

    def _describe(self, evaluators: list[int], rulings: QuerySet[Any]) -> None:
        basis, study = self.findings.basis, self.study
        leads = rulings.values_list("lead", flat=True).distinct()
        basis.evaluators = len(evaluators)
        basis.simulated = User.objects.filter(pk__in=evaluators, is_simulated=True).count()
        basis.set_aside = len(self.aside)
        basis.imports_undone = imports_undone(study)
        if any(person for _entry, person in study.pending_changes):
            note = _("Setting work aside, or restoring it, has not reached every group yet.")
            self.findings.notes.append(note)
        basis.saw_sources = len(people_who_saw_identities(study) & {*evaluators, *leads})
        basis.audit_head = chain_head().hash
