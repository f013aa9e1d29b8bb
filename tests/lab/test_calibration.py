import random
from collections import Counter
from statistics import median

import pytest
from django.core.management import CommandError
from sklearn.metrics import cohen_kappa_score

from reviewapp.judges.actions import Setup, change_judge
from reviewapp.lab.domains import mark_new_domain
from reviewapp.lab.people import PREFERENCE, VOTES, opinions_on, truth_from
from reviewapp.lab.sampling import calibration_subjects
from reviewapp.lab.standing import judge_trust
from reviewapp.leading.changes import set_work_aside
from reviewapp.leading.checks import set_check
from reviewapp.leading.deleting import delete_study
from reviewapp.leading.unimporting import latest_ratings, undo_any_import
from reviewapp.method.decisions import Review
from reviewapp.method.stats.bias import follows_length
from reviewapp.method.stats.estimate import Estimate
from reviewapp.reviews.imported import ImportedRatings, record_ratings
from reviewapp.reviews.models import Ticket
from reviewapp.reviews.queue import next_assignment
from reviewapp.reviews.submitting import submit_review
from reviewapp.studies.queries import groups_of
from reviewapp.votes.ballots import next_ballot
from reviewapp.votes.models import Pair
from reviewapp.votes.rulings import rule_on_pair
from reviewapp.votes.voting import cast_vote
from tests.cast import make_rubric, make_study, make_user, review_next
from tests.judges.cases import criterion
from tests.judges.stand_in import Say, by_quality
from tests.lab.studies import (
    ALONE,
    RUBRIC,
    command,
    last_run,
    make_judge,
    quality_study,
    rate,
    true_scores,
)
from tests.reports.studies import write_csv


def result():
    return last_run(purpose="calibration").calibration.result


def test_passes_and_fails_that_match_people_are_fit_to_gate(admin):
    quality_study(admin, **ALONE)
    make_judge(admin, approach="constitutional")
    assert "on 64 of 64 sampled groups: gating" in command("calibrate_judge study judge")
    assert {each["matches"] for each in result()["criteria"]} == {1}


def test_kappa_is_against_the_median_and_matches_scikit_learn(admin, stand_in):
    study, draw = quality_study(admin, groups=30, rated=False), random.Random(1)
    people, batch, given = [make_user(f"simulated-{n}") for n in range(3)], [], {}
    for group in groups_of(study):
        for person in people:
            scores = {
                code: {key: max(1, min(5, s + draw.choice([-1, 0, 1]))) for key, s in row.items()}
                for code, row in true_scores(study, group).items()
            }
            batch.append(ImportedRatings(group.pk, person.pk, scores))
            for code, row in scores.items():
                given.setdefault((group.pk, code), []).append(row["accuracy"])
    record_ratings(admin, study, batch)
    make_judge(admin)
    assert "advisory" in command("calibrate_judge study judge")
    pairs = [
        (median(given[v.group_id, v.codes[0]]), v.scores["accuracy"])
        for v in last_run().verdicts.all()
    ]
    expected = cohen_kappa_score(*zip(*pairs, strict=True), weights="quadratic", labels=range(1, 6))
    accuracy = result()["criteria"][0]
    assert accuracy["kappa"]["value"] == pytest.approx(expected)
    assert accuracy["kappa"]["low"] < expected < accuracy["kappa"]["high"]
    assert accuracy["confusion"] == [
        [pairs.count((a, b)) for b in range(1, 6)] for a in range(1, 6)
    ]
    assert 0.5 < accuracy["people"]["value"] < expected


def test_a_lenient_judge_is_unfit_and_runs_only_to_be_calibrated(admin, stand_in):
    quality_study(admin, groups=20)
    make_judge(admin)
    stand_in.answer = lambda call: by_quality(call, shift=2)
    assert "The judge is lenient" in command("calibrate_judge study judge")
    assert {int(miss["judge"]) - int(miss["truth"]) for miss in result()["misses"]} == {2}
    with pytest.raises(CommandError, match="unfit"):
        command("run_judge study judge")


def test_a_judge_that_always_picks_the_first_shows_position_bias(admin, stand_in):
    quality_study(admin, groups=20)
    make_judge(admin, approach="pairwise")
    stand_in.answer = lambda call: {"reason": "First.", "winner": "a", "confidence": 1}
    command("calibrate_judge study judge")
    first = result()["first_position"]
    assert (result()["consistency"], first["rate"]["value"], first["flagged"]) == (0, 1, True)


def test_length_bias_is_above_a_quarter():
    assert [follows_length(Estimate(r, prompts=64)) for r in (0.25, 0.251)] == [False, True]


