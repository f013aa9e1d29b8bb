from datetime import timedelta

import pytest
from django.db.models import F

from reviewapp.accounts.models import User
from reviewapp.errors import Conflict, NotFound, Refused
from reviewapp.identity.models import Import
from reviewapp.identity.unblinding import unblind
from reviewapp.identity.uploads import discard_all
from reviewapp.jobs.models import Job
from reviewapp.leading.bulk_rulings import rule_on_many
from reviewapp.leading.changes import change_settings
from reviewapp.leading.checks import set_check
from reviewapp.leading.unimporting import latest_ratings, undo_any_import
from reviewapp.method.decisions import Review
from reviewapp.operations.erasing import erase_user
from reviewapp.operations.verification import verify_audit
from reviewapp.reports.exports.actions import exports_of, start_export
from reviewapp.reports.exports.options import ExportOptions, Format
from reviewapp.reviews.discussions import discuss_group
from reviewapp.reviews.drafts import save_draft
from reviewapp.reviews.lead_queue import Selection
from reviewapp.reviews.models import ImportPart, Outcome, Revision
from reviewapp.reviews.queries import counted_reviews, outcome_with_code
from reviewapp.reviews.queue import next_assignment
from reviewapp.reviews.resolution import ask_for_one_more
from reviewapp.reviews.rulings import rule
from reviewapp.reviews.submitting import submit_review
from reviewapp.studies.queries import groups_of
from reviewapp.votes import ranking
from reviewapp.votes.planning import change_plan
from tests.cast import add_groups, flat_scores, review_next
from tests.leading.unimporting.state import everything, version_of
from tests.votes.polling import vote, vote_on_all


@pytest.mark.parametrize("mode", ["compare", "score", "pairwise"])
def test_each_undo_brings_back_all_that_was_before_its_import(study, evaluator, load, undo):
    def state():
        return everything(), dict(study.members.values_list("user__username", "reviews_done"))

    if study.is_pairwise:
        vote(evaluator, study)
    else:
        review_next(evaluator, study, 5, 2, decision="confirm" if study.decides else "")
    before = {}
    for seed, people in enumerate((["a", "b"], ["b", "c"], ["a", "b", "c"])):
        found = state()
        before[load(people, seed=seed)] = found
    with pytest.raises(Refused, match="Only the latest"):
        undo(min(before))
    for number in reversed(before):
        assert state() != before[number]
        undo(number)
        assert state() == before[number]
        assert verify_audit()["faults"] == []
    assert latest_ratings(study) is None
    load(["a", "b"])
    assert study.members.get(user__username="a").reviews_done == 4
    assert verify_audit()["faults"] == []


@pytest.mark.parametrize("mode", ["score", "pairwise"])
def test_the_kept_copy_is_sealed(study, load, undo):
    undo(load(["a"], [0]))
    part = ImportPart.objects.exclude(contents=[]).get()
    part.contents[0][1] += 1
    part.save()
    assert "no longer matches" in verify_audit()["faults"][0]


def test_someone_whom_the_file_named_is_then_given_its_groups(study, evaluator, load, undo):
    number = load([evaluator.username], [0, 1])
    given = [review_next(evaluator, study, 5, 2, decision="") for _group in range(2)]
    assert next_assignment(evaluator, study) is None
    undo(number)
    given += [review_next(evaluator, study, 5, 2, decision="") for _group in range(2)]
    assert len(set(given)) == 4


@pytest.mark.parametrize("mode", ["pairwise"])
def test_undone_votes_give_their_budget_back(study, admin, evaluator, load, undo):
    change_plan(admin, study, pairing="all", budget=4, repeat_percent=0)
    number = load([evaluator.username])
    assert vote_on_all(evaluator, study) == []
    undo(number)
    assert len({ballot.group_id for ballot in vote_on_all(evaluator, study)}) == 4


def test_what_its_author_wrote_here_stays(study, evaluator, load, undo):
    number = load([evaluator.username])
    review = Review(flat_scores(study, 5, 2))
    submit_review(evaluator, study, "G-0001", review)
    save_draft(evaluator, study, "G-0002", {"scores.C-01.accuracy": ("4", 1)})
    undo(number)
    assert [each.latest.review for each in counted_reviews(study)] == [review]
    resumed = next_assignment(evaluator, study)
    assert (resumed.code, list(resumed.draft)) == ("G-0002", ["scores.C-01.accuracy"])
    assert study.members.get(user=evaluator).reviews_done == 1
    assert verify_audit()["faults"] == []


def test_an_undo_that_stopped_holds_unblinding_up_and_can_go_on(study, admin, lead, load, undo):
    number = load(["a"])
    undo_any_import(lead, study, number, "The wrong file")
    with pytest.raises(Conflict, match="still being worked on"):
        undo(number)
    Job.objects.filter(state="queued").update(state="cancelled")
    with pytest.raises(Conflict, match="not yet all undone"):
        unblind(admin, study, reason="Done")
    undo(number)
    assert not Revision.objects.exists()


