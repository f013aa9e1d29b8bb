from playwright.sync_api import expect

from reviewapp.studies.actions import end_independence
from reviewapp.studies.queries import groups_of
from tests.browser import accessibility_violations
from tests.judges.stand_in import by_quality
from tests.lab.studies import command, make_judge, quality_study, rate


def test_a_lead_adds_calibrates_and_inspects_a_judge(admin, lead, worker, open_page, stand_in):
    study = quality_study(admin, groups=15, leads=[lead])
    stand_in.answer = lambda call: by_quality(call, shift=2)
    page = open_page(lead, "/s/study/judges/")
    page.get_by_role("link", name="Add a judge").click()
    expect(page.get_by_text("Suggested: reference or direct")).to_be_visible()
    page.get_by_label("Name", exact=True).fill("not a name")
    page.get_by_label("Model", exact=True).fill("stand-in-1")
    page.get_by_label("Direct.").check()
    page.get_by_role("button", name="Save the judge").click()
    expect(page.get_by_role("alert").filter(has_text="A name is")).to_be_visible()
    page.get_by_label("Name", exact=True).fill("careful")
    page.get_by_role("button", name="Save the judge").click()
    page.get_by_role("link", name="Calibrate").click()
    expect(page.locator("h1")).to_have_text("This will take about 30 calls")
    assert not stand_in.calls
    assert study.members.get(user=lead).is_independent
    page.get_by_role("button", name="Start").click()
    page.get_by_role("button", name="Show the page").click()
    # While the job shows, the page has yet to reload once more.
    expect(page.locator("body:not(:has(.job)) h1")).to_contain_text("careful is unfit")
    page.wait_for_load_state()
    expect(page.get_by_text("The judge is lenient")).to_be_visible()
    assert accessibility_violations(page) == []
    page.locator("a.code").first.click()
    expect(
        page.get_by_text("People: 1, 1, 1").or_(page.get_by_text("People: 2, 2, 2")).first
    ).to_be_visible()


def test_a_calibration_says_when_the_team_is_too_small(
    admin, lead, evaluator, client_for, stand_in
):
    study = quality_study(admin, groups=2, rated=False, leads=[lead], evaluators=[evaluator])
    end_independence(lead, study)
    make_judge(admin)
    command("calibrate_judge study judge")
    client, address = client_for(lead), "/s/study/judges/named/judge/"
    assert "needs 2 more people" in client.get(address).text
    rate(admin, study, groups_of(study), people=1)
    assert "needs 1 more person" in client.get(address).text
    rate(admin, study, groups_of(study), people=2)
    page = client.get(address).text
    assert "still need 2 independent reviews" in page and "The team needs" not in page


def test_a_lead_revises_in_the_lab(admin, lead, worker, open_page):
    end_independence(lead, quality_study(admin, groups=1, rated=False, leads=[lead]))
    make_judge(admin, "first", persona="accuracy")
    make_judge(admin, "second", persona="safety")
    page = open_page(lead, "/s/study/judges/lab/?group=G-0001")
    cast = {"Professor": "first", "Postdoc": "first", "Reviewer": "second", "Engineer": "lead"}
    for role, name in cast.items():
        page.get_by_label(role, exact=True).select_option(label=name)
    page.get_by_role("button", name="Start").click()
    page.get_by_label("Revision of C-01").fill("Now it has quality 4.")
    assert accessibility_violations(page) == []
    page.get_by_role("button", name="Send the revisions").click()
    expect(page.get_by_text("suggested: accept")).to_have_count(1)
