import random

import pytest
from django.core.management import call_command

from reviewapp.identity import ratings, votes
from reviewapp.identity.models import Import
from reviewapp.leading.unimporting import undo_any_import
from tests.reports.studies import study_of, write_csv

SYSTEMS = ["new", "old"]
RATINGS = ["id", "system", "evaluator", "accuracy", "clarity", "independent"]
VOTES = ["id", "left", "right", "evaluator", "winner"]


@pytest.fixture
def mode():
    return "score"


@pytest.fixture
def study(admin, lead, evaluator, tmp_path, mode):
    return study_of(admin, tmp_path, 4, SYSTEMS, mode=mode, evaluators=[evaluator], leads=[lead])


@pytest.fixture
def load(study, tmp_path, monkeypatch):
    """Imports what each of the people made of some prompts, and returns the import's number."""
    monkeypatch.setattr(ratings, "REVIEWS_PER_TRANSACTION", 3)
    monkeypatch.setattr(votes, "VOTES_PER_TRANSACTION", 3)

    def load(people, prompts=range(4), seed=0):
        draw, turns = random.Random(seed), [(n, name) for n in prompts for name in people]
        if study.is_pairwise:
            rows = [[n, *draw.sample(SYSTEMS, 2), name, "left"] for n, name in turns]
        else:
            rows = [
                [n, system, name, draw.randint(1, 5), 3, draw.choice(["yes", "yes", "no"])]
                for n, name in turns
                for system in SYSTEMS
            ]
        path = write_csv(tmp_path / "in.csv", [VOTES if study.is_pairwise else RATINGS, *rows])
        call_command("import_votes" if study.is_pairwise else "import_ratings", "study", path)
        return Import.objects.latest("pk").pk

    return load


@pytest.fixture
def undo(study, lead, run_jobs):
    def undo(number):
        undo_any_import(lead, study, number, "The wrong file")
        assert [job.state for job in run_jobs()] == ["done"]

    return undo