def test_a_file_that_was_refused_part_way_and_discarded_can_be_undone(load, undo):
    number = load(["a"])
    Import.objects.filter(pk=number).update(state="draft")
    discard_all(Import.objects.filter(pk=number))
    undo(number)
    assert not Revision.objects.exists()


def test_who_may_undo_and_when(study, admin, lead, evaluator, load):
    number = load(["a"])
    with pytest.raises(NotFound):
        undo_any_import(evaluator, study, number, "Mine")
    with pytest.raises(Refused, match="Give a reason"):
        undo_any_import(lead, study, number, " ")
    unblind(admin, study, reason="Done")
    with pytest.raises(Refused, match="unblinded"):
        undo_any_import(lead, study, number, "Too late")


def test_a_lead_undoes_from_the_page_or_the_api(study, lead, load, client_for, api_for, run_jobs):
    first, second = load(["a"]), load(["b"])
    client, api = client_for(lead), api_for(lead)
    address = f"/s/study/data/undo/{second}/"
    assert address in client.get("/s/study/data/").text
    client.post(address, {"reason": "The wrong file"})
    run_jobs()
    assert api.delete(f"/api/v1/studies/study/imports/{first}?reason=Wrong").status_code == 202
    run_jobs()
    listed = api.get("/api/v1/studies/study/imports").json()
    assert [each["state"] for each in listed] == ["undone", "undone", "done"]
    assert not Revision.objects.exists()


@pytest.mark.parametrize("mode", ["pairwise"])
def test_a_groups_stored_ranking_is_not_taken_for_the_next_files(
    study, lead, load, undo, run_jobs, monkeypatch
):
    people, group = [f"voter-{n}" for n in range(5)], groups_of(study).first()
    monkeypatch.setattr(ranking, "MIN_PROMPTS", 1)
    number = load(people)
    ranking.current_ranking(lead, group)
    run_jobs()
    undo(number)
    load(people, seed=1)
    Job.objects.update(seen_at=F("seen_at") - timedelta(hours=1))
    assert ranking.current_ranking(lead, group)[0] == ranking.rank_group(group)


@pytest.mark.parametrize("mode", ["compare", "score"])
def test_rulings_in_bulk_go_with_the_file_and_can_be_made_on_the_next(study, lead, load, undo):
    def rule_on_all():
        return rule_on_many(lead, study, Selection("all"), confirms=study.decides)

    number = load(["a", "b"])
    assert rule_on_all()
    rule(lead, study, "G-0001", "exclude", rationale="Off topic", seen=version_of(study))
    undo(number)
    assert [each.code for each in Outcome.objects.exclude(ruling=None)] == ["G-0001"]
    load(["a", "b"], seed=1)
    assert not Outcome.objects.filter(status="disputed").exists()
    assert rule_on_all()
    before = everything()
    undo(load(["c"]))
    assert everything() == before
    assert verify_audit()["faults"] == []


def test_one_more_review_is_still_one_more(study, lead, evaluator, load, undo):
    number = load(["a", "b", "c"])
    ask_for_one_more(lead, study, "G-0001", seen=version_of(study))
    undo(number)
    for _group in range(4):
        review_next(evaluator, study, 5, 2, decision="")
    assert outcome_with_code(study, "G-0001").status == "scored"


def test_checks_do_not_wait_for_a_count_that_was_undone(study, admin, evaluator, load, undo):
    add_groups(study, 12)
    checks = {f"G-{n:04d}" for n in range(5, 13)}
    for code in checks:
        set_check(admin, study, code, "mixed", levels={"C-01": 5, "C-02": 2})
    change_settings(admin, study, check_every=2)
    number = load([evaluator.username])
    for _group in range(6):
        review_next(evaluator, study, 5, 2, decision="")
    undo(number)
    assert checks & {review_next(evaluator, study, 5, 2, decision="") for _group in range(2)}


def test_someone_who_was_shown_others_reviews_is_not_independent_again(
    study, lead, evaluator, load, undo
):
    number = load([evaluator.username, "a"])
    discuss_group(lead, study, "G-0001", "Why?", seen=version_of(study))
    undo(number)
    for _group in range(4):
        review_next(evaluator, study, 5, 2, decision="")
    influenced = counted_reviews(study).filter(last_independent=None)
    assert [each.group.code for each in influenced] == ["G-0001"]
    load(["a"])


def test_erasing_someone_discards_exports_made_before_the_undo(study, admin, load, undo, run_jobs):
    number = load(["a"])
    start_export(admin, study, ExportOptions(Format.JSONL, names=True))
    assert [job.state for job in run_jobs()] == ["done"]
    undo(number)
    erase_user(admin, User.objects.get(username="a"))
    assert not exports_of(study).exists()
    assert verify_audit()["faults"] == []
