"""Gating a release: a new system against a baseline, on a judge's word alone."""

import math
from collections import defaultdict
from dataclasses import asdict
from typing import Any

from django.utils.translation import gettext as _

from reviewapp.accounts.models import User
from reviewapp.accounts.queries import require_admin
from reviewapp.audit.actions import record
from reviewapp.database.transactions import writing
from reviewapp.errors import Refused
from reviewapp.identity.queries import system_names, systems_by_group
from reviewapp.identity.unblinding import unblind
from reviewapp.jobs.actions import start_job
from reviewapp.jobs.models import Job
from reviewapp.jobs.queries import function_path, jobs_of
from reviewapp.judges.cases import all_subjects
from reviewapp.judges.models import Judge, Run, Subject
from reviewapp.judges.queries import exact_total
from reviewapp.lab.models import Calibration
from reviewapp.lab.plans import plan_run
from reviewapp.lab.runs import begin
from reviewapp.lab.standing import Trust, judge_trust, run_trust
from reviewapp.lab.tasks import UNSETTLED, carry_out
from reviewapp.lab.trust import GATING_GROUPS, gate_outcome, too_unsettled
from reviewapp.method.stats.estimate import Estimate
from reviewapp.progress import Progress
from reviewapp.reviews.models import Assignment
from reviewapp.studies.access import require_lead
from reviewapp.studies.codes import candidate_code
from reviewapp.studies.models import Study

CANNOT_GATE = 3
# A vote as points out of 100, for the pair's first candidate.
VOTE_POINTS = {"left": 100, "tie": 50, "right": 0}


def gate(
    actor: User,
    study: Study,
    judge: Judge,
    systems: tuple[str, str],
    tolerance: float,
    progress: Progress,
    *,
    max_calls: int | None = None,
) -> dict[str, Any]:
    """Judges, unblinds and compares. The study stays blinded if the judge cannot gate it."""
    require_admin(actor)
    places = _places(study, systems, tolerance)
    people = Assignment.objects.filter(study=study).exclude(purpose=Assignment.Purpose.IMPORTED)
    if study.state == Study.State.OPEN and people.exists():
        raise Refused(_("People are reviewing this study, and a gate unblinds it. Gate a copy."))
    if cause := _unfit(judge_trust(judge, study)):
        return {"code": CANNOT_GATE, "message": f"{cause} {_rubric_hint(judge, study)}".strip()}
    run = begin(actor, plan_run(study, judge, Run.Purpose.STUDY), max_calls)
    try:
        carry_out(progress, run.pk)
    except Refused as refusal:
        return {"code": CANNOT_GATE, "message": refusal.message}
    run.refresh_from_db()
    if cause := _unusable(run, systems):
        return {"code": CANNOT_GATE, "message": cause}
    if not study.is_unblinded:
        unblind(actor, study, reason=f"Release gate, on judge run {run.pk}.")
    arguments = _arguments(actor, run, places, tolerance)
    result = compare_systems(progress, **arguments)
    with writing():
        # Kept as the job that a page would have started, so that the pages show this result too.
        Job.objects.create(
            function=function_path(compare_systems),
            arguments=arguments,
            label=_("Comparing systems"),
            actor_id=actor.pk,
            study_id=study.pk,
            state=Job.State.DONE,
            result=result,
        )
    return result


def latest_gate(study: Study) -> Job | None:
    if not study.is_unblinded:
        return None
    return jobs_of(compare_systems, study).filter(state=Job.State.DONE).first()


def start_comparison(actor: User, run: Run, systems: tuple[str, str], tolerance: float) -> Job:
    """The gate's last step, for a study that has been unblinded in the usual way."""
    require_lead(actor, run.study)
    if not run.study.is_unblinded:
        raise Refused(_("An admin must unblind the study first."), field="study")
    if run.purpose != Run.Purpose.STUDY:
        raise Refused(_("A gate needs a run of the whole study."), field="run")
    arguments = _arguments(actor, run, _places(run.study, systems, tolerance), tolerance)
    return start_job(
        compare_systems, arguments, label=_("Comparing systems"), actor=actor, study=run.study
    )


def _arguments(actor: User, run: Run, places: list[int], tolerance: float) -> dict[str, Any]:
    return {"run_id": run.pk, "places": places, "tolerance": tolerance, "actor_id": actor.pk}


