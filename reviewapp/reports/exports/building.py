"""Writing one export, and its manifest, into a scratch folder."""

import hashlib
import shutil
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson
from django.core.files.storage import default_storage
from django.utils import timezone
from django.utils.translation import gettext as _

from reviewapp.accounts.models import User
from reviewapp.audit.queries import chain_head
from reviewapp.database.bulk import analyse_changed_tables
from reviewapp.database.transactions import snapshot
from reviewapp.errors import Refused
from reviewapp.formats.candidates.pool import FIRST_SAMPLE
from reviewapp.formats.writers import data_sets, judgements, training
from reviewapp.formats.writers.ledger import Ledger
from reviewapp.formats.writers.records import GroupRecord
from reviewapp.identity.interrupted import require_none_half_stored
from reviewapp.identity.queries import identities_in
from reviewapp.progress import Progress
from reviewapp.reports.exports.eligibility import REASONS, described
from reviewapp.reports.exports.options import ExportOptions, Format, check_export
from reviewapp.reports.exports.reading import GroupReader
from reviewapp.reviews.queries import counted_reviews
from reviewapp.reviews.unimporting import imports_undone
from reviewapp.rubrics.models import RubricVersion
from reviewapp.studies.models import Study
from reviewapp.studies.queries import groups_of
from reviewapp.votes.queries import counted_votes

BUFFER_BYTES = 1 << 20


@dataclass(frozen=True)
class Built:
    file: Path
    manifest: Path
    summary: dict[str, Any]  # the manifest without its long lists; it names no identity


def build_export(
    actor: User, study: Study, options: ExportOptions, folder: Path, progress: Progress
) -> Built:
    file = table = folder / f"export{options.format.suffix}"
    analyse_changed_tables()
    with snapshot(), table.open("wb", buffering=BUFFER_BYTES) as stream:
        study = Study.objects.select_related("rubric_version").get(pk=study.pk)
        check_export(actor, study, options)
        require_none_half_stored(study)  # not in the check, which blinded pages also make
        ledger = Ledger(stream)
        reader = GroupReader(study, options, ledger)
        _write_table(study, options, reader.groups(progress), ledger)
        summary = _summary(study, options, ledger)
    if not ledger.rows:
        raise Refused(
            _("There is nothing to export, as everything is held back (%s).")
            % described(ledger.reasons),
            field="format",
        )
    if ledger.files:
        file = folder / "export.zip"
        _write_zip(
            file, table, {path: reader.contents.stored[path] for path in ledger.files}, progress
        )
    with file.open("rb") as written:
        sha256 = hashlib.file_digest(written, "sha256").hexdigest()
    summary["file"] = {"type": file.suffix[1:], "bytes": file.stat().st_size, "sha256": sha256}
    whole = summary | {
        "reasons": {reason: str(REASONS[reason]) for reason in ledger.reasons},
        "held_back": ledger.held_back.fragment(),
    }
    if options.format.is_for_training:
        whole["rows"] = ledger.row_notes.fragment()
    manifest = folder / "manifest.json"
    manifest.write_bytes(
        orjson.dumps(whole, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)
    )
    return Built(file, manifest, summary)


def _write_table(
    study: Study, options: ExportOptions, groups: Iterable[GroupRecord], ledger: Ledger
) -> None:
    match options.format:
        case Format.JSONL | Format.MANIFEST:
            data_sets.write_jsonl(groups, ledger)
        case Format.CSV:
            data_sets.write_csv(groups, ledger)
        case Format.TRL:
            training.write_trl(groups, ledger, with_images=_has_prompt_media(study))
        case Format.TRL_UNPAIRED:
            training.write_trl_unpaired(groups, ledger, with_images=_has_prompt_media(study))
        case Format.OPENAI_DPO:
            training.write_openai_dpo(groups, ledger)
        case Format.RATINGS if study.is_pairwise:
            judgements.write_votes(groups, ledger, optional_columns=_optional(study, options))
        case Format.RATINGS:
            version = _rated_version(study)
            family = RubricVersion.objects.filter(study_id=study.pk, family=version.family)
            judgements.write_ratings(
                groups,
                ledger,
                criteria=version.rubric.keys,
                versions=set(family.values_list("number", flat=True)),
                optional_columns=_optional(study, options),
            )


def _rated_version(study: Study) -> RubricVersion:
    """The current version, unless nothing comparable with it has been used yet."""
    used = counted_reviews(study).values("rubric_version")
    rated = RubricVersion.objects.filter(study_id=study.pk, pk__in=used)
    return rated.order_by("family", "number").last() or study.current_version


def _has_prompt_media(study: Study) -> bool:
    return groups_of(study).filter(media__isnull=False).exists()


def _optional(study: Study, options: ExportOptions) -> set[str]:
    if study.is_pairwise:
        influenced = counted_votes(study).filter(is_independent=False).exists()
    else:
        influenced = counted_reviews(study).filter(latest__is_independent=False).exists()
    sampled = options.identities and identities_in(study).exclude(sample=FIRST_SAMPLE).exists()
    return {name for name, needed in (("independent", influenced), ("sample", sampled)) if needed}


def _summary(study: Study, options: ExportOptions, ledger: Ledger) -> dict[str, Any]:
    version, head = study.current_version, chain_head()
    rubric = {"name": version.rubric.name, "version": version.number, "digest": version.digest}
    return {
        "study": study.slug,
        "mode": study.mode,
        "state": study.state,
        "format": options.format.value,
        "created_at": timezone.now().isoformat(timespec="seconds"),
        "identities": options.identities,
        "content": "original" if options.has_originals(study) else "blinded",
        "evaluators": "names" if options.names else "pseudonyms",
        "rubric": None if study.is_pairwise else rubric,
        "audit_head": head.hash,
        "audit_entry": head.number,
        "counts": {
            "groups": groups_of(study).count(),
            "exported_groups": ledger.groups,
            "rows": ledger.rows,
            "media_files": len(ledger.files),
            "held_back": dict(ledger.reasons.most_common()),
            "evaluators_set_aside": study.members.filter(is_set_aside=True).count(),
            "imports_undone": imports_undone(study),
        },
    }


def _write_zip(file: Path, table: Path, stored: dict[str, str], progress: Progress) -> None:
    """Entries carry no times, which would tell the order of import."""
    with zipfile.ZipFile(file, "w") as archive:

        def add(path: str, source: Any, size: int, compression: int) -> None:
            entry = zipfile.ZipInfo(path)
            entry.file_size, entry.compress_type = size, compression
            entry.external_attr = 0o100644 << 16
            with source, archive.open(entry, "w") as target:
                shutil.copyfileobj(source, target, BUFFER_BYTES)

        add(table.name, table.open("rb"), table.stat().st_size, zipfile.ZIP_DEFLATED)
        for done, (path, name) in enumerate(stored.items()):
            progress(done, len(stored), _("Adding the media"))
            try:
                source = default_storage.open(name)
            except FileNotFoundError:
                raise Refused(_("%s is missing from storage.") % path) from None
            add(path, source, source.size, zipfile.ZIP_STORED)
