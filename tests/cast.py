"""The people and studies that tests share."""

import secrets

from reviewapp.accounts.models import User
from reviewapp.database.bulk import insert_rows
from reviewapp.database.transactions import writing
from reviewapp.method.decisions import Review
from reviewapp.method.rubric import SCALE, parse_rubric
from reviewapp.reviews.planning import publish_groups
from reviewapp.reviews.queue import next_assignment
from reviewapp.reviews.submitting import submit_review
from reviewapp.studies.actions import add_member, create_study, open_study
from reviewapp.studies.models import Candidate, Group

PASSWORD = "a long test password"


def make_user(name, **fields):
    user = User(username=name, **fields)
    user.set_password(PASSWORD)
    user.save()
    return user


def criterion(key, **fields):
    anchors = {score: f"{key} at level {score}" for score in SCALE}
    return {"key": key, "name": key.capitalize(), "anchors": anchors, **fields}


def make_rubric(*criteria, **fields):
    """By default: accuracy (weight 3) and clarity (weight 1), with no reasons asked."""
    criteria = criteria or (criterion("accuracy", weight=3), criterion("clarity"))
    return parse_rubric({"name": "Test rubric", "criteria": list(criteria), **fields})


def add_groups(study, count, size=2, text="Answer {candidate} to question {group}."):
    """Blinded groups with no identities behind them. Import a file to get those too."""
    study.refresh_from_db()
    first = study.last_group + 1
    with writing():
        insert_rows(
            Group,
            ("study_id", "number", "prompt_number", "size", "excerpt", "prompt"),
            (
                (study.pk, n, n, size, f"Question {n}?", f"Question {n}?")
                for n in range(first, first + count)
            ),
        )
        new = Group.objects.filter(study=study, number__gte=first).values_list("pk", "number")
        insert_rows(
            Candidate,
            ("group_id", "number", "uid", "length", "output"),
            (
                (pk, n, secrets.randbits(62), len(output), output)
                for pk, number in list(new)
                for n in range(1, size + 1)
                for output in [text.format(candidate=n, group=number)]
            ),
        )
        publish_groups(study, first + count - 1)


def make_study(admin, slug="study", *, groups=3, size=2, evaluators=(), leads=(), **settings):
    """An open study, or a draft if it has no groups."""
    settings.setdefault("rubric", make_rubric())
    study = create_study(admin, slug, **settings)
    for role, users in (("evaluator", evaluators), ("lead", leads)):
        for user in users:
            add_member(admin, study, user, role)
    if groups:
        add_groups(study, groups, size)
        open_study(admin, study)
    return study


def flat_scores(study, *levels):
    """C-01 gets the first level on every criterion, C-02 the second, and so on."""
    keys = study.current_version.rubric.keys
    return {f"C-{n:02d}": dict.fromkeys(keys, level) for n, level in enumerate(levels, 1)}


def review_next(user, study, *levels, decision="confirm", **fields):
    """Takes the user's next group, submits flat scores, and returns the group's code."""
    turn = next_assignment(user, study)
    review = Review(flat_scores(study, *levels), decision=decision, **fields)
    submit_review(user, study, turn.code, review)
    return turn.group.code
