"""One import at a time writes a study's unpublished groups, and clears up after any other."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from reviewapp.database.bulk import chunks
from reviewapp.database.transactions import writing
from reviewapp.errors import Conflict
from reviewapp.identity.details import stored_files
from reviewapp.identity.models import GroupIdentity, Import, Original, new_secret
from reviewapp.storage import delete_files
from reviewapp.studies.access import require_blinded
from reviewapp.studies.models import Candidate, Group, Study

ABANDONED_AFTER = timedelta(seconds=30)


class Claim:
    def __init__(self, batch: Import, study: Study) -> None:
        self.batch = batch
        self.study = study
        self._token = new_secret()
        self._row = Import.objects.filter(claim=self._token, study_id=study.pk)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with writing():
            if not self._row.update(touched_at=timezone.now()):
                raise Conflict(_("Another import into this study took over from this one."))
            yield

    @contextmanager
    def held(self) -> Iterator[None]:
        """Whatever the block leaves unpublished is removed, however it ends."""
        was_saved = self.batch.pk is not None
        self._take()
        try:
            self._sweep()
            yield
        finally:
            if self._row.exists():
                self._sweep()
                with writing():
                    unfinished = self._row.filter(state=Import.State.STAGING)
                    if not was_saved:
                        unfinished.delete()
                    unfinished.update(state=Import.State.DRAFT)
                    self._row.update(claim="")

    @writing()
    def _take(self) -> None:
        require_blinded(self.study)
        if Import.objects.filter(pk=self.batch.pk, state=Import.State.DONE).exists():
            raise Conflict(_("This has already been imported."))
        others = Import.objects.filter(study_id=self.study.pk).exclude(claim="")
        others = others.exclude(pk=self.batch.pk or 0)
        if others.filter(touched_at__gt=timezone.now() - ABANDONED_AFTER).exists():
            raise Conflict(
                _(
                    "Another import into this study is running. Try again when it has finished, "
                    "or in half a minute if it was interrupted."
                )
            )
        others.filter(state=Import.State.STAGING).update(state=Import.State.DRAFT)
        others.update(claim="")
        self.batch.study_id, self.batch.state = self.study.pk, Import.State.STAGING
        self.batch.claim, self.batch.touched_at = self._token, timezone.now()
        self.batch.save()

    def _sweep(self) -> None:
        self.study.refresh_from_db()
        unpublished = Group.objects.filter(study=self.study, number__gt=self.study.last_group)
        for ids in chunks(list(unpublished.values_list("pk", flat=True)), 300):
            with self.transaction():
                names = files_of(ids)
                Group.objects.filter(pk__in=ids).only("pk").delete()
                Original.objects.filter(group_id__in=ids).delete()
                identities = GroupIdentity.objects.filter(group_id__in=ids)
                identities.exclude(brought_by__state=Import.State.DONE).delete()
                identities.update(details={"candidates": []})
            delete_files(names)


def files_of(group_ids: list[int]) -> list[str]:
    groups = Group.objects.filter(pk__in=group_ids, media__isnull=False)
    candidates = Candidate.objects.filter(group__in=group_ids, media__isnull=False)
    media = [*groups.values_list("media", flat=True), *candidates.values_list("media", flat=True)]
    details = GroupIdentity.objects.filter(group_id__in=group_ids).values_list("details", flat=True)
    return [
        *(each["file"] for each in media if each),
        *(name for each in details for name in stored_files(each)),
    ]
