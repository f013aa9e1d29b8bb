"""Importing ratings made elsewhere, which name candidates by their id and system."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress

from django.utils.translation import gettext as _

from reviewapp.accounts.models import User
from reviewapp.accounts.queries import require_admin
from reviewapp.database.bulk import chunks
from reviewapp.errors import Refused
from reviewapp.formats.ratings_file import RatingRow, read_ratings
from reviewapp.formats.tables import Source
from reviewapp.identity.evaluators import account_name, accounts_named
from reviewapp.identity.queries import SourceIndex
from reviewapp.method.scoring import Scores
from reviewapp.progress import Cancelled, Progress, no_progress
from reviewapp.reviews.imported import ImportedRatings, record_ratings
from reviewapp.reviews.models import Assignment
from reviewapp.studies.access import require_blinded
from reviewapp.studies.models import Study
from reviewapp.studies.queries import groups_of

REVIEWS_PER_TRANSACTION = 300

Turn = tuple[int, str]  # a group's id and an account's name
Reviews = dict[Turn, Scores]


def import_ratings(
    actor: User,
    study: Study,
    source: Source,
    progress: Progress = no_progress,
    before_storing: Callable[[], int] = lambda: 0,
) -> list[str]:
    """Checks the whole file before storing any of it. Returns what to tell the user.

    `before_storing` gives the number under which the import can be undone.
    """
    require_admin(actor)
    require_blinded(study)
    if study.is_pairwise:
        raise Refused(_("This study takes votes, not ratings. Import votes instead."))
    rubric = study.current_version.rubric
    file = read_ratings(source, rubric.keys)
    if missing := [c.key for c in rubric.criteria if not c.optional and c.key not in file.criteria]:
        raise Refused(
            _("%(file)s has no column for the rubric's %(keys)s. Add it, even if empty.")
            % {"file": source.name, "keys": ", ".join(missing)},
            field="file",
        )
    reviews, influenced = _reviews(study, source, file.rows)
    _require_no_own_reviews(study, reviews)
    progress(0, len(reviews))
    number = before_storing()
    accounts = accounts_named(actor, {name for _group, name in reviews})
    stored = 0
    for done, batch in enumerate(chunks(sorted(reviews), REVIEWS_PER_TRANSACTION)):
        for independent in (True, False):
            if ratings := [
                ImportedRatings(group_id, accounts[name].pk, reviews[group_id, name])
                for group_id, name in batch
                if ((group_id, name) not in influenced) == independent
            ]:
                stored += record_ratings(
                    actor, study, ratings, independent=independent, number=number
                )
        with suppress(Cancelled):  # stopping now would leave half of the file imported
            progress(done * REVIEWS_PER_TRANSACTION, len(reviews), _("Storing the ratings"))
    lines = [
        _("Reviews imported: %(stored)s. Evaluators: %(people)s.")
        % {"stored": f"{stored:,}", "people": f"{len(accounts):,}"}
    ]
    if stored < len(reviews):
        lines.append(_("Reviews that were already imported: %s.") % f"{len(reviews) - stored:,}")
    if stored and study.decides:
        lines.append(
            _(
                "Ratings name no winner. To export winners, confirm the calculated ones under "
                "Decisions before you unblind."
            )
        )
    return lines + source.notes


def _reviews(study: Study, source: Source, rows: Sequence[RatingRow]) -> tuple[Reviews, set[Turn]]:
    """The reviews, and those of them with a row that is marked as not independent."""
    index = SourceIndex(study)
    invalid = set(groups_of(study).exclude(invalid_reason="").values_list("pk", flat=True))
    names: dict[str, str] = {}
    together: dict[tuple[str, str, str], list[RatingRow]] = defaultdict(list)
    for row in rows:
        try:
            index.find(row.id, [row.system], row.sample)
            name = account_name(row.evaluator)
        except Refused as refusal:
            raise source.refusal(row.line, refusal.message) from None
        together[row.id, row.sample, names.setdefault(name.lower(), name)].append(row)
    reviews: Reviews = defaultdict(dict)
    influenced, unusable = set(), 0
    for (source_id, sample, name), own in together.items():
        group_id, codes = index.find(source_id, [row.system for row in own], sample)
        if group_id in invalid:
            unusable += len(own)
            continue
        for row in own:
            if not row.independent:
                influenced.add((group_id, name))
            if reviews[group_id, name].setdefault(codes[row.system], row.scores) != row.scores:
                raise source.refusal(row.line, _("%s scored this candidate twice.") % name)
    if unusable:
        source.note(_("Rows left out because their group is invalid: %s.") % unusable)
    return reviews, influenced


def _require_no_own_reviews(study: Study, reviews: Reviews) -> None:
    imported = {(group_id, name.lower()) for group_id, name in reviews}
    here = Assignment.objects.filter(study=study).exclude(purpose=Assignment.Purpose.IMPORTED)
    for group_id, name in here.values_list("group", "evaluator__username").iterator():
        if (group_id, name.lower()) in imported:
            raise Refused(
                _(
                    "%s was already given one of these groups to review here. Leave their rows "
                    "out, or import them under another name."
                )
                % name,
                field="file",
            )
