from reviewapp.reviews.models import Assignment, Outcome, Revision, Ticket
from reviewapp.reviews.queries import outcome_with_code
from reviewapp.votes.models import Pair, Vote


def everything():
    """All that figures, exports and the queue are made from."""
    unstamped = [Outcome.objects, Pair.objects.exclude(ticket__taken=0)]
    return [
        *(list(each.objects.order_by("pk").values()) for each in (Assignment, Revision, Vote)),
        *([row | {"version": 0} for row in each.order_by("pk").values()] for each in unstamped),
        dict(Ticket.objects.exclude(taken=0).values_list("pk", "taken")),
    ]


def version_of(study, code="G-0001"):
    return outcome_with_code(study, code).version
