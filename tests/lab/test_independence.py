"""The pages on judges ask a lead for their independence only when they have something to show."""

import pytest
from django.core.management import CommandError

from reviewapp.lab.cycles import start_cycle
from reviewapp.studies.queries import groups_of
from tests.judges.stand_in import by_quality
from tests.lab.studies import ALONE, command, last_run, make_judge, quality_study
from tests.lab.test_cycles import FOUR, MODELS

PAGES = {"overview": "", "judge": "named/first/", "start": "start/?judge=first", "lab": "lab/"}


@pytest.fixture
def asking(admin, lead, client_for):
    """The pages that ask."""
    make_judge(admin, "first", persona="accuracy")
    make_judge(admin, "second", persona="safety")

    def asking(slug="study"):
        client = client_for(lead)
        answers = {name: client.get(f"/s/{slug}/judges/{path}") for name, path in PAGES.items()}
        assert {answer.status_code for answer in answers.values()} == {200}
        return {name for name, answer in answers.items() if "Show the page" in answer.text}

    return asking


def test_a_calibration_is_asked_for_and_what_comes_before_it_is_not(
    admin, lead, asking, api_for, client_for
):
    study = quality_study(admin, groups=30, leads=[lead], **ALONE)

    def stays_independent_after_the_api():
        assert api_for(lead).get("/api/v1/studies/study/judges").status_code == 200
        return study.members.get(user=lead).is_independent

    assert asking() == set()
    command("run_judge study first")
    assert asking() == set()
    assert "Show the page" in client_for(lead).get(f"/s/study/judges/runs/{last_run().pk}/").text
    assert stays_independent_after_the_api()
    command("calibrate_judge study first")
    assert asking() == {"overview", "judge"}
    assert not stays_independent_after_the_api()
    assert asking() == set()


def test_so_is_agreement_between_models(admin, lead, asking):
    quality_study(admin, groups=5, rated=False, leads=[lead], **ALONE)
    command("run_judge study first")
    command("run_judge study second")
    assert asking() == {"overview"}


def test_so_are_batches_and_their_alerts(admin, lead, asking, stand_in):
    quality_study(admin, "source", groups=50, **ALONE)
    quality_study(admin, groups=30, rated=False, leads=[lead], **ALONE)
    command("calibrate_judge source first")
    assert asking() == set()
    command("monitor_judge study first")
    assert asking() == {"judge"}
    stand_in.answer = lambda call: by_quality(call, shift=2)
    with pytest.raises(CommandError, match="drifted"):
        command("monitor_judge study first")
    assert asking() == {"overview", "judge"}


def test_so_are_the_results_of_the_lab(admin, lead, asking, run_jobs):
    make_judge(admin, "writer", model="writer-1")
    study = quality_study(admin, groups=1, systems=FOUR, rated=False, mode="score", leads=[lead])
    start_cycle(admin, study, groups_of(study).get(), MODELS, drafts_rubric=False)
    assert asking() == set()
    run_jobs()
    assert asking() == {"lab"}