def test_missing_reviews_are_queued_and_then_cost_no_further_call(admin, stand_in):
    study = quality_study(admin, groups=30, rated=False, mode="score")
    rate(admin, study, groups_of(study).filter(number__gt=2))
    make_judge(admin)
    said = command("calibrate_judge study judge")
    assert "28 of 30 sampled groups: uncalibrated" in said
    assert "6 independent reviews" in said
    command("calibrate_judge study judge")
    taken = Counter()
    for person in [make_user(f"helper-{n}", is_admin=True) for n in range(4)]:
        while assignment := next_assignment(person, study):
            group = assignment.group
            submit_review(person, study, group.code, Review(true_scores(study, group)))
            taken[group.number] += 1
    assert taken == {1: 3, 2: 3}
    assert "30 of 30 sampled groups: advisory" in command("calibrate_judge study judge --as admin")
    assert len(stand_in.calls) == 60


def test_a_split_vote_waits_for_a_lead(admin):
    study = quality_study(admin, groups=1, rated=False, mode="pairwise")
    make_judge(admin, approach="pairwise")
    assert "3 independent reviews" in command("calibrate_judge study judge")
    for wanted in ("C-01", "C-02", "tie"):
        person = make_user(f"voter-{wanted}", is_admin=True)
        ballot = next_ballot(person, study)
        sides = dict(zip(ballot.order, ("left", "right"), strict=True))
        cast_vote(person, study, ballot.pk, sides.get(wanted, "tie"))
    assert "1 pairs have no majority" in command("calibrate_judge study judge --as admin")
    pair = Pair.objects.get()
    rule_on_pair(admin, study, pair, "second", "Clearer.", seen=pair.version)
    command("calibrate_judge study judge --as admin")
    assert last_run().calibration.truth == [[[pair.group_id, 1, 2], {PREFERENCE: 3}]]


def test_truth_needs_three_people():
    opinions = {
        (g, 1, 0): {n: {"a": s} for n, s in enumerate(each)}
        for g, each in enumerate([[5, 5], [1, 2, 5]])
    }
    assert truth_from(opinions) == ({(1, 1, 0): {"a": 2}}, [])


def test_the_sample_spans_quality_levels_and_a_constitutional_one_hunts_faults(admin):
    study = quality_study(admin, groups=130, **ALONE)
    level = {
        group.pk: group.outcome.scores["C-01"]
        for group in groups_of(study).select_related("outcome")
    }

    def sampled(approach):
        subjects = calibration_subjects(study, make_judge(admin, approach, approach))
        return [sum(level[s[0]] == total for s in subjects) for total in (20, 40, 60, 80, 100)]

    assert sampled("direct") == [13, 13, 12, 13, 13]
    assert sampled("constitutional") == [26, 26, 12, 0, 0]


def test_calibration_holds_with_the_rubric_and_lapses_with_any_change(admin, stand_in):
    study = quality_study(admin, groups=30, **ALONE)
    same = quality_study(admin, "same", groups=1, rated=False)
    other = quality_study(admin, "other", groups=1, rubric=make_rubric(criterion("accuracy")))
    judge = make_judge(admin)

    def statuses():
        return [judge_trust(judge, each).status[:3] for each in (study, same, other)]

    command("calibrate_judge study judge")
    assert statuses() == ["adv", "adv", "unc"]
    mark_new_domain(admin, same)
    assert statuses() == ["adv", "unc", "unc"]
    for changes in ({"model": "stand-in-2"}, {"persona": "safety"}, {"approach": "g-eval"}):
        setup = {"provider": "openai", "model": "stand-in-1", "approach": "direct"}
        change_judge(admin, judge, Setup(**setup | changes))
        assert statuses()[0] == "unc"
    change_judge(admin, judge, Setup(**setup, concurrency=9))
    assert statuses()[0] == "adv"
    stand_in.model = "stand-in-1-updated"
    command("run_judge same judge")
    assert statuses()[0] == "adv"  # that study's data is another domain, with no calibration
    command("run_judge study judge")
    assert statuses()[0] == "unc"


def test_a_calibration_with_an_unanswered_call_asks_only_that_again(admin, stand_in):
    quality_study(admin, groups=4, **ALONE)
    make_judge(admin)
    stand_in.answer = lambda c: Say(status=429) if "quality 1" in c.data() else by_quality(c)
    assert "3 of 4 sampled" in command("calibrate_judge study judge")
    stand_in.answer, stand_in.calls = by_quality, []
    assert "4 of 4 sampled" in command("calibrate_judge study judge")
    assert len(stand_in.calls) == 1


