"""Ranking the candidates of one group from its votes. It needs no identity."""

from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db.models import Max, Q, Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from reviewapp.accounts.models import User
from reviewapp.jobs.actions import start_job
from reviewapp.jobs.models import ACTIVE, Job
from reviewapp.jobs.queries import jobs_of
from reviewapp.method.elo import elo_ratings
from reviewapp.method.stats.estimate import MIN_PROMPTS
from reviewapp.method.tournament import Game
from reviewapp.method.votes import LEFT_SHARE, averaged, first_share
from reviewapp.progress import Progress, no_progress
from reviewapp.studies.codes import candidate_code
from reviewapp.studies.models import Group
from reviewapp.votes.models import Vote
from reviewapp.votes.queries import COUNTS

FRESH_FOR = timedelta(seconds=30)

Ranking = dict[str, Any]  # as JSON, since a job stores it


def rank_games(
    codes: Sequence[str],
    games: Sequence[Game],
    resamples: int = 0,
    progress: Progress = no_progress,
) -> Ranking:
    """Rows are best first within each `set` of candidates that votes connect."""
    from reviewapp.method.stats.bradley_terry import bradley_terry  # NumPy is slow to import

    index = {code: place for place, code in enumerate(codes)}
    fit = bradley_terry(
        [index[game[0]] for game in games],
        [index[game[1]] for game in games],
        [game[2] for game in games],
        len(codes),
        resamples=resamples,
        progress=lambda share: progress(round(100 * share), 100),
    )
    results = Counter((left, share > 0.5, share < 0.5) for left, _right, share in games)
    results.update((right, share < 0.5, share > 0.5) for _left, right, share in games)
    rows = [
        {
            "code": code,
            "set": number,
            "bradley_terry": fit.ratings[entry].as_json(),
            "wins": results[code, True, False],
            "draws": results[code, False, False],
            "losses": results[code, False, True],
        }
        for number, members in enumerate(fit.components, 1)
        for entry in members
        for code in [codes[entry]]
    ]
    ranked = {row["code"] for row in rows}
    return {
        "candidates": rows,
        "unranked": [code for code in codes if code not in ranked],
        "sets": len(fit.components),
        "regularised": bool(fit.regularised),
        "votes": len(games),
    }


def rank_group(group: Group, resamples: int = 0, progress: Progress = no_progress) -> Ranking:
    """Bradley-Terry counts a voter once per pair. Elo takes every vote, in the order cast."""
    votes = Vote.objects.filter(COUNTS, pair__group=group).order_by("pk")
    cast = list(votes.values_list("assignment__evaluator", "left", "right", "winner"))
    shares = averaged(
        ((voter, min(left, right), max(left, right)), first_share(left, right, winner))
        for voter, left, right, winner in cast
    )
    games = [(candidate_code(a), candidate_code(b), s) for (_voter, a, b), s in shares.items()]
    ranking = rank_games(group.codes, games, resamples, progress)
    elo = elo_ratings(
        (candidate_code(left), candidate_code(right), LEFT_SHARE[winner])
        for _voter, left, right, winner in cast
    )
    for row in ranking["candidates"]:
        row["elo"] = elo[row["code"]]
    return ranking


def current_ranking(actor: User, group: Group) -> tuple[Ranking, Job | None]:
    """With intervals once a job has resampled these votes, and until then with that job."""
    arguments = {"group_id": group.pk, "version": _version(group)}
    job = _job_for(group, arguments)
    if job and job.result:
        return job.result, None
    ranking = rank_group(group)
    played = (row["wins"] + row["draws"] + row["losses"] for row in ranking["candidates"])
    if job is None and max(played, default=0) >= MIN_PROMPTS:
        label = _("Working out the intervals")
        job = start_job(resample_group, arguments, label=label, actor=actor, study=group.study)
    return ranking, job


def resample_group(progress: Progress, group_id: int, version: str) -> Ranking:
    """`version` only names the result. If more votes have come, it is the fresher for them."""
    from reviewapp.method.stats.bootstrap import RESAMPLES

    return rank_group(Group.objects.get(pk=group_id), RESAMPLES, progress)


def _version(group: Group) -> str:
    """Undoing an import removes pairs, after which their versions can add up to the same again."""
    return "{changes}.{last}".format(
        **group.pairs.aggregate(changes=Sum("version"), last=Max("pk"))
    )


def _job_for(group: Group, arguments: dict[str, Any]) -> Job | None:
    """A recent one will do, or a page that reloads with each job would never rest during voting."""
    is_exact = Q(arguments=arguments, state__in=[Job.State.DONE, *ACTIVE])
    is_recent = Q(seen_at__gt=timezone.now() - FRESH_FOR)
    jobs = jobs_of(resample_group, group.study).filter(is_exact | is_recent)
    return next((job for job in jobs if job.arguments["group_id"] == group.pk), None)
