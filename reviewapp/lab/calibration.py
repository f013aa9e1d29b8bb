"""Measuring a calibration, and the ways in which one ends."""

from django.utils import timezone

from reviewapp.audit.actions import record
from reviewapp.database.transactions import writing
from reviewapp.judges.cases import still_usable
from reviewapp.judges.messages import UNANSWERED
from reviewapp.judges.models import Run
from reviewapp.lab.domains import in_domain_of
from reviewapp.lab.models import Calibration
from reviewapp.lab.people import Opinions, opinions_on, ruled_votes, truth_from
from reviewapp.lab.standing import trust_in
from reviewapp.lab.trust import REVIEWS_FOR_TRUTH
from reviewapp.studies.models import Member, Study


def opinions_for(run: Run) -> Opinions:
    subjects = set(run.listed)
    groups = {subject[0] for subject in subjects}
    found = opinions_on(run.study, run.rubric_version, run.version, groups)
    return {subject: people for subject, people in found.items() if subject in subjects}


def reviews_missing(run: Run, opinions: Opinions) -> int:
    """One review covers a whole group, and a vote one pair."""
    missing: dict[object, int] = {}
    for subject in still_usable(run.study, run.listed):
        unit = subject if run.study.is_pairwise else subject[0]
        lacking = REVIEWS_FOR_TRUTH - len(opinions.get(subject, ()))
        missing[unit] = max(missing.get(unit, 0), lacking)
    return sum(missing.values())


def people_missing(run: Run, opinions: Opinions) -> int:
    """How many must join before every sampled group can have its independent reviews."""
    members = run.study.members.filter(
        is_independent=True, is_set_aside=False, user__is_active=True
    )
    able = set(members.exclude(role=Member.Role.NONE).values_list("user_id", flat=True))
    possible = (
        len(able.union(opinions.get(each, ()))) for each in still_usable(run.study, run.listed)
    )
    return max(REVIEWS_FOR_TRUTH - min(possible, default=REVIEWS_FOR_TRUTH), 0)


def measure(calibration: Calibration) -> None:
    from reviewapp.lab.measuring import Comparison  # NumPy is slow to import

    run = calibration.run
    opinions = opinions_for(run)
    truth, split = truth_from(opinions)
    truth |= ruled_votes(run.study, split)
    result = Comparison(run, opinions, truth).result() | {
        "sampled": len({subject[0] for subject in run.listed}),
        "missing": reviews_missing(run, opinions),
        "split": sorted(pair for pair in split if pair not in truth),
    }
    with writing():
        Calibration.objects.filter(pk=calibration.pk).update(
            status=result["status"],
            result=result,
            truth=sorted(truth.items()),
            measured_at=timezone.now(),
        )
        record(None, "judge.calibrate", run.study, run=run.pk, status=result["status"])
    calibration.refresh_from_db()


def is_open(calibration: Calibration) -> bool:
    """Whether more reviews, rulings or calls could still change it."""
    result, run = calibration.result, calibration.run
    unfinished = not result or result["missing"] or result["split"] or not run.finished_at
    unanswered = run.verdicts.filter(failure__in=UNANSWERED)
    return not calibration.ending and bool(unfinished or unanswered.exists())


@writing()
def end_calibrations(run: Run, ending: Calibration.Ending) -> None:
    """All of the version's, so that an older one cannot come back into force."""
    held = Calibration.objects.filter(run__version=run.version_id)
    if held.exclude(ending=Calibration.Ending.LAPSED).update(ending=ending):
        record(None, f"judge.calibration_{ending}", run.study, run=run.pk)


def keep_failures_in_force(study: Study) -> None:
    """Part of deleting a study, which must not bring back a pass that its calibrations replaced."""
    failures = Run.objects.filter(study=study, calibration__status__in=["unfit", "advisory"])
    for pk, version, began in failures.values_list("pk", "version", "created_at"):
        earlier = Run.objects.filter(version=version, pk__lt=pk, calibration__ending="")
        replaced = Calibration.objects.filter(run__in=in_domain_of(study.pk, earlier, began))
        replaced.update(ending=Calibration.Ending.WITHDRAWN)


def notice_new_model(run: Run, heard: set[str]) -> None:
    """A name such as "latest" can come to mean another model, which only replies give away."""
    calibration = trust_in(run.version, run.study).calibration
    if calibration and heard and heard != set(calibration.run.served_model.split(", ")):
        end_calibrations(run, Calibration.Ending.LAPSED)
