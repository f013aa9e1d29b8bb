import csv
import io
import re
from xml.etree import ElementTree

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from reviewapp.formats.tables import Source
from reviewapp.identity.copying import copy_study
from reviewapp.identity.ratings import import_ratings
from reviewapp.reports.models import Report
from reviewapp.studies.actions import end_independence
from tests.browser import accessibility_violations
from tests.cast import review_next
from tests.reports.studies import rated_study, simulated_ratings, unblinded


@pytest.fixture
def page(admin, client_for, run_jobs):
    """`page(name, ...)` waits for the jobs that the page starts, and returns its response."""
    client = client_for(admin)

    def get(name, *arguments, slug="study", **query):
        while (
            response := client.get(reverse(name, args=[slug, *arguments]), query)
        ) and run_jobs():
            pass
        assert response.status_code == 200
        return response

    return get


def test_a_lead_is_asked_before_seeing_agreement(study, page):
    assert "but not towards reliability" in page("reliability").text
    assert not Report.objects.exists()


def test_the_empty_pages_say_what_is_missing(admin, study, page):
    end_independence(admin, study)
    assert "Nobody has judged a group independently yet" in page("reliability").text
    assert "once the study is unblinded" in page("results").text
    assert "Nothing has been judged yet" in page("study_report").text


@pytest.mark.parametrize("sides", [("", ""), ("simulated-1", ""), ("simulated-2", "simulated-4")])
def test_a_cell_opens_the_candidates_that_it_counts(admin, page, tmp_path, sides):
    end_independence(admin, rated_study(admin, tmp_path, prompts=6, people=4))
    given = {}
    for row in csv.DictReader((tmp_path / "ratings.csv").read_text().splitlines()):
        given.setdefault((row["id"], row["system"]), {})[row["evaluator"]] = row["accuracy"]
    choice = {"criterion": "accuracy", "first": sides[0], "second": sides[1]}
    response = page("reliability", **choice)
    assert "ratings" in response.context["standing"].report.get_deferred_fields()
    matrix = response.text
    for row, column in ("44", "43"):
        found = [
            candidate
            for candidate, scores in given.items()
            for one in scores
            for other in scores
            if one != other and (scores[one], scores[other]) == (row, column)
            if sides[0] in ("", one) and sides[1] in ("", other)
        ]
        assert (
            re.findall(rf'"(\d+) times {row} against {column}"', matrix)
            == [str(len(found))][: len(found)]
        )
        listed = page("reliability_splits", row=row, column=column, **choice).context["splits"]
        assert len(listed) == len(set(found))
        assert all({int(row), int(column)} <= {s[0] for s in split.scores} for split in listed)


def test_downloads_hold_the_pages_figures_and_names_stay_text(admin, page, tmp_path):
    unblinded(admin, rated_study(admin, tmp_path, levels={"=1+1": 4, "<b>old</b>": 2}))
    results = page("results").text
    assert "=1+1 is better than &lt;b&gt;old&lt;/b&gt;" in results
    assert "<b>" not in results + page("study_report").text
    for name in ("agreement", "scores", "ranking", "head-to-head"):
        assert ElementTree.fromstring(page("report_file", f"{name}.svg").content).tag.endswith(
            "svg"
        )
    tables = {
        name: list(csv.reader(io.StringIO(page("report_file", f"{name}.csv").text)))
        for name in ("agreement", "evaluators", "systems", "comparisons")
    }
    assert all(len(row) == len(rows[0]) for rows in tables.values() for row in rows)
    score = page("report_file", "report.json").json()["systems"]["=1+1"]["score"]
    assert tables["systems"][1][:6] == ["'=1+1", "score", "", *map(str, score.values())]
    assert f"{score['value']:.1f}" in results


def test_copies_are_followed_against_the_system_that_they_share(admin, page, tmp_path):
    levels = {"baseline": 3, "week-1": 3.2}
    study = rated_study(admin, tmp_path, levels=levels)
    copy = copy_study(admin, unblinded(admin, study), "copy")
    assert "against a baseline" not in page("results").text
    import_ratings(admin, copy, Source(simulated_ratings(tmp_path, 20, levels | {"week-1": 4.5})))
    unblinded(admin, copy)
    series = page("results", slug="copy", baseline="baseline").context["series"]
    assert [(each.slug, met.first, met.total.verdict) for each, met in series.rows] == [
        ("study", "week-1", "inconclusive"),
        ("copy", "week-1", "better"),
    ]


def test_the_planner_answers_and_keeps_bad_input(study, page):
    sizes = page("planner", difference=5, spread=10).context["sizes"]
    assert sizes == {"paired": 34, "independent": 64, "wins": 194}
    assert 'value="-1"' in page("planner", spread=-1).text


def test_an_upload_is_its_owners_alone_and_is_not_kept(evaluator, admin, client_for, run_jobs):
    client, rows = client_for(evaluator), b"id,system,evaluator,tone\n1,a,x,3\n1,a,y,4\n2,a,x,9\n"
    address = client.post(
        reverse("agreement"), {"file": SimpleUploadedFile("r.csv", rows), "weighting": "linear"}
    ).url
    run_jobs()
    assert "line 4" in client.get(address).text
    assert client_for(admin).get(address).status_code == 404
    assert default_storage.listdir("agreement") == ([], [])


def test_a_lead_reads_reliability_and_results_in_a_browser(admin, open_page, worker, tmp_path):
    from playwright.sync_api import expect

    study = rated_study(admin, tmp_path)
    tab = open_page(admin, reverse("reliability", args=["study"]))
    tab.get_by_role("button", name="Show the page").click()
    expect(tab.locator("h1")).to_have_text("Evaluators agree on 1 of 2 criteria")
    tab.set_viewport_size({"width": 1000, "height": 800})
    agreement = tab.get_by_role("group", name="Agreement", exact=True)
    assert agreement.evaluate("table => table.scrollWidth - table.clientWidth") == 0
    violations = accessibility_violations(tab)
    tab.locator("#pick-criterion").select_option("accuracy")
    expect(tab.locator("#scores h2")).to_have_text("Accuracy: who scored what")
    tab.get_by_role("link", name=re.compile("times 3 against 4")).click()
    expect(tab.locator("h1")).to_contain_text("scored 3 and 4")
    violations += accessibility_violations(tab)

    unblinded(admin, study)
    tab.get_by_role("link", name="Results").click()
    expect(tab.locator("h1")).to_have_text("model-new is better than model-old")
    violations += accessibility_violations(tab)
    tab.get_by_role("link", name="Study report", exact=True).click()
    expect(tab.locator(".document")).to_have_css("max-width", "1088px")
    violations += accessibility_violations(tab)

    tab.goto(reverse("agreement"))
    tab.get_by_label("Ratings file").set_input_files(tmp_path / "ratings.csv")
    tab.get_by_role("button", name="Measure").click()
    expect(tab.locator("h1")).to_have_text("Evaluators agree on 1 of 2 criteria")
    assert violations == []


def test_reviews_made_here_bring_winners_reasons_and_a_position_check(
    admin, study, evaluator, colleague, page
):
    reason = {"C-01": {"accuracy": "The date is wrong. <b>1999</b>"}}
    review_next(evaluator, study, 5, 3)
    review_next(colleague, study, 2, 4, justifications=reason, rationale="The second is right.")
    end_independence(admin, study)
    overview = page("reliability").text
    assert "or both a tie, in 0% of cases" in overview
    assert "First position wins" in overview
    assert "The date is wrong." in page("reliability_splits", criterion="accuracy").text
    report = page("study_report").text
    assert "The date is wrong. &lt;b&gt;1999" in report and "The second is right." in report
