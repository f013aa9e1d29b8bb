"""Taking a part of an import of votes out again. Part of an action.

Each function is given the ids of the part's rows, and returns what the audit log sealed of them.
"""

from typing import Any

from reviewapp.reviews.cursors import rewind
from reviewapp.reviews.effort import count_imported
from reviewapp.reviews.models import Assignment, Ticket
from reviewapp.reviews.planning import recount
from reviewapp.studies.models import Study
from reviewapp.votes.models import Vote
from reviewapp.votes.seals import CAST_BY, VOTE_FIELDS
from reviewapp.votes.settling import settle_pairs


def remove_votes(study: Study, ids: list[int]) -> list[Any]:
    """Pairs that this leaves untouched go too, and `restart_dealing` must then follow."""
    votes = Vote.objects.filter(pk__in=ids).order_by("pk")
    contents = list(votes.values_list(*CAST_BY, *VOTE_FIELDS))
    _groups, voters, tickets, ballots, *_others = zip(*contents, strict=True)
    pairs = set(tickets)
    votes.delete()
    Assignment.objects.filter(pk__in=ballots, votes=None).only("pk").delete()
    untouched = Ticket.objects.filter(pk__in=pairs, pinned=0, assignments=None, pair__rulings=None)
    untouched.only("pk").delete()
    count_imported(study, voters, -1)
    rewind(study, voters)
    recount(study, pairs)
    settle_pairs(pairs)
    return contents


def restore_votes(study: Study, ids: list[int]) -> list[Any]:
    """An earlier file's, which this one had replaced."""
    votes = Vote.objects.filter(pk__in=ids)
    votes.update(undo_entry=None)
    pairs, voters = zip(*votes.values_list("pair", "assignment__evaluator"), strict=True)
    count_imported(study, voters)
    settle_pairs(set(pairs))
    return ids
