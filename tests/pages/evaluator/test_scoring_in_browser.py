"""The scoring screen as an evaluator meets it, and the ways in which work could be lost."""

import re

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from reviewapp.database.transactions import writing
from reviewapp.leading.checks import remove_check, set_check
from reviewapp.method.scoring import criterion_order
from reviewapp.reviews.models import Assignment, Revision
from reviewapp.rubrics.actions import add_version
from reviewapp.rubrics.library import default_rubric
from reviewapp.studies.models import Group
from tests.browser import accessibility_violations
from tests.cast import PASSWORD, add_groups, criterion, make_rubric, make_study
from tests.deployment.services import eventually

FIVE = [criterion(key) for key in ("accuracy", "clarity", "depth", "relevance", "tone")]
TWENTY_KEYS = "55555" + "44444" + "33333" + "12345"
LONG_ANSWER = "Answer {candidate} to question {group}. " + "It goes on at some length. " * 120


@pytest.fixture
def start(open_page, admin, evaluator):
    def start(size=2, rubric=None, *, page_options=None, **settings):
        study = make_study(
            admin, size=size, evaluators=[evaluator], rubric=rubric or make_rubric(), **settings
        )
        page = open_page(evaluator, "/s/study/review/", **(page_options or {}))
        expect(page.locator("#save-state")).to_have_text("Saved")
        return study, page

    return start


def shown_codes(page):
    return page.locator(".candidate-card").evaluate_all("cards => cards.map(c => c.dataset.code)")


def checked(page):
    return "".join(page.locator(".rating :checked").evaluate_all("all => all.map(r => r.value)"))


def expect_group(page, code):
    expect(page.locator("#group-code")).to_have_text(code)
    page.wait_for_load_state()  # a whole page shows its code before its scripts take keys


def expect_saved(page):
    expect(page.locator("#save-state")).to_have_text("Saved")
    page.wait_for_load_state()


def test_four_candidates_on_five_criteria_take_21_keys_and_no_scrolling(start):
    study, page = start(
        4, make_rubric(*FIVE[:4], criterion("tone", name="Consistency of its tone"))
    )
    codes = shown_codes(page)
    is_whole = "name => name.scrollWidth <= name.clientWidth && name.scrollHeight < 36"
    assert page.locator("[data-criterion=tone] .criterion span").first.evaluate(is_whole)
    for control in page.locator(".rating, .decision-line .button, .anchors .current").all():
        expect(control).to_be_in_viewport(ratio=1)
    page.evaluate("window.stayed = true")
    page.keyboard.type(TWENTY_KEYS)
    page.keyboard.press("Enter")
    expect_group(page, "G-0002")
    expect(page).to_have_url(re.compile("/review/G-0002/$"))
    assert page.evaluate("window.stayed")
    assert checked(page) == ""
    revision = Revision.objects.get()
    order = [c.key for c in criterion_order(study.current_version.rubric, seed_of(study))]
    assert revision.scores[codes[3]] == dict(zip(order, [1, 2, 3, 4, 5], strict=True))
    assert (revision.decision, revision.winner) == ("confirm", codes[0])
    assert revision.assignment.order == codes


def seed_of(study):
    return f"{study.pk}:{Assignment.objects.first().evaluator_id}"


def test_totals_appear_only_when_every_score_is_in(start):
    _, page = start()
    page.keyboard.type("554")
    expect_saved(page)
    expect(page.locator(".candidate-card .total")).to_have_text(["", ""])
    page.keyboard.press("Enter")
    expect(page.locator(".problem")).to_have_text("Give the remaining scores first.")
    page.keyboard.type("4")
    expect(page.locator(".candidate-card .total")).to_have_text(["100.0", "80.0"])
    expect(page.locator(".standing")).to_contain_text("leads by 20.0")
    expect(page.locator(".confidence")).to_have_text("high confidence")


def test_a_held_key_neither_scores_twice_nor_submits(start):
    _, page = start()
    for _ in range(4):
        page.keyboard.down("4")
    page.keyboard.up("4")
    assert checked(page) == "4"
    page.keyboard.down("Enter")
    page.keyboard.type("433")
    expect(page.locator(".leader")).to_be_visible()
    page.keyboard.down("Enter")
    expect_saved(page)
    assert not Revision.objects.exists()


def test_each_decision_by_keyboard(start):
    _, page = start(3, groups=4)
    overridden = shown_codes(page)[2]
    page.keyboard.type("554433o")
    expect(page.locator(".winners")).to_be_focused()
    page.keyboard.type("2")
    page.keyboard.press("Enter")
    expect(page.locator(".problem")).to_contain_text("Write a rationale")
    page.keyboard.type("Only this one is safe to run.")
    page.keyboard.press("Enter")

    expect_group(page, "G-0002")
    page.keyboard.type("554433t")
    expect(page.get_by_label("Rationale")).to_be_focused()
    page.keyboard.type("Too close.\n")

    expect_group(page, "G-0003")
    page.keyboard.type("xThe prompt is cut off.\n")

    expect_group(page, "G-0004")
    chosen = shown_codes(page)[1]
    page.keyboard.type("444433\n")
    expect(page.locator(".winners")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator(".problem")).to_have_text("Choose the winner.")
    page.keyboard.type("2\n")

    expect(page.get_by_role("heading", name="All done")).to_be_visible()
    assert list(Revision.objects.order_by("pk").values_list("decision", "winner", "rationale")) == [
        ("override", overridden, "Only this one is safe to run."),
        ("tie", "", "Too close."),
        ("exclude", "", "The prompt is cut off."),
        ("confirm", chosen, ""),
    ]


