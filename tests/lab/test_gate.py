import pytest
from django.core.management import CommandError
from django.urls import reverse

from reviewapp.audit.models import Entry
from reviewapp.identity.queries import systems_by_group
from reviewapp.lab.models import Alert
from reviewapp.lab.plans import plan_run
from reviewapp.lab.standing import judge_trust, run_trust
from reviewapp.reviews.models import Ticket
from reviewapp.reviews.planning import review_tickets
from reviewapp.reviews.queue import next_assignment
from reviewapp.rubrics.library import default_rubric
from tests.judges.stand_in import by_quality
from tests.lab.studies import ALONE, command, last_run, make_judge, quality_study

GATE = "gate release --judge judge --system zq-new --baseline zq-old"


@pytest.fixture
def judge(admin):
    quality_study(admin, **ALONE)
    judge = make_judge(admin)
    command("calibrate_judge study judge")
    return judge


def release(admin, new, groups=64):
    systems = {"zq-new": new, "zq-old": lambda n: 3}
    return quality_study(admin, "release", groups, systems, rated=False, reviews_per_group=2)


def exit_code(line):
    try:
        command(line)
    except CommandError as error:
        return error.returncode
    return 0


def test_a_loss_is_weighed_against_the_tolerance(admin, judge, stand_in, client_for):
    study = release(admin, lambda n: 3 - n % 2)
    assert [exit_code(f"{GATE} --tolerance {points}") for points in (5, 10, 15)] == [1, 2, 0]
    assert "zq-new minus zq-old: -10.00 (" in command(f"{GATE} --tolerance 15")
    study.refresh_from_db()
    assert study.is_unblinded
    assert Entry.objects.filter(action="study.unblind", reason__startswith="Release").count() == 1
    assert len(stand_in.calls) == 64 + 128

    client, run = client_for(admin), reverse("judge_run", args=["release", last_run().pk])
    for route in ("overview", "judges"):
        page = client.get(reverse(route, args=["release"])).text
        assert "Pass: a loss of more than 15 points" in page and run in page
        assert "Fail:" not in page and "Still to do" not in page
    page = client.get(run).text
    assert "Fail: the loss is more than 5 points" in page and "zq-new minus zq-old on 64" in page


def test_a_gate_under_another_rubric_says_where_the_right_one_is(admin, judge):
    systems = {"zq-new": lambda n: 3, "zq-old": lambda n: 3}
    quality_study(admin, "release", 1, systems, rated=False, rubric=default_rubric())
    with pytest.raises(CommandError, match="passed in 'study' under another rubric"):
        command(GATE)


def test_a_pairwise_judge_gates_on_its_votes(admin):
    quality_study(admin)
    make_judge(admin, approach="pairwise")
    assert "on 64 of 64 sampled groups: gating" in command("calibrate_judge study judge")
    release(admin, lambda n: 3 + n % 2)
    assert "zq-new minus zq-old: 50.00 (" in command(GATE)


def test_a_judge_that_cannot_gate_and_a_mistake_leave_the_study_blinded(admin, stand_in):
    study = release(admin, lambda n: 5, groups=2)
    make_judge(admin)
    assert exit_code(GATE) == 3
    mistakes = (GATE + "er", f"{GATE} --tolerance nan", GATE.replace("zq-old", "zq-new"))
    assert [exit_code(line) for line in mistakes] == [4, 4, 4]
    next_assignment(admin, study)
    with pytest.raises(CommandError, match="People are reviewing"):
        command(GATE)
    study.refresh_from_db()
    assert not (study.is_unblinded or stand_in.calls)


def test_too_many_doubts_cannot_gate(admin, judge, stand_in):
    study = release(admin, lambda n: 5, groups=9)
    unsure = "Question 0?", "Answer 0 has quality 5."
    stand_in.answer = lambda c: by_quality(
        c, confidence=0.1 + 0.8 * ((c.data("task"), c.data()) != unsure)
    )
    with pytest.raises(CommandError, match="1 of 18 verdicts") as error:
        command(GATE)
    study.refresh_from_db()
    assert (error.value.returncode, study.is_unblinded) == (3, False)


def test_a_planted_drift_withdraws_the_right_to_gate(admin, judge, stand_in, client_for):
    study = release(admin, lambda n: 4, groups=32)
    command("monitor_judge release judge")
    batch = last_run(purpose="batch")
    assert (batch.judged, batch.batch.canary.judged, Alert.objects.count()) == (60, 64, 0)
    assert judge_trust(judge, study).status == "gating"

    stand_in.answer = lambda call: by_quality(call, shift=1)
    with pytest.raises(CommandError, match="drifted"):
        command("monitor_judge release judge")
    assert "canary's mean moved" in Alert.objects.filter(level="critical").first().message
    assert (judge_trust(judge, study).status, exit_code(GATE)) == ("advisory", 3)
    sampled = {subject[0] for subject in last_run(purpose="batch").subjects}
    assert len(sampled) == 30 < len(systems_by_group(study))
    assert {t.group_id for t in review_tickets(study).filter(lane=Ticket.Lane.FIRST)} >= sampled

    page = client_for(admin).get(reverse("judge", args=["release", "judge"]))
    assert page.text.count("Mark reviewed") == 1
    assert "Canary: mean score" in page.text

    command("run_judge release judge")
    drifted, stand_in.answer = last_run(), by_quality
    command("calibrate_judge study judge")
    assert (judge_trust(judge, study).status, run_trust(drifted).status) == ("gating", "advisory")
    assert plan_run(study, judge, "study").continues is None


@pytest.mark.parametrize(("refused", "code"), [(1, 2), (2, 3)])
def test_other_systems_do_not_dilute_the_failures_of_the_two_compared(
    admin, judge, stand_in, refused, code
):
    systems = {"zq-new": lambda n: 1 if n < refused else 3}
    systems |= dict.fromkeys(("zq-old", "zq-third", "zq-fourth"), lambda n: 3)
    study = quality_study(admin, "release", 10, systems, rated=False)
    stand_in.answer = lambda c: "No." if "quality 1" in c.data() else by_quality(c)
    assert exit_code(GATE) == code
    study.refresh_from_db()
    assert study.is_unblinded == (code != 3)


def test_a_run_that_another_model_answered_in_part_cannot_gate(admin, judge, stand_in):
    release(admin, lambda n: 4, groups=4)

    def answer(call):
        stand_in.model = "stand-in-2" if len(stand_in.calls) == 1 else None
        return by_quality(call)

    type(judge).objects.update(concurrency=1)
    stand_in.answer, stand_in.calls = answer, []
    assert exit_code(GATE) == 3
    assert last_run().served_model == "stand-in-1, stand-in-2"
