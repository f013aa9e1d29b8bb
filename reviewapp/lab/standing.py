"""Where each judge stands in a study."""

from dataclasses import dataclass, replace
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from reviewapp.accounts.models import User
from reviewapp.judges.models import Judge, JudgeVersion, Run
from reviewapp.judges.queries import current_version, runs_of
from reviewapp.lab.domains import in_domain_of
from reviewapp.lab.models import Calibration
from reviewapp.lab.trust import STATUSES
from reviewapp.studies.models import Study
from reviewapp.studies.queries import independent_in


@dataclass(frozen=True)
class Trust:
    status: str = "uncalibrated"
    calibration: Calibration | None = None
    note: str = ""
    is_withheld: bool = False  # the calibration, from this reader

    def shown_to(self, reader: User) -> "Trust":
        """A calibration's figures tell how the people of its own study judged."""
        source = self.calibration.run.study_id if self.calibration else None
        if source and independent_in(reader).filter(pk=source).exists():
            return replace(self, calibration=None, is_withheld=True)
        return self

    @property
    def label(self) -> str:
        return STATUSES[self.status]

    @property
    def lowest_kappa(self) -> dict[str, Any] | None:
        """The criterion's estimate that decided the status."""
        criteria = self.calibration.result["criteria"] if self.calibration else []
        kappas = [c["kappa"] for c in criteria if c["counts"] and c["kappa"]["value"] is not None]
        return min(kappas, key=lambda kappa: kappa["value"], default=None)

    @property
    def tone(self) -> str:
        return {"unfit": "bad", "advisory": "warn", "gating": "good"}.get(self.status, "")


def calibrations_for(version: JudgeVersion, study: Study) -> QuerySet[Calibration]:
    """Newest first. They hold in every study of the domain that they were made in."""
    runs = Run.objects.filter(version=version, purpose=Run.Purpose.CALIBRATION)
    found = Calibration.objects.filter(run__in=in_domain_of(study.pk, runs))
    return found.defer("truth", "run__subjects").select_related("run__study").order_by("-pk")


def trust_in(version: JudgeVersion, study: Study) -> Trust:
    """A calibration that is still too small to say anything leaves the one before it in force."""
    measured = calibrations_for(version, study).exclude(status="uncalibrated")
    calibration = measured.first()
    if calibration is None:
        earlier = Calibration.objects.filter(run__version__judge=version.judge_id)
        had_one = earlier.exclude(status="uncalibrated").exists()
        return Trust(note=_lapse_note() if had_one else "")
    if calibration.run.study_id != study.pk:
        # A pass on other data does not answer a failure against this study's own people.
        own = measured.filter(run__study=study).exclude(ending=Calibration.Ending.LAPSED).first()
        calibration = own if own and own.status == "unfit" else calibration
    if calibration.ending == Calibration.Ending.LAPSED:
        return Trust(note=calibration.get_ending_display())
    if calibration.ending and calibration.status == "gating":
        return Trust("advisory", calibration, calibration.get_ending_display())
    return Trust(calibration.status, calibration)


def _lapse_note() -> str:
    return _("It was calibrated with another model, prompt, rubric or kind of data.")


def judge_trust(judge: Judge, study: Study) -> Trust:
    return trust_in(current_version(judge, study) or JudgeVersion(pk=0, judge=judge), study)


def standings(study: Study, reader: User) -> dict[Judge, Trust]:
    judges = Judge.objects.order_by("name")
    return {judge: judge_trust(judge, study).shown_to(reader) for judge in judges}


def has_calibration_figures(study: Study) -> bool:
    """Whether a judge's standing may rest on how this study's own people judged."""
    return Calibration.objects.filter(run__study=study).exclude(status="uncalibrated").exists()


def run_trust(run: Run) -> Trust:
    """What a run's verdicts are worth, which can be less than its judge's are today."""
    trust = trust_in(run.version, run.study)
    if trust.calibration is None:
        return trust
    calibrated = trust.calibration.run
    if run.served_model not in ("", calibrated.served_model):
        return Trust(note=_lapse_note())
    has_drifted = calibrations_for(run.version, run.study).exclude(ending="").exists()
    if trust.status == "gating" and has_drifted and run.created_at < calibrated.created_at:
        note = _("The judge drifted, and this run is from before it was calibrated again.")
        return Trust("advisory", trust.calibration, note)
    return trust


def main_runs(study: Study) -> dict[str, Run]:
    """For each judge that has run here, its latest run of the whole study, or else its latest."""
    latest: dict[str, Run] = {}
    judging = runs_of(study).exclude(purpose=Run.Purpose.LAB, judged=0, failed=0)
    for run in sorted(judging, key=lambda run: run.purpose != Run.Purpose.STUDY):
        latest.setdefault(run.version.judge.name, run)
    return dict(sorted(latest.items()))
