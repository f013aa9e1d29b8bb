"""Ratings or votes from a file on this machine, stored by the command that names it."""

from collections.abc import Callable

from django.core.files import File
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from reviewapp.accounts.models import User
from reviewapp.database.transactions import writing
from reviewapp.errors import Conflict, Refused
from reviewapp.formats.tables import Source
from reviewapp.identity.interrupted import begin_storing, finish_interrupted
from reviewapp.identity.models import Import
from reviewapp.identity.tasks import finish_ratings, import_uploaded_ratings
from reviewapp.identity.uploads import start_upload
from reviewapp.jobs.models import Job
from reviewapp.jobs.queries import function_path
from reviewapp.progress import Progress
from reviewapp.studies.models import Study


class LocalImport:
    """Once the file has passed its checks, this process stands in for a job's first attempt.

    If it dies, that job falls silent and is taken up by a worker like any other.
    """

    def __init__(self, actor: User, study: Study, source: Source, progress: Progress) -> None:
        self.actor = actor
        self.study = study
        self.source = source
        self.progress = progress
        self.attempt: QuerySet[Job] = Job.objects.none()

    def run(self, importer: Callable[..., list[str]]) -> list[str]:
        finish_interrupted(self.study)
        try:
            lines = importer(self.actor, self.study, self.source, self._report, self._begin)
            with writing():
                finish_ratings(self.batch, lines)
                self.attempt.update(state=Job.State.DONE)
        except BaseException as error:
            with writing():
                had_begun = self.attempt.update(state=Job.State.QUEUED)
            if had_begun and isinstance(error, Refused):
                raise Refused(_("Only part of the file was imported. %s") % error.message) from None
            raise
        return lines

    def _begin(self) -> int:
        with self.source.path.open("rb") as file:
            files = [(self.source.name, File(file))]
            self.batch = start_upload(self.actor, self.study, files, Import.Kind.RATINGS)
        with writing():
            begin_storing(self.study, self.batch)
            job = Job.objects.create(
                function=function_path(import_uploaded_ratings),
                arguments={"number": self.batch.pk},
                label=_("Importing"),
                actor_id=self.actor.pk,
                study_id=self.study.pk,
                state=Job.State.RUNNING,
                attempt=1,
            )
            options = {"reading": {"encoding": self.source.encoding}}
            Import.objects.filter(pk=self.batch.pk).update(job_id=job.pk, options=options)
        self.attempt = Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, attempt=1)
        return self.batch.pk

    def _report(self, done: int, total: int, note: str = "") -> None:
        self.progress(done, total, note)
        if done:
            with writing():
                if not self.attempt.update(seen_at=timezone.now(), done=done, total=total):
                    raise Conflict(_("The job worker has taken this import over."))
