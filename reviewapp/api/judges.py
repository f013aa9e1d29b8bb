from dataclasses import asdict
from typing import Annotated, Any, Literal

from django.forms import model_to_dict
from django.utils.translation import gettext as _
from ninja import Query, Router, Status

from reviewapp.api import judge_schemas as schemas
from reviewapp.api.access import ApiRequest, revealed_study
from reviewapp.api.shapes import LISTED
from reviewapp.errors import NotFound
from reviewapp.jobs.actions import cancel_job
from reviewapp.jobs.models import Job
from reviewapp.jobs.queries import jobs_of
from reviewapp.judges import actions
from reviewapp.judges.models import Judge, Run
from reviewapp.judges.queries import (
    judge_named,
    require_a_lead,
    run_numbered,
    runs_of,
    verdicts_of,
)
from reviewapp.lab.domains import mark_new_domain
from reviewapp.lab.gate import compare_systems, start_comparison
from reviewapp.lab.plans import Plan
from reviewapp.lab.runs import plan_panel
from reviewapp.lab.standing import has_calibration_figures, standings
from reviewapp.lab.tasks import start_runs
from reviewapp.studies.access import lead_of
from reviewapp.studies.models import Study

router = Router(tags=["judges"])

PAGE = 1000
RUN = "/studies/{slug}/runs/{int:number}"


@router.get("/judges", response=list[schemas.NamedJudge])
def list_judges(request: ApiRequest) -> list[Judge]:
    require_a_lead(request.auth)
    return list(Judge.objects.order_by("name"))


@router.post("/judges", response={201: schemas.NamedJudge}, url_name="list_judges")
def add_judge(request: ApiRequest, body: schemas.NamedJudge) -> Status[Judge]:
    setup = actions.Setup(**body.dict(exclude={"name"}))
    return Status(201, actions.add_judge(request.auth, body.name, setup))


@router.put("/judges/{name}", response=schemas.NamedJudge)
def change_judge(request: ApiRequest, name: str, body: schemas.SetupIn) -> Judge:
    """Changing anything but its pace makes a new, uncalibrated version."""
    require_a_lead(request.auth)
    judge = judge_named(name)
    actions.change_judge(request.auth, judge, actions.Setup(**body.dict()))
    return judge


@router.get("/studies/{slug}/judges", response=list[schemas.StandingOut])
def judge_standings(
    request: ApiRequest, slug: str, end_independence: bool = False
) -> list[dict[str, Any]]:
    """Each judge's status under this study's rubric, with the figures behind it.

    Those are null if they come from a study in which you are still independent.
    """
    study, rows = lead_of(request.auth, slug).study, []
    if has_calibration_figures(study):
        revealed_study(request, slug, end_independence)
    for judge, trust in standings(study, request.auth).items():
        # The misses point into the calibration's own study, which may be another.
        figures = trust.calibration and trust.calibration.result | {"misses": [], "split": []}
        rows.append(model_to_dict(judge) | {"status": trust.status, "calibration": figures})
    return rows


@router.post("/studies/{slug}/new-domain", response={204: None})
def new_domain(request: ApiRequest, slug: str) -> Status[None]:
    """From now on this study and its copies share calibrations only with each other."""
    mark_new_domain(request.auth, lead_of(request.auth, slug).study)
    return Status(204, None)


def _plans(request: ApiRequest, study: Study, body: schemas.RunIn) -> list[Plan]:
    options = body.dict(include={"fresh", "seed", "one_property"})
    return plan_panel(request.auth, study, body.judges, body.purpose, **options)


@router.post("/studies/{slug}/runs/estimate", response=list[schemas.CostOut])
def estimate_run(request: ApiRequest, slug: str, body: schemas.RunIn) -> list[dict[str, Any]]:
    plans = _plans(request, lead_of(request.auth, slug).study, body)
    return [asdict(plan.cost) | {"judge": plan.judge.name} for plan in plans]


@router.post("/studies/{slug}/runs", response={202: list[schemas.RunOut]}, url_name="list_runs")
def start_run(
    request: ApiRequest, slug: str, body: schemas.RunIn, end_independence: bool = False
) -> Status[list[Run]]:
    """One run for each judge. Repeat the request to resume. Read a run until its job is done."""
    study = revealed_study(request, slug, end_independence)
    return Status(202, start_runs(request.auth, _plans(request, study, body), body.max_calls))


@router.get("/studies/{slug}/runs", response=list[schemas.RunOut])
def list_runs(request: ApiRequest, slug: str, end_independence: bool = False) -> list[Run]:
    """The latest hundred, newest first."""
    return list(runs_of(revealed_study(request, slug, end_independence))[:LISTED])


@router.get(RUN, response=schemas.RunOut)
def read_run(request: ApiRequest, slug: str, number: int, end_independence: bool = False) -> Run:
    return run_numbered(revealed_study(request, slug, end_independence), number)


@router.post(RUN + "/cancel", response={204: None})
def cancel_run(request: ApiRequest, slug: str, number: int) -> Status[None]:
    if job := run_numbered(lead_of(request.auth, slug).study, number).job:
        cancel_job(request.auth, job)
    return Status(204, None)


@router.get(RUN + "/verdicts", response=list[schemas.VerdictOut])
def list_verdicts(
    request: ApiRequest,
    slug: str,
    number: int,
    show: Literal["all", "doubtful", "failed"] = "all",
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
    end_independence: bool = False,
) -> list[schemas.VerdictOut]:
    """A thousand at a time."""
    run = run_numbered(revealed_study(request, slug, end_independence), number)
    return [schemas.verdict_out(run, v) for v in verdicts_of(run, show)[offset : offset + PAGE]]


@router.post(RUN + "/gate", response={202: schemas.WorkOut})
def start_gate(request: ApiRequest, slug: str, number: int, body: schemas.GateIn) -> Status[Job]:
    """For a study that is already unblinded. The result's `code` is the `gate` command's."""
    run = run_numbered(lead_of(request.auth, slug).study, number)
    systems = body.system, body.baseline
    return Status(202, start_comparison(request.auth, run, systems, body.tolerance))


@router.get("/studies/{slug}/gates/{int:number}", response=schemas.WorkOut)
def read_gate(request: ApiRequest, slug: str, number: int) -> Job:
    jobs = jobs_of(compare_systems, lead_of(request.auth, slug).study)
    if not (job := jobs.filter(pk=number).first()):
        raise NotFound(_("The study has no gate %s.") % number)
    return job