def test_a_cancelled_rationale_is_not_submitted(start):
    _, page = start()
    page.keyboard.type("5533t")
    expect(page.get_by_label("Rationale")).to_be_focused()
    page.keyboard.type("Perhaps a tie.")
    page.keyboard.press("Escape")
    page.keyboard.press("Enter")
    expect_group(page, "G-0002")
    assert Revision.objects.values_list("decision", "rationale").get() == ("confirm", "")


def test_reasons_are_asked_for_after_the_scoring(start):
    _, page = start(rubric=make_rubric(justify="extremes"))
    page.keyboard.type("543")
    expect_saved(page)
    expect(page.locator(".reason:visible")).to_have_count(0)
    page.keyboard.type("1")
    expect(page.locator(".reason:visible").first).to_be_focused()
    page.keyboard.type("Right in all 3 steps.\nOff topic.\n\n")
    expect_group(page, "G-0002")
    reasons = [
        text for each in Revision.objects.get().justifications.values() for text in each.values()
    ]
    assert sorted(reasons) == ["Off topic.", "Right in all 3 steps."]


def test_a_failed_gate_is_passed_over_and_counts_as_one(start):
    gated = criterion("depth", requires={"criterion": "accuracy", "at_least": 3})
    _, page = start(rubric=make_rubric(criterion("accuracy"), gated))
    page.keyboard.type("245")
    expect(page.locator(".candidate-card .total")).to_have_text(["30.0", "90.0"])


def test_an_optional_criterion_is_scored_on_all_or_none(start):
    _, page = start(rubric=make_rubric(criterion("accuracy"), criterion("humour", optional=True)))
    first, second = page.locator(".candidate-card").all()
    for card, score in ((first, "5"), (second, "3")):
        card.get_by_role("radiogroup", name="Accuracy").get_by_label(score).check()
    expect(page.locator(".candidate-card .total")).to_have_text(["100.0", "60.0"])
    first.get_by_role("radiogroup", name="Humour").get_by_label("1").check()
    expect(page.locator(".standing")).to_contain_text("Scores left: 1")
    page.keyboard.press("Backspace")
    expect(page.locator(".candidate-card .total")).to_have_text(["100.0", "60.0"])


def test_a_score_only_study_asks_for_no_decision(start):
    _, page = start(1, mode="score")
    expect(page.get_by_role("button", name="Override")).to_have_count(0)
    page.keyboard.type("44\n")
    expect_group(page, "G-0002")
    assert Revision.objects.get().decision == ""


def test_scores_survive_an_expired_sign_in(start, evaluator):
    _, page = start(4, make_rubric(*FIVE))
    Session.objects.all().delete()
    page.keyboard.type(TWENTY_KEYS + "\n")
    expect(page.locator("#save-state")).to_have_text("Not saved")
    page.get_by_role("link", name="Sign in again").click()
    page.get_by_label("Username").fill(evaluator.username)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.keyboard.press("Enter")
    expect_saved(page)
    assert checked(page) == TWENTY_KEYS
    page.keyboard.press("Enter")
    expect_group(page, "G-0002")
    assert Revision.objects.count() == 1


def test_nothing_is_saved_under_someone_who_signed_in_in_another_tab(start, admin, open_page):
    _, page = start()
    page.keyboard.type("5544")
    expect(page.locator(".leader")).to_be_visible()
    other = open_page(admin, "/s/study/review/")
    page.context.add_cookies(other.context.cookies())
    page.keyboard.press("Enter")
    expect(page.locator("#save-state")).to_have_text("Not saved")
    assert not Revision.objects.exists()


def test_scores_survive_a_dropped_connection_and_a_reload(start, network):
    _, page = start()
    network.loses_requests = "/draft/"
    page.keyboard.type("5533\n")
    expect(page.locator("#trouble")).to_contain_text("the server cannot be reached")
    page.reload()
    expect(page.locator("#save-state")).to_have_text("Not saved")
    assert checked(page) == "5533"
    network.loses_requests = ()
    page.evaluate("dispatchEvent(new Event('online'))")
    expect_saved(page)  # Enter would otherwise share the fate of a retry that is already lost
    page.keyboard.press("Enter")
    expect_group(page, "G-0002")
    expect(page.locator("#trouble")).to_be_hidden()
    assert page.evaluate("localStorage.length") == 0


