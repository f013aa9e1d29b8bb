"""Importing candidates from files on this machine. Commands and jobs both come here."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

from django.utils.translation import gettext as _

from reviewapp.accounts.models import User
from reviewapp.errors import Refused
from reviewapp.formats.candidates.gather import Files
from reviewapp.formats.candidates.pool import Pool
from reviewapp.formats.candidates.read import read_candidates
from reviewapp.formats.candidates.record import Reading
from reviewapp.formats.candidates.sharing import AS_IDENTITY, SHARED_FIELDS, SHOW
from reviewapp.formats.tables.cells import UNSTORABLE
from reviewapp.identity.claims import Claim
from reviewapp.identity.models import Import
from reviewapp.identity.plan import Plan
from reviewapp.identity.publishing import publish
from reviewapp.identity.staging import Staging
from reviewapp.identity.stored import latest_groups
from reviewapp.identity.summary import Summary
from reviewapp.progress import Progress, no_progress
from reviewapp.storage import workspace
from reviewapp.studies.access import require_blinded, require_lead
from reviewapp.studies.models import Study


@dataclass(frozen=True)
class Options:
    columns: Sequence[tuple[str, str]] = ()
    """(role, column) pairs."""
    differing: Mapping[str, str] = field(default_factory=dict)
    encoding: str = ""
    seed: int | None = None

    def __post_init__(self) -> None:
        for name, choice in self.differing.items():
            if name not in SHARED_FIELDS or choice not in (SHOW, AS_IDENTITY):
                raise Refused(
                    _("What differs is one of %(names)s, and the choice is 'show' or 'identity'.")
                    % {"names": ", ".join(SHARED_FIELDS)},
                    field="differing",
                )
        typed = [self.encoding, *(text for pair in self.columns for text in pair)]
        if any(UNSTORABLE.search(text) for text in typed):
            raise Refused(_("A column or an encoding cannot have that name."), field="columns")
        if self.seed is not None and abs(self.seed) >= 2**63:
            raise Refused(_("A seed has at most 18 digits."), field="seed")


@contextmanager
def planning(
    study: Study | None, summary: Summary, choices: Mapping[str, str]
) -> Iterator[tuple[Plan, Path]]:
    with workspace() as folder, tempfile.TemporaryFile(dir=folder, buffering=1 << 20) as scratch:
        yield Plan(study, Pool(scratch), summary, choices), folder


def import_candidates(
    actor: User,
    study: Study,
    paths: Sequence[Path],
    options: Options | None = None,
    progress: Progress = no_progress,
    *,
    batch: Import | None = None,
) -> Summary:
    """All or nothing. Others keep working meanwhile, and see the groups only at the end."""
    require_lead(actor, study)
    require_blinded(study)
    options, summary = options or Options(), Summary()
    batch = batch or Import(actor_id=actor.pk)
    if options.seed is not None:
        batch.seed = str(options.seed)
    with planning(study, summary, options.differing) as (plan, folder):
        _read(plan, paths, options, folder, progress)
        claim = Claim(batch, study)
        with claim.held():
            _join_and_shuffle(plan, folder, batch.seed)
            if plan.slots:
                staging = Staging(claim, plan)
                staging.write(folder, progress)
                _require_comparable(plan)
                publish(actor, staging)
    return summary


def preview_candidates(
    study: Study | None,
    paths: Sequence[Path],
    options: Options,
    summary: Summary,
    progress: Progress = no_progress,
) -> None:
    """Fills in `summary`, as far as it gets before any refusal. The caller checks permission."""
    with planning(study, summary, options.differing) as (plan, folder):
        _read(plan, paths, options, folder, progress)
        _join_and_shuffle(plan, folder, "preview")
        for done, _group in enumerate(plan.groups()):
            progress(done, len(plan.slots), _("Checking the groups"))
        _require_comparable(plan)


def _read(
    plan: Plan, paths: Sequence[Path], options: Options, folder: Path, progress: Progress
) -> None:
    summary, note = plan.summary, _("Reading the files: %s candidates")
    files = Files(paths, folder, options.encoding)
    reading = Reading(
        roles=summary.roles,
        examples=summary.examples,
        unmatched=summary.unmatched,
        failed=summary.failed,
    )
    read_candidates(files, options.columns, reading)
    summary.layout = reading.layout
    records = iter(reading.records)
    for first in records:
        progress(0, 0, note % f"{plan.pool.count:,}")
        plan.pool.add(chain([first], islice(records, 999)))
    summary.notes += files.notes
    if not plan.pool.count:
        causes = [*summary.unmatched.first[:3], *summary.failed.first[:3]]
        raise Refused(" ".join([_("The files hold no candidates."), *causes]), field="file")


def _join_and_shuffle(plan: Plan, folder: Path, seed: str) -> None:
    if plan.study:
        plan.join(plan.study, latest_groups(plan.study, plan.pool.__contains__), folder)
    plan.shuffle(seed)


def _require_comparable(plan: Plan) -> None:
    """One system alone can be joined by others later. Several that never meet are a mistake."""
    summary = plan.summary
    compares = plan.study is not None and plan.study.mode != Study.Mode.SCORE
    if not (compares and summary.groups and summary.lone.count == summary.groups):
        return
    if len(summary.systems) > 1:
        raise Refused(
            _(
                "No group has two candidates, as no two systems share an id, file name or prompt. "
                "If each row has its own id, group by prompt instead (--column id=)."
            ),
            field="columns",
        )
    if plan.pool.numbered_samples and summary.roles and "system" not in summary.roles.values():
        raise Refused(
            _(
                "A prompt has several outputs, and no column says which system made them. "
                "Say which one does (--column system=NAME), or add a 'sample' column."
            ),
            field="columns",
        )