def _places(study: Study, systems: tuple[str, str], tolerance: float) -> list[int]:
    """Where the two stand among the study's names, since a job's row may hold no name."""
    names = system_names(study)
    for field, name in zip(("system", "baseline"), systems, strict=True):
        if name not in names:
            raise Refused(_("The study has no system named %r.") % name, field=field)
    if systems[0] == systems[1]:
        raise Refused(_("Choose two different systems."), field="baseline")
    if not (math.isfinite(tolerance) and 0 <= tolerance <= 100):
        raise Refused(_("The tolerance is from 0 to 100 points."), field="tolerance")
    return [names.index(name) for name in systems]


def _unfit(trust: Trust) -> str:
    if trust.status == "gating":
        return ""
    return f"{_('The judge is %s, not fit to gate.') % trust.status} {trust.note}".strip()


def _rubric_hint(judge: Judge, study: Study) -> str:
    """The commonest slip: the release's study was made without the calibration's rubric."""
    passed = Calibration.objects.filter(run__version__judge=judge, status="gating", ending="")
    latest = passed.order_by("pk").last()
    if latest is None or study.is_pairwise or latest.run.study.is_pairwise:
        return ""
    if latest.run.rubric_version.digest == study.current_version.digest:
        return ""
    hint = _("It passed in '%s' under another rubric: download that one for create_study --rubric.")
    return hint % latest.run.study.slug


def _unusable(run: Run, compared: tuple[str, str]) -> str:
    """The two systems are also counted alone, as other systems would dilute their failures."""
    systems = systems_by_group(run.study)
    sure = set(run.verdicts.exclude(UNSETTLED).values_list("group", "first", "second"))
    everything = set(all_subjects(run.study, run.version))
    theirs = {subject for subject in everything if set(_makers(systems, subject)) <= set(compared)}
    for subjects in (everything, theirs or everything):
        if too_unsettled(unsettled := len(subjects - sure), len(subjects)):
            message = _("%(some)s of %(all)s verdicts failed or went to a person: over 5%%.")
            return message % {"some": unsettled, "all": len(subjects)}
    return _unfit(run_trust(run))


def _makers(systems: dict[int, dict[str, str]], subject: Subject) -> list[str]:
    return [systems.get(subject[0], {}).get(candidate_code(n), "") for n in subject[1:] if n]


def compare_systems(
    progress: Progress, run_id: int, places: list[int], tolerance: float, actor_id: int
) -> dict[str, Any]:
    from reviewapp.method.stats.comparison import compare  # NumPy is slow to import

    run = Run.objects.get(pk=run_id)
    names = system_names(run.study)
    compared = names[places[0]], names[places[1]]
    rows = _paired_points(run, *compared)
    gap = compare(*zip(*rows, strict=True)).estimate if rows else Estimate()
    code = gate_outcome(gap.low, gap.high, gap.prompts, tolerance)
    message = [
        _("Pass: a loss of more than %(points)g points is ruled out."),
        _("Fail: the loss is more than %(points)g points."),
        _("Inconclusive: a loss of more than %(points)g points is neither shown nor ruled out."),
    ][code] % {"points": tolerance}
    if code == 2 and gap.prompts < GATING_GROUPS:
        message += " " + _("A pass needs %s shared prompts.") % GATING_GROUPS
    if cause := _unusable(run, compared):
        code, message = CANNOT_GATE, cause
    with writing():
        actor = User.objects.get(pk=actor_id)
        record(actor, "judge.gate", run.study, run=run.pk, code=code, tolerance=str(tolerance))
    return {"code": code, "message": message, "difference": asdict(gap)}


def _paired_points(run: Run, system: str, baseline: str) -> list[tuple[float, float, int]]:
    """The two systems' points and the prompt, for each group where both have a sure verdict."""
    systems, rubric = systems_by_group(run.study), run.rubric_version.rubric
    calibration = run_trust(run).calibration
    criteria = calibration.result["criteria"] if calibration else []
    untested = {criterion["key"] for criterion in criteria if not criterion["counts"]}
    points: dict[tuple[int, int], dict[str, float]] = defaultdict(dict)
    sure = run.verdicts.exclude(UNSETTLED)
    for group, prompt, first, second, scores, winner in sure.values_list(
        "group", "group__prompt_number", "first", "second", "scores", "winner"
    ).iterator():
        makers = _makers(systems, (group, first, second))
        if not set(makers) <= {system, baseline}:
            continue
        if winner:
            given = [VOTE_POINTS[winner], 100 - VOTE_POINTS[winner]]
            points[group, prompt] |= dict(zip(makers, given, strict=True))
        else:
            tested = {key: score for key, score in scores.items() if key not in untested}
            points[group, prompt][makers[0]] = float(exact_total(rubric, tested))
    return [
        (each[system], each[baseline], prompt)
        for (_group, prompt), each in points.items()
        if len(each) == 2
    ]
