import pytest

from reviewapp.errors import Conflict, Refused
from reviewapp.leading.changes import change_settings
from reviewapp.leading.checks import check_version, remove_check, set_check
from reviewapp.leading.team import people_of
from reviewapp.reviews.people import pass_member
from reviewapp.reviews.queries import counted_reviews, final_outcomes, independent_reviews
from reviewapp.reviews.queue import next_assignment, skip
from reviewapp.studies.access import member_of
from reviewapp.votes.ballots import next_ballot
from reviewapp.votes.queries import counted_votes
from reviewapp.votes.voting import cast_vote
from tests.cast import make_study, review_next
from tests.leading.scenes import revise, standing


def record_of(study, user):
    study.refresh_from_db()
    [person] = [p for p in people_of(study, with_judgements=True) if p.member.user == user]
    return person.checks_right, person.checks


def test_a_qualification_comes_first_and_bars_whoever_fails(study, lead, evaluator, colleague):
    set_check(lead, study, "G-0003", "qualification", result="C-02")
    assert review_next(evaluator, study, 2, 5) == "G-0003"
    assert next_assignment(evaluator, study).group.code == "G-0001"

    turn = next_assignment(colleague, study)
    assert turn.group.code == "G-0003"
    with pytest.raises(Refused, match="cannot be skipped"):
        skip(colleague, study, turn.code)
    review_next(colleague, study, 5, 2)
    revise(colleague, study, 2, 5, code=turn.code)  # a second try is not marked
    assert next_assignment(colleague, study) is None
    assert member_of(colleague, study.slug).has_failed
    assert (record_of(study, evaluator), record_of(study, colleague)) == ((1, 1), (0, 1))

    pass_member(lead, study, colleague.pk)
    assert next_assignment(colleague, study).group.code == "G-0001"
    assert next_assignment(lead, study).group.code == "G-0002"


def test_mixed_checks_come_once_in_each_run_and_count_for_nothing_else(admin, evaluator):
    study = make_study(admin, groups=15, evaluators=[evaluator])
    checks = {"G-0013", "G-0014", "G-0015"}
    for code in checks:
        set_check(admin, study, code, "mixed", result="C-01")
    change_settings(admin, study, check_every=4)
    given = [review_next(evaluator, study, 5, 2) for _group in range(15)]
    assert [len(checks & set(given[n : n + 4])) for n in (0, 4, 8, 12)] == [1, 1, 1, 0]
    assert record_of(study, evaluator) == (3, 3)
    for counted in (counted_reviews, independent_reviews, final_outcomes):
        assert counted(study).count() == 12


def test_correcting_the_known_answer_marks_everyone_again(study, lead, evaluator):
    set_check(lead, study, "G-0003", "qualification", result="C-02")
    review_next(evaluator, study, 5, 2)
    with pytest.raises(Conflict):
        set_check(lead, study, "G-0003", "mixed", result="tie", seen=check_version(None))
    set_check(lead, study, "G-0003", "qualification", result="C-01")
    assert record_of(study, evaluator) == (1, 1)
    with pytest.raises(Refused, match="retired"):
        remove_check(lead, study, "G-0003")


def test_an_unused_check_goes_back_with_its_reviews(study, lead, evaluator):
    review_next(evaluator, study, 5, 2)
    set_check(lead, study, "G-0001", "mixed", result="C-01")
    assert standing(study) == ("check", "")
    remove_check(lead, study, "G-0001")
    assert standing(study) == ("confirmed", "C-01")


@pytest.mark.parametrize(("levels", "right"), [((4, 3), 1), ((5, 1), 1), ((3, 2), 0)])
def test_scores_are_right_within_one_point(admin, evaluator, levels, right):
    study = make_study(admin, mode="score", evaluators=[evaluator])
    with pytest.raises(Refused, match="each candidate a level"):
        set_check(admin, study, "G-0002", "qualification", levels={"C-01": 5})
    set_check(admin, study, "G-0002", "qualification", levels={"C-01": 5, "C-02": 2})
    review_next(evaluator, study, *levels)
    assert record_of(study, evaluator) == (right, 1)


def test_voters_qualify_on_a_pair_that_counts_for_nothing_else(admin, evaluator, colleague):
    study = make_study(admin, mode="pairwise", size=3, evaluators=[evaluator, colleague])
    set_check(admin, study, "G-0002", "qualification", result="C-03", against="C-01")
    for voter, choice in ((evaluator, "C-03"), (colleague, "C-01")):
        ballot = next_ballot(voter, study)
        assert (ballot.group.code, sorted(ballot.order)) == ("G-0002", ["C-01", "C-03"])
        cast_vote(voter, study, ballot.pk, "left" if ballot.order[0] == choice else "right")
    assert next_ballot(colleague, study) is None
    while ballot := next_ballot(evaluator, study):
        cast_vote(evaluator, study, ballot.pk, "tie")
    assert counted_votes(study).count() == 6
    assert record_of(study, evaluator) == (1, 1)


@pytest.mark.parametrize(
    ("mode", "answer"),
    [
        ("compare", {"result": "tie"}),
        ("score", {"levels": {"C-01": 5, "C-02": 2}}),
        ("pairwise", {"result": "C-02", "against": "C-01"}),
    ],
)
def test_a_script_sets_checks_up_and_stays_independent(admin, evaluator, api_for, mode, answer):
    study, api = make_study(admin, mode=mode, evaluators=[evaluator]), api_for(admin)
    checks = "/api/v1/studies/study/checks"

    def put(**body):
        return api.put(f"{checks}/G-0002", body, content_type="application/json")

    assert put(use="mixed").status_code == 422
    saved = put(use="qualification", **answer).json()
    assert saved.items() >= answer.items()
    assert api.get(checks).json() == [saved]
    changes = [put(use=use, version=saved["version"], **answer) for use in ("mixed", "retired")]
    assert [response.status_code for response in changes] == [200, 409]
    assert api.delete(f"{checks}/G-0002").status_code == 204
    assert api.get(checks).json() == []
    passed = api.post("/api/v1/studies/study/members/evaluator-1/qualify").json()
    assert passed["qualification"] == "passed"
    assert member_of(admin, study.slug).is_independent
