"""What people do between two parts of an undo."""

import pytest
from django.core.management import CommandError

from reviewapp.database.transactions import writing
from reviewapp.errors import Conflict, Refused
from reviewapp.identity import local_ratings
from reviewapp.identity.models import Import
from reviewapp.jobs.models import Job
from reviewapp.leading import unimporting
from reviewapp.leading.bulk_rulings import rule_on_many
from reviewapp.leading.changes import change_settings
from reviewapp.leading.unimporting import undo_any_import
from reviewapp.method.decisions import Review
from reviewapp.operations.verification import verify_audit
from reviewapp.reports import actions as reports
from reviewapp.reports.advice import caveats
from reviewapp.reports.exports.actions import start_export
from reviewapp.reports.exports.options import ExportOptions, Format
from reviewapp.reports.findings import Findings
from reviewapp.reviews.lead_queue import Selection
from reviewapp.reviews.models import Assignment, Outcome, Revision, Ticket
from reviewapp.reviews.outcomes import recompute
from reviewapp.reviews.planning import recount
from reviewapp.reviews.queries import counted_reviews
from reviewapp.reviews.queue import next_assignment
from reviewapp.reviews.rulings import rule
from reviewapp.reviews.submitting import submit_review
from reviewapp.votes.ballots import next_ballot
from reviewapp.votes.models import Pair
from reviewapp.votes.queries import counted_votes
from reviewapp.votes.rulings import rule_on_pair
from reviewapp.votes.settling import settle_pairs
from reviewapp.votes.voting import cast_vote
from tests.cast import flat_scores
from tests.leading.unimporting.state import everything, version_of

MODES = ["compare", "score", "pairwise"]


@pytest.fixture
def meanwhile(monkeypatch):
    """`meanwhile(act)` has `act(n)` called before the first part, and after each nth."""

    def between_parts(act):
        undo_part, done = unimporting._undo_part, []

        def act_then_undo(*arguments):
            act(len(done))
            done.append(undo_part(*arguments))
            return done[-1]

        monkeypatch.setattr(unimporting, "_undo_part", act_then_undo)

    return between_parts


def take(user, study):
    return (next_ballot if study.is_pairwise else next_assignment)(user, study)


def submit(user, study, turn):
    if study.is_pairwise:
        cast_vote(user, study, turn.pk, "left")
    else:
        review = Review(flat_scores(study, 5, 2), decision="confirm" if study.decides else "")
        submit_review(user, study, turn.code, review)
    return turn.pk


def counted(study):
    if study.is_pairwise:
        return sorted(counted_votes(study).values_list("assignment", flat=True))
    return sorted(counted_reviews(study).values_list("pk", flat=True))


def assert_all_follows_from_the_judgements(study):
    stored = everything()
    with writing():
        recount(study, Ticket.objects.values_list("pk", flat=True))
        settle_pairs(Pair.objects.values_list("pk", flat=True))
        if not study.is_pairwise:
            recompute(study, Outcome.objects.values_list("pk", flat=True))
    assert everything() == stored
    turns = Assignment.objects.filter(pk__in=counted(study))
    for member in study.members.all():
        assert member.reviews_done == turns.filter(evaluator=member.user).count()
    assert verify_audit()["faults"] == []


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("is_in_the_file", [True, False])
def test_no_work_is_lost_and_the_queue_still_covers_every_group(
    study, lead, evaluator, load, undo, meanwhile, is_in_the_file
):
    change_settings(lead, study, reviews_per_group=3)  # so the file's groups still have room
    number = load(["a", evaluator.username if is_in_the_file else "b"], [0, 1])
    held, acknowledged = [], []

    def work(parts_done):
        """So each turn is taken before a part, and submitted after it."""
        if held:
            acknowledged.append(submit(evaluator, study, held.pop()))
        if turn := take(evaluator, study):
            held.append(turn)

    meanwhile(work)
    undo(number)
    assert len(acknowledged) > 1
    assert counted(study) == acknowledged
    assert_all_follows_from_the_judgements(study)
    while turn := take(evaluator, study):
        submit(evaluator, study, turn)
    groups = Assignment.objects.filter(pk__in=counted(study)).values_list("group", flat=True)
    assert len(groups) == len(set(groups)) == 4


def test_a_revision_of_an_imported_review_is_kept_or_refused(
    study, evaluator, load, undo, meanwhile
):
    number = load([evaluator.username])
    review, kept, refused = Review(flat_scores(study, 1, 5)), set(), set()

    def revise(parts_done):
        for code in {f"G-000{n}" for n in range(1, 5)} if parts_done == 1 else ():
            try:
                submit_review(evaluator, study, code, review)
                kept.add(code)
            except Refused:
                refused.add(code)

    meanwhile(revise)
    undo(number)
    assert kept and refused
    assert {each.code: each.latest.review for each in counted_reviews(study)} == dict.fromkeys(
        kept, review
    )
    while turn := take(evaluator, study):
        submit(evaluator, study, turn)
    assert len(counted(study)) == 4
    assert_all_follows_from_the_judgements(study)


