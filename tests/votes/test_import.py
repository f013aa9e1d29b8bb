import csv
import random

import pytest
from django.core.management import CommandError, call_command

from reviewapp.errors import NotFound, Refused
from reviewapp.formats.tables import Source
from reviewapp.identity.importing import import_candidates
from reviewapp.identity.unblinding import unblind
from reviewapp.identity.votes import import_votes
from reviewapp.method.stats.bootstrap import Bootstrap
from reviewapp.votes.models import Pair, Vote
from reviewapp.votes.queries import counted_votes, position_consistency
from reviewapp.votes.seals import vote_faults
from tests.cast import make_study
from tests.reports.studies import figures, study_of, write_csv
from tests.votes.polling import vote, vote_on_all

HEADER = ["id", "left", "right", "evaluator", "winner"]
GOOD = [0, "new", "old", "simulated-1", "left"]


@pytest.fixture
def study(admin, evaluator, tmp_path):
    return study_of(admin, tmp_path, 10, ["new", "old"], mode="pairwise", evaluators=[evaluator])


@pytest.fixture
def load(admin, study, tmp_path):
    def load_rows(*rows, header=HEADER):
        path = write_csv(tmp_path / "votes.csv", [header, *rows])
        return import_votes(admin, study, Source(path))

    return load_rows


def systems_after_unblinding(admin, study):
    unblind(admin, study, reason="The votes are in.")
    return figures(admin, study)["systems"]


@pytest.mark.parametrize("is_shuffled", [False, True])
def test_llmfao_gives_the_reference_strengths_in_any_order(
    admin, shared_data, tmp_path, monkeypatch, is_shuffled
):
    few = (20, *Bootstrap.__init__.__defaults__[1:])  # resamples: intervals are tested elsewhere
    monkeypatch.setattr(Bootstrap.__init__, "__defaults__", few)
    folder = shared_data / "llmfao"
    with (folder / "votes.csv").open() as file:
        header, *rows = csv.reader(file)
    if is_shuffled:
        random.Random(1).shuffle(rows)
    study = make_study(admin, groups=0, mode="pairwise")
    import_candidates(admin, study, [folder / "candidates.jsonl"])
    call_command("import_votes", study.slug, write_csv(tmp_path / "votes.csv", [header, *rows]))
    assert (Vote.objects.count(), Pair.objects.count()) == (8931, 2139)
    systems = systems_after_unblinding(admin, study)
    expected = {"bradley_terry": {}, "elo": {}}
    with (folder / "expected.csv").open() as file:
        for row in csv.DictReader(file):
            expected[row["algorithm"]][row["item"]] = float(row["score"])
    strengths = {name: system["strength"] for name, system in systems.items()}
    assert strengths == pytest.approx(expected["bradley_terry"], rel=1e-5)
    from_1000 = {name: system["elo"] - 500 for name, system in systems.items()}
    assert (from_1000 == pytest.approx(expected["elo"])) is not is_shuffled


@pytest.mark.parametrize("first_five", ["left", "right"])
def test_five_wins_each_is_level_in_either_order(admin, study, load, first_five):
    others = "right" if first_five == "left" else "left"
    load(*([n, "new", "old", "simulated-1", first_five if n < 5 else others] for n in range(10)))
    systems = systems_after_unblinding(admin, study)
    assert [system["bradley_terry"]["value"] for system in systems.values()] == [1500, 1500]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ([1, "new", "newer", "simulated-1", "left"], "no candidate from 'newer'"),
        ([1, "new", "new", "simulated-1", "left"], "'new' is on both sides"),
        ([1, "new", "old", "simulated-1", "both"], "winner is 'both'"),
        ([1, "new", "old", "simulated-1", ""], "'winner' is empty"),
        ([99, "new", "old", "simulated-1", "tie"], "no prompt with the id '99'"),
    ],
)
def test_a_bad_row_is_named_by_its_line_and_nothing_is_stored(study, tmp_path, row, cause):
    path = write_csv(tmp_path / "votes.csv", [HEADER, GOOD, row])
    with pytest.raises(CommandError, match=f"votes.csv, line 3: .*{cause}"):
        call_command("import_votes", study.slug, path)
    assert not Vote.objects.exists() and not study.members.filter(user__is_active=False)


def test_the_same_file_adds_nothing_and_a_corrected_one_replaces(study, load):
    other = [1, "old", "new", "Simulated-1", "TIE"]
    assert load(GOOD, other) == ["Imported 2 votes by 1 evaluators."]
    assert load(GOOD, other)[1] == "Votes that were already imported: 2."
    assert "replaces, by voter and pair: 1" in load([*GOOD[:4], "right"], other)[2]
    assert [vote.winner for vote in counted_votes(study).order_by("pk")] == ["tie", "right"]
    assert study.members.get(user__is_active=False).reviews_done == 2
    assert list(vote_faults()) == []


def test_a_voters_repeats_count_once_and_measure_consistency(study, load):
    load(GOOD, [0, "old", "new", "simulated-1", "left"])
    assert (Pair.objects.get().status, Pair.objects.get().voters) == ("tie", 1)
    assert list(position_consistency(study).values()) == [(1, 0)]


def test_votes_marked_as_not_independent_stay_so(study, load):
    load([*GOOD, "no"], header=[*HEADER, "Independent"])
    assert [row.is_independent for row in counted_votes(study).order_by("pk")] == [False]


def test_imported_votes_take_their_pairs_out_of_the_queue(study, load, evaluator):
    load(*([n, *GOOD[1:]] for n in range(4)))
    assert len(vote_on_all(evaluator, study)) == 6


def test_a_vote_cast_here_is_never_replaced(study, load, evaluator):
    vote(evaluator, study)
    with pytest.raises(Refused, match=r"line \d+: evaluator-1 was already given this pair"):
        load(*([n, "new", "old", "evaluator-1", "tie"] for n in range(10)))
    assert Vote.objects.count() == 1


def test_only_an_admin_imports_and_only_into_a_blinded_pairwise_study(
    admin, evaluator, study, load, tmp_path
):
    load(GOOD)
    source = Source(tmp_path / "votes.csv")
    with pytest.raises(NotFound):
        import_votes(evaluator, study, source)
    with pytest.raises(Refused, match="takes scores"):
        import_votes(admin, make_study(admin, "scored"), source)
    unblind(admin, study, reason="Done.")
    with pytest.raises(Refused, match="unblinded"):
        import_votes(admin, study, source)
