"""The report jobs. Commands call the same functions in the foreground."""

from pathlib import Path
from typing import Any

from django.core.files.storage import default_storage
from django.utils import timezone

from reviewapp.database.bulk import analyse_changed_tables
from reviewapp.database.transactions import snapshot, writing
from reviewapp.formats.tables import Source
from reviewapp.identity.interrupted import require_none_half_stored
from reviewapp.method.stats.kappa import Weighting
from reviewapp.progress import Progress
from reviewapp.reports.calculation import Calculation
from reviewapp.reports.from_file import file_findings
from reviewapp.reports.models import Report
from reviewapp.reports.queries import last_change
from reviewapp.storage import fetch, workspace
from reviewapp.studies.models import Study


def calculate_report(study_id: int, weighting: Weighting, family: int, progress: Progress) -> None:
    analyse_changed_tables()
    with snapshot():
        study = Study.objects.filter(pk=study_id).first()
        if study is None:
            return
        require_none_half_stored(study)
        stamp, calculation = last_change(study), Calculation(study, weighting, progress)
        calculation.run(family)
    values = {
        "stamp": stamp,
        "has_systems": study.is_unblinded,
        "calculated_at": timezone.now(),
        "summary": calculation.findings.summary().dumps(),
        "findings": calculation.findings.dumps(),
        "ratings": calculation.stored_ratings,
    }
    this: dict[str, Any] = {"study_id": study_id, "weighting": weighting, "family": family}
    with writing():
        is_overtaken = Report.objects.filter(**this, stamp__gt=stamp).exists()
        if not is_overtaken and Study.objects.filter(pk=study_id).exists():
            Report.objects.only("pk").update_or_create(values, **this)


def measure_upload(stored: str, weighting: Weighting, encoding: str, progress: Progress) -> str:
    """The findings, as the job's result. The file is deleted whether or not it could be read."""
    suffix = Path(stored).suffix
    try:
        with workspace() as folder:
            fetch(stored, path := folder / f"ratings{suffix}")  # its own name could hold a system's
            return file_findings(Source(path, encoding=encoding), weighting, progress).dumps()
    finally:
        default_storage.delete(stored)