@pytest.mark.parametrize("mode", ["compare", "score"])
def test_no_ruling_without_a_reason_outlives_the_ratings(study, lead, load, undo, meanwhile):
    number, ruled = load(["a", "b"]), []

    def rule_on_all(parts_done):
        if parts_done == 1:
            rule(lead, study, "G-0001", "exclude", rationale="Off topic", seen=version_of(study))
        ruled.append(rule_on_many(lead, study, Selection("all"), confirms=study.decides))

    meanwhile(rule_on_all)
    undo(number)
    assert any(ruled[1:])
    statuses = list(Outcome.objects.order_by("number").values_list("status", flat=True))
    assert statuses == ["excluded", "waiting", "waiting", "waiting"]
    assert Outcome.objects.exclude(ruling=None).count() == 1
    assert_all_follows_from_the_judgements(study)


def test_a_ruling_on_what_a_part_has_since_changed_is_refused(study, lead, load, undo):
    number, seen = load(["a"]), version_of(study)
    undo(number)
    with pytest.raises(Conflict, match="Look again"):
        rule(lead, study, "G-0001", "exclude", rationale="Low scores", seen=seen)


@pytest.mark.parametrize("mode", ["pairwise"])
def test_a_ruling_on_a_pair_stays(study, lead, load, undo, meanwhile):
    number = load(["a", "b"])

    def rule_on_one(parts_done):
        if parts_done == 1:
            pair = Pair.objects.earliest("pk")
            rule_on_pair(lead, study, pair, "tie", "Both are right", seen=pair.version)

    meanwhile(rule_on_one)
    undo(number)
    assert [(pair.status, pair.ticket.taken) for pair in Pair.objects.all()] == [("tie", 0)]
    assert_all_follows_from_the_judgements(study)


@pytest.mark.parametrize("mode", ["score", "pairwise"])
def test_other_undos_and_imports_wait(study, lead, load, undo, meanwhile):
    first = load(["a"])
    before, second = everything(), load(["a", "b"], seed=1)

    def interfere(parts_done):
        with pytest.raises(Conflict, match="still being worked on"):
            undo_any_import(lead, study, second, "Again")
        with pytest.raises(Conflict, match="not yet all undone"):
            undo_any_import(lead, study, first, "That too")
        with pytest.raises(CommandError, match="not yet all undone"):
            load(["c"])

    meanwhile(interfere)
    undo(second)
    assert everything() == before
    assert unimporting.latest_ratings(study) == first


@pytest.mark.parametrize("mode", ["score", "pairwise"])
def test_a_worker_that_takes_over_leaves_the_first_nothing_to_spoil(
    study, load, undo, meanwhile, monkeypatch
):
    """The first was only slow. By the time it goes on, another file has come."""
    number, later = load(["a", "b"]), []

    def take_over(parts_done):
        if parts_done == 1:
            monkeypatch.setattr(unimporting, "_undo_part", undo_part)
            Job.objects.filter(state="running").update(state="queued")
            later.extend([load(["c"]), everything()])

    undo_part = unimporting._undo_part
    meanwhile(take_over)
    undo(number)
    assert [unimporting.latest_ratings(study), everything()] == later
    assert Import.objects.get(pk=number).state == "undone"
    assert len(counted(study)) == 4
    assert_all_follows_from_the_judgements(study)


@pytest.mark.parametrize("mode", ["score", "pairwise"])
def test_no_report_or_export_is_made_of_half_a_file(
    study, admin, lead, load, undo, meanwhile, run_jobs
):
    load(["a"])
    number = load(["b", "c"])

    def read(parts_done):
        reports.refresh(lead, study)
        start_export(admin, study, ExportOptions(Format.RATINGS))
        assert ["not yet all undone" in job.error for job in run_jobs()] == [True, True]

    meanwhile(read)
    undo(number)
    reports.keep_fresh(lead, study)
    export = start_export(admin, study, ExportOptions(Format.RATINGS))
    assert [job.state for job in run_jobs()] == ["done", "done"]
    findings = Findings.loads(reports.keep_fresh(lead, study).report.summary)
    assert (findings.basis.judgements, findings.basis.evaluators) == (4, 1)
    assert "1 import of ratings or votes was undone" in " ".join(caveats(findings))
    export.refresh_from_db()
    assert export.result["counts"]["imports_undone"] == 1


def test_nor_of_one_that_is_half_stored(study, lead, load, run_jobs, monkeypatch):
    def read_then_finish(*arguments):
        reports.refresh(lead, study)
        assert ["not yet all stored" in job.error for job in run_jobs()] == [True]
        finish(*arguments)

    finish = local_ratings.finish_ratings
    monkeypatch.setattr(local_ratings, "finish_ratings", read_then_finish)
    load(["a"])
    assert reports.keep_fresh(lead, study).job.is_active
    assert Revision.objects.count() == 4
