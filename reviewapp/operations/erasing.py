"""Erasing a person: their name and words go, their scores stay, and the audit log still holds."""

from reviewapp.accounts.actions import erase_account
from reviewapp.accounts.models import User
from reviewapp.database.transactions import writing
from reviewapp.identity.uploads import discard_refusals_naming
from reviewapp.reports.exports.actions import discard_exports
from reviewapp.reviews.erasing import erase_words
from reviewapp.reviews.unimporting import studies_that_imported
from reviewapp.votes.seals import erase_reasons


@writing()
def erase_user(actor: User, user: User) -> None:
    name = user.username
    erase_account(actor, user)
    discard_refusals_naming(name)
    studies = [*user.memberships.values_list("study_id", flat=True), *studies_that_imported(user)]
    erase_reasons(user)
    erase_words(user)
    discard_exports(studies)
