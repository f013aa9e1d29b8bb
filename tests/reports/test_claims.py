"""A report says no more than its figures allow, and no more than its reader may know."""

import re
from io import StringIO

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from reviewapp.leading import changes
from reviewapp.method.stats.bootstrap import Bootstrap
from reviewapp.method.stats.estimate import Estimate
from reviewapp.method.stats.ratings import Ratings
from reviewapp.method.stats.reliability import Preference, measure_reliability
from reviewapp.progress import no_progress
from reviewapp.reports import group_details
from reviewapp.reports.actions import report_now
from reviewapp.reports.advice import headline
from reviewapp.reports.as_text import report_text
from reviewapp.reports.findings import Basis, Findings
from reviewapp.reports.methods import methods_paragraph
from reviewapp.reports.queries import USUAL
from reviewapp.reports.study_report import study_html, study_json
from reviewapp.reviews.queries import outcomes_of
from reviewapp.reviews.rulings import accept
from tests.cast import review_next
from tests.method.stats.tables import results_of
from tests.reports.studies import figures, rated_study, study_of, unblinded
from tests.reports.test_calculation import both, review_systems


@pytest.fixture
def one_criterion_is_rare():
    """Two people agree fully: on accuracy for 20 prompts, and on safety for 3."""
    candidate = np.tile(np.arange(20), 2)
    scores = np.stack([candidate % 5 + 1, (candidate + 1) * (candidate < 3)], axis=1)
    people, names = np.repeat([0, 1], 20), {"accuracy": "Accuracy", "safety": "Safety"}
    ratings = Ratings(list(names), ["a", "b"], people, candidate, candidate, scores)
    return Findings(measure_reliability(ratings, Bootstrap(0)), names, basis=Basis(judgements=40))


def test_the_headline_leaves_out_figures_on_too_few_prompts(one_criterion_is_rare):
    found = one_criterion_is_rare.reliability
    found.preference = Preference(Estimate(1, prompts=2), Estimate(1, prompts=2))
    assert headline(found) == "Evaluators agree on 1 of 1 criterion, with too few prompts on 1 more"
    found.preference.agreement.prompts = 15
    del found.criteria["accuracy"]
    assert headline(found) == "Evaluators agree on the winner 100% of the time"


def test_each_figure_is_published_with_its_own_sample(one_criterion_is_rare):
    assert "Safety 1.00 on 3 prompts" in methods_paragraph(one_criterion_is_rare)
    lines = report_text(one_criterion_is_rare).splitlines()
    assert next(line for line in lines if line.startswith("Safety")).endswith("description only")


def test_an_outcome_wins_no_game_until_a_required_acceptance(admin, evaluator, tmp_path):
    study = study_of(admin, tmp_path, 2, evaluators=[evaluator])
    changes.change_settings(admin, study, requires_acceptance=True)
    for _ in range(2):
        review_systems(evaluator, study, both(5), both(4), decision="override", winner=1)
    outcome = outcomes_of(study).first()
    accept(admin, study, outcome.code, "Agreed.", seen=outcome.version)
    systems = figures(admin, unblinded(admin, study))["systems"]
    assert systems["model-new"]["win_rate"]["value"] == 0.5


def test_a_tag_on_a_few_judged_groups_gives_no_candidate_away():
    table = np.random.default_rng(0).normal(60, 5, (10, 2))
    table[1:5, 1] = np.nan
    tags = {"barely judged": np.arange(9, 40), "four": np.arange(5, 9), "five": np.arange(5)}
    results = results_of(table, tags)
    assert results.tags == ["five"]
    shown = {
        each.name: [tag.value is not None for tag in each.tags.values()] for each in results.systems
    }
    assert shown == {"a": [True], "b": [False]}


def test_a_report_that_is_behind_says_so_in_its_files(admin, study, evaluator):
    report = report_now(admin, study, USUAL, no_progress)
    assert study_json(study, report)["up_to_date"]
    assert "has changed since" not in study_html(study, report, admin)
    review_next(evaluator, study, 5, 3)
    assert not study_json(study, report)["up_to_date"]
    assert "has changed since" in study_html(study, report, admin)


def test_a_shortened_report_keeps_explained_rulings_first(admin, evaluator, tmp_path, monkeypatch):
    study = study_of(admin, tmp_path, 3, evaluators=[evaluator])
    for _ in range(3):
        review_systems(evaluator, study, both(4), both(3), decision="confirm")
    last = outcomes_of(study).order_by("number").last()
    accept(admin, study, last.code, "Agreed <here>.", seen=last.version)
    monkeypatch.setattr(group_details, "MOST_GROUPS", 1)
    html = study_html(study, report_now(admin, study, USUAL, no_progress), admin)
    assert re.findall(r'class="code">(G-\d+)', html) == [last.code]
    assert "These are 1 of 3 groups" in html and "Agreed &lt;here&gt;." in html
    assert f"</strong> Confirmed {last.winner}" in html


def test_the_methods_mention_bundles_only_where_there_are_some():
    def methods(prompts):
        return methods_paragraph(Findings(basis=Basis(prompts, prompts, judgements=prompts)))

    assert "bundles" not in methods(16_000)
    assert "into 16,000 bundles" in methods(16_001)


def test_a_group_is_printed_with_its_outcome_and_each_decision(admin, evaluator, tmp_path):
    study = study_of(admin, tmp_path, 3, evaluators=[evaluator])
    review_next(evaluator, study, 4, 3, rationale="A <i>fit.")
    outcome = outcomes_of(study).get(reviews=1)
    html = study_html(study, report_now(admin, study, USUAL, no_progress), admin, names=True)
    order, winner = ", ".join(outcome.calculated_order), outcome.winner
    assert f'Winner {winner}. <span class="muted">Calculated order {order}; margin 20.0' in html
    said = f'Confirmed {winner}. <span class="written">A &lt;i&gt;fit.</span>'
    assert f"<strong>{evaluator.username}:</strong> {said}" in html
    assert re.findall(r"<dt>(\w+)</dt><dd>(\d)</dd>", html) == [
        ("Confirmed", "1"),
        ("Waiting", "2"),
    ]


def test_work_is_left_out_as_soon_as_the_report_says_it_is(admin, tmp_path, monkeypatch):
    study = rated_study(admin, tmp_path, prompts=3)
    monkeypatch.setattr(changes, "TICKETS_WITHOUT_A_JOB", 0)
    person = study.members.get(user__username="simulated-1").user_id
    changes.set_work_aside(admin, study, person, "Rushed.", aside=True)
    report = figures(admin, study)
    assert (report["basis"]["set_aside"], report["basis"]["judgements"]) == (1, 6)
    assert report["reliability"]["evaluators"] == ["simulated-2", "simulated-3"]


def test_prompts_that_everyone_excluded_are_not_counted_as_scored(admin, evaluator, tmp_path):
    study = study_of(admin, tmp_path, 2, evaluators=[evaluator])
    review_systems(evaluator, study, both(5), both(4), decision="tie")
    review_systems(evaluator, study, decision="exclude")
    assert figures(admin, study)["basis"]["prompts"] == 1


def test_reading_only_the_start_of_a_report_still_ends_independence(admin, study):
    class ClosedEarly(StringIO):
        def write(self, text):
            raise BrokenPipeError

    with pytest.raises(CommandError):
        call_command("report", study.slug, stdout=ClosedEarly())
    assert not study.members.get(user=admin).is_independent
