"""Runs inside an installation. It fills in the reviews that would take hours to submit one by one.

The rows are sealed like imported ratings, but carry decisions, so groups get real outcomes.
"""

import random

from benchmarks.reliability import CRITERIA, simulated_scores
from reviewapp.accounts.actions import add_user, create_token
from reviewapp.accounts.models import User
from reviewapp.accounts.passwords import change_password
from reviewapp.cli import setup
from reviewapp.database.bulk import chunks
from reviewapp.database.transactions import writing
from reviewapp.method.decisions import Review
from reviewapp.method.scoring import calculate, exact_totals
from reviewapp.reports.models import Report
from reviewapp.reviews import imported
from reviewapp.reviews.models import Assignment
from reviewapp.reviews.planning import review_tickets
from reviewapp.reviews.queries import outcomes_of
from reviewapp.reviews.rulings import rule_on_batch
from reviewapp.reviews.submitting import new_revision
from reviewapp.studies.models import Study


def accounts(names: list[str], password: str) -> dict[str, str]:
    """API tokens by name, with the admin's. Hashing one password for all saves seconds."""
    [admin] = setup.admins()
    change_password(admin, password)
    users = [admin, *(add_user(None, name) for name in names)]
    User.objects.update(password=admin.password)
    return {user.username: create_token(None, user) for user in users}


def review(slug: str, names: list[str], up_to: int) -> int:
    """Gives these people the free places on the groups numbered up to `up_to`."""
    [admin], study, chance = setup.admins(), Study.objects.get(slug=slug), random.Random(0)
    people = set(User.objects.filter(username__in=names).values_list("pk", flat=True))
    with writing():
        members, version = imported.members_for(admin, study, people), study.current_version
    table, done = simulated_scores(study.last_group), 0
    tickets = review_tickets(study).filter(group__number__lte=up_to).order_by("group__number")
    for some in chunks(
        list(tickets.values_list("group", "group__number", "taken", "capacity")), 2000
    ):
        present = Assignment.objects.filter(group__in=[group for group, *_ in some])
        known, batch = set(present.values_list("group", "evaluator")), []
        for group, number, taken, capacity in some:
            free = [person for person in people if (group, person) not in known]
            chance.shuffle(free)
            for turn, person in zip(range(taken, capacity), free, strict=False):
                # Two of the three agree on 19 groups in 20, so that there is plenty to export.
                like = 0 if turn == 1 and number % 20 else turn
                rows = enumerate(table[number - 1, like].tolist(), start=1)
                scores = {f"C-{n:02d}": dict(zip(CRITERIA, row, strict=True)) for n, row in rows}
                batch.append(imported.ImportedRatings(group, person, scores))
        with writing():
            assignments, revisions = imported.imported_assignments(study, batch, members), []
            present.filter(purpose="imported").update(purpose="regular")
            for group, person, scores in batch:
                found = calculate(exact_totals(version.rubric, scores))
                decided = Review(scores, decision="confirm", winner=found.leaders[0])
                turn = assignments[group, person]
                revisions.append(new_revision(members[person], turn, version, decided, found))
            if revisions:
                imported.store_revisions(admin, study, revisions)
        done += len(batch)
    return done


def forget_reports() -> None:
    Report.objects.all().delete()


def settle(slug: str) -> int:
    """Confirms the calculated winners of disputed groups, as a lead would before an export."""
    [admin], study = setup.admins(), Study.objects.get(slug=slug)
    disputed = list(outcomes_of(study).filter(status="disputed").values_list("pk", "version"))
    return sum(
        rule_on_batch(admin, study, dict(some), confirms=True) for some in chunks(disputed, 1000)
    )
