"""A lead's review of the masks: reading what was hidden, and correcting it."""

from collections.abc import Iterable, Sequence

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from reviewapp.accounts.models import User
from reviewapp.audit.actions import record
from reviewapp.audit.models import Entry
from reviewapp.database.bulk import chunks, insert_rows, update_rows
from reviewapp.database.transactions import writing
from reviewapp.errors import Refused
from reviewapp.formats.masking import Masker
from reviewapp.identity.claims import Claim
from reviewapp.identity.masking import Shown, masker_for, passages, public_text, rules_of, shown
from reviewapp.identity.models import Import, Original
from reviewapp.identity.queries import READ_MASKS, identities_in
from reviewapp.jobs.actions import start_job
from reviewapp.jobs.models import Job
from reviewapp.progress import Progress
from reviewapp.studies.access import require_blinded, require_lead
from reviewapp.studies.models import Candidate, Group, Study
from reviewapp.studies.queries import groups_of

MAX_TERMS = 500
MAX_TERM_LENGTH = 100


def masked_candidates(study: Study) -> QuerySet[Original]:
    current = identities_in(study).values("group_id")
    return Original.objects.filter(study_id=study.pk, group_id__in=current).order_by("uid")


@writing()
def read_masks(actor: User, study: Study) -> None:
    """Comes before a lead sees any hidden name, and lets reports say that they did."""
    require_lead(actor, study)
    record(actor, READ_MASKS, study)


def has_read_masks(actor: User, study: Study) -> bool:
    return Entry.objects.filter(action=READ_MASKS, study_id=study.pk, actor_id=actor.pk).exists()


def masked_passages(originals: Sequence[Original]) -> list[tuple[str, str, str]]:
    """Without their codes, which a review of the masks does not need."""
    hidden = {original.uid: original.hidden for original in originals}
    candidates = Candidate.objects.filter(group__in={o.group_id for o in originals}, uid__in=hidden)
    return [
        passage
        for uid, output, shown_with in candidates.order_by("uid").values_list(
            "uid", "output", "shown_with"
        )
        for passage in passages(Shown(output, shown_with, hidden[uid]))[:5]
    ]


@writing()
def correct_masks(actor: User, study: Study, hide: Iterable[str], show: Iterable[str]) -> Job:
    """`hide` is hidden wherever it stands, and `show` nowhere. Both replace the earlier lists."""
    require_lead(actor, study)
    require_blinded(study)
    rules = rules_of(study)
    hide, show = _terms(hide, "hide"), _terms(show, "show")
    if both := {term.casefold() for term in hide} & {term.casefold() for term in show}:
        raise Refused(_("'%s' is in both lists.") % min(both), field="show")
    if set(show) - set(rules.show) or set(rules.hide) - set(hide):
        read_masks(actor, study)  # a name that comes back into view has been read
    rules.hide, rules.show = hide, show
    rules.save()
    record(actor, "masks.correct", study, hide=len(hide), show=len(show))
    arguments = {"actor_id": actor.pk, "study_id": study.pk}
    return start_job(
        apply_masks, arguments, label=_("Applying the masks"), actor=actor, study=study
    )


def _terms(terms: Iterable[str], field: str) -> list[str]:
    unique = sorted({" ".join(term.split()) for term in terms} - {""}, key=str.casefold)
    if len(unique) > MAX_TERMS or any(not 2 <= len(term) <= MAX_TERM_LENGTH for term in unique):
        raise Refused(
            _("Give at most %(count)s terms, one a line, of 2 to %(length)s characters each.")
            % {"count": MAX_TERMS, "length": MAX_TERM_LENGTH},
            field=field,
        )
    return unique


def apply_masks(progress: Progress, actor_id: int, study_id: int) -> None:
    actor, study = User.objects.get(pk=actor_id), Study.objects.get(pk=study_id)
    claim = Claim(Import(actor_id=actor_id, kind=Import.Kind.MASKS), study)
    with claim.held():
        applied = None
        # A correction saved while this runs cannot get the claim, so it is applied here.
        while (rules := rules_of(study)) and applied != (applied := (rules.hide, rules.show)):
            masker = masker_for(study)
            group_ids = list(groups_of(study).values_list("pk", flat=True))
            for done, ids in enumerate(chunks(group_ids, 200)):
                progress(done * 200, len(group_ids))
                _mask_again(actor, claim, masker, ids)


def _mask_again(actor: User, claim: Claim, masker: Masker, group_ids: list[int]) -> None:
    groups = Group.objects.filter(pk__in=group_ids).values_list("pk", "prompt", "context")
    public = {pk: public_text(prompt, context) for pk, prompt, context in groups}
    masked = Original.objects.filter(group_id__in=group_ids)
    written = {row[0]: row[1:] for row in masked.values_list("uid", "output", "shown_with")}
    changes, originals, uids = [], [], []
    for pk, uid, group_id, now, now_with in Candidate.objects.filter(
        group__in=group_ids
    ).values_list("pk", "uid", "group", "output", "shown_with"):
        output, shown_with = written.get(uid, (now, now_with))
        again = shown(masker, output, shown_with, public[group_id])
        if (again.output, again.shown_with) != (now, now_with):
            changes.append((again.output, again.shown_with, bool(again.hidden), pk))
            uids.append(uid)
            if again.hidden:
                originals.append((uid, claim.study.pk, group_id, again.hidden, shown_with, output))
    with claim.transaction():
        if changes:
            require_blinded(claim.study)
            update_rows(Candidate, ["output", "shown_with", "is_masked"], changes)
            Original.objects.filter(uid__in=uids).delete()
            fields = ("uid", "study_id", "group_id", "hidden", "shown_with", "output")
            insert_rows(Original, fields, originals)
            record(actor, "masks.apply", claim.study, candidates=len(changes))