def test_a_turn_keeps_its_code_and_its_draft_as_checks_come_and_go(start, admin, network):
    study, page = start(groups=4)
    set_check(admin, study, "G-0004", "retired", result="tie")
    page.keyboard.type("5533\n")
    expect_group(page, re.compile(r"B-\d+"))
    code = page.locator("#group-code").inner_text()
    network.loses_requests = "/draft/"
    page.keyboard.type("4422\n")
    expect(page.locator("#trouble")).to_contain_text("the server cannot be reached")
    remove_check(admin, study, "G-0004")
    page.reload()
    expect(page.locator("#save-state")).to_have_text("Not saved")
    expect_group(page, code)
    assert checked(page) == "4422"
    network.loses_requests = ()
    page.evaluate("dispatchEvent(new Event('online'))")
    expect_saved(page)
    page.keyboard.press("Enter")
    expect_group(page, "G-0003")
    assert Revision.objects.count() == 2


def test_a_submission_whose_answer_is_lost_can_be_sent_again(start, network):
    _, page = start()
    network.loses_answers = "/submit/"
    page.keyboard.type("5533\n")
    expect(page.locator("#save-state")).to_have_text("Not saved")
    eventually(Revision.objects.exists)
    network.loses_answers = ()
    page.keyboard.press("Enter")
    expect_group(page, "G-0002")
    assert Revision.objects.count() == 1


@pytest.mark.parametrize("decision", ["o", "\n"])
def test_on_a_slow_link_keys_typed_after_a_decision_change_no_score(start, network, decision):
    _, page = start()
    network.is_flowing.clear()
    page.keyboard.type(f"5533{decision}1")
    assert checked(page) == "5533"


def test_two_tabs_add_to_one_draft(start):
    _, page = start()
    second = page.context.new_page()
    second.goto(page.url)
    expect_saved(second)
    page.keyboard.type("55")
    expect_saved(page)
    second.keyboard.press("ArrowRight")
    second.keyboard.type("33")
    expect(second.locator(".candidate-card .total")).to_have_text(["100.0", "60.0"])


def test_back_shows_the_earlier_scores_and_the_next_group_stays_blank(start):
    _, page = start(4)
    codes = shown_codes(page)
    page.keyboard.type("55443312\n")
    expect_group(page, "G-0002")
    page.go_back()
    expect_group(page, "G-0001")
    expect(page.locator(".leader")).to_be_visible()
    assert (shown_codes(page), checked(page)) == (codes, "55443312")
    page.keyboard.press("Enter")
    expect_group(page, "G-0002")
    assert checked(page) == ""
    assert Revision.objects.count() == 1


def test_an_open_form_is_saved_under_its_own_rubric(start, admin):
    study, page = start()
    with writing():
        study.rubric_version = add_version(admin, study, make_rubric(*FIVE))
        study.save(update_fields=["rubric_version"])
    page.keyboard.type("5533\n")
    expect_group(page, "G-0002")
    assert Revision.objects.get().rubric_version.number == 1
    expect(page.locator(".rating")).to_have_count(10)


def test_a_skipped_group_keeps_its_draft_and_is_offered_last(start):
    _, page = start(groups=2)
    page.keyboard.type("54s")
    expect_group(page, "G-0002")
    page.keyboard.type("5533\n")
    page.get_by_role("link", name="Open G-0001").click()
    expect_saved(page)
    assert checked(page) == "54"


def test_thirteen_candidates_keep_the_current_one_in_view(start):
    _, page = start(13)
    page.keyboard.type("34" * 12)
    expect(page.locator(".rating.current")).to_be_in_viewport(ratio=1)
    expect(page.locator(".strip .current")).to_have_text(re.compile(shown_codes(page)[12]))
    page.keyboard.type("55")
    expect(page.locator(".strip .leader")).to_contain_text("100.0")
    assert accessibility_violations(page) == []


def test_a_long_prompt_unfolds_and_the_keys_can_be_switched_off(start):
    _, page = start()
    Group.objects.update(prompt="A line.\n\n" * 40)
    page.reload()
    whole = page.get_by_role("button", name="Whole prompt")
    page.keyboard.press("p")
    expect(whole).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("?")
    page.get_by_label("Use these keys").uncheck()
    page.get_by_role("button", name="Close").click()
    page.keyboard.type("p5")
    assert (whole.get_attribute("aria-pressed"), checked(page)) == ("true", "")


def test_a_phone_needs_no_sideways_scrolling(start):
    options = {"viewport": {"width": 375, "height": 700}, "has_touch": True}
    study, page = start(rubric=default_rubric(), groups=1, page_options=options)
    add_groups(study, 1, text=LONG_ANSWER)
    for row in page.get_by_role("radiogroup").all():
        row.get_by_label("4").tap()
    page.get_by_role("button", name="Choose the winner").tap()
    page.locator("[data-wins]").first.tap()
    assert accessibility_violations(page) == []
    page.get_by_role("button", name="Submit").tap()
    expect_group(page, "G-0002")
    assert page.evaluate("document.documentElement.scrollWidth") == 375