def test_a_pass_elsewhere_does_not_overrule_a_failure_on_this_studys_own_people(admin, stand_in):
    hard = quality_study(admin, "hard", groups=15, **ALONE)
    easy = quality_study(admin, "easy", groups=30, **ALONE)
    judge = make_judge(admin)
    stand_in.answer = lambda call: by_quality(call, shift=2)
    command("calibrate_judge hard judge")
    stand_in.answer = by_quality
    command("calibrate_judge easy judge")
    assert [judge_trust(judge, each).status for each in (hard, easy)] == ["unfit", "advisory"]


@pytest.mark.parametrize(("refused", "status"), [(6, "gating"), (7, "advisory")])
def test_a_judge_cannot_earn_gating_by_refusing_the_hard_cases(admin, stand_in, refused, status):
    quality_study(admin)
    make_judge(admin)
    hard = {f"Question {n}?" for n in range(refused)}
    stand_in.answer = lambda c: (
        "No." if c.data("task") in hard and "Answer 0" in c.data() else by_quality(c)
    )
    assert f"64 of 64 sampled groups: {status}" in command("calibrate_judge study judge")


@pytest.mark.parametrize("deletes", [True, False])
def test_losing_a_failure_does_not_bring_an_earlier_pass_back(admin, stand_in, run_jobs, deletes):
    easy, hard = quality_study(admin, "easy"), quality_study(admin, "hard", groups=15, **ALONE)
    judge = make_judge(admin)
    command("calibrate_judge easy judge")
    assert judge_trust(judge, easy).status == "gating"
    stand_in.answer = lambda call: by_quality(call, shift=2)
    command("calibrate_judge hard judge")
    if deletes:
        delete_study(admin, hard, name=hard.name, reason="It went badly.")
    else:
        person = hard.members.get(user__username="simulated-0").user_id
        set_work_aside(admin, hard, person, "It went badly.", aside=True)
    run_jobs()
    assert judge_trust(judge, easy).status == "advisory"


def test_an_exclusion_is_no_opinion_and_a_tie_is_a_draw(admin, evaluator, colleague):
    study = make_study(admin, groups=1, size=3, evaluators=[evaluator, colleague])
    review_next(evaluator, study, 5, 4, 1, decision="tie", rationale="Both will do.")
    review_next(colleague, study, 1, 1, 5, decision="exclude", rationale="The prompt is cut off.")
    group = groups_of(study).get().pk

    def opinions(approach):
        judge = make_judge(admin, approach, approach)
        return opinions_on(study, study.current_version, judge, [group])

    assert [list(people) for people in opinions("direct").values()] == [[evaluator.pk]] * 3
    assert opinions("pairwise") == {
        (group, *pair): {evaluator.pk: {PREFERENCE: VOTES[vote]}}
        for pair, vote in (((1, 2), "tie"), ((1, 3), "left"), ((2, 3), "left"))
    }


@pytest.mark.parametrize(("mode", "against"), [("compare", ""), ("pairwise", "C-02")])
def test_a_sampled_group_that_becomes_a_check_is_not_queued_again(admin, mode, against):
    study = quality_study(admin, groups=2, rated=False, mode=mode)
    make_judge(admin, approach="pairwise")
    assert "6 independent reviews" in command("calibrate_judge study judge")
    set_check(admin, study, "G-0002", "mixed", result="C-01", against=against)
    assert "3 independent reviews" in command("calibrate_judge study judge")
    assert [ticket.capacity for ticket in Ticket.objects.filter(group__is_check=True)] == [0]


def test_a_judge_loses_what_it_earned_against_ratings_that_are_undone(admin, tmp_path, run_jobs):
    study, keys = quality_study(admin, rated=False, **ALONE), RUBRIC.keys
    quality = ALONE["systems"]["only"]
    rows = [[n, "only", who, *[quality(n)] * len(keys)] for n in range(64) for who in "abc"]
    path = write_csv(tmp_path / "r.csv", [["id", "system", "evaluator", *keys], *rows])
    command(f"import_ratings study {path}")
    judge = make_judge(admin)
    assert "gating" in command("calibrate_judge study judge")
    undo_any_import(admin, study, latest_ratings(study), "The wrong file")
    run_jobs()
    assert judge_trust(judge, study).status == "uncalibrated"


def test_a_judge_is_measured_again_when_work_is_set_aside_or_restored(admin):
    study, judge = quality_study(admin, **ALONE), make_judge(admin)
    assert "gating" in command("calibrate_judge study judge")
    person = study.members.get(user__username="simulated-0").user_id
    for aside, status in ((True, "uncalibrated"), (False, "gating")):
        set_work_aside(admin, study, person, "Careless", aside=aside)
        assert judge_trust(judge, study).status == status
