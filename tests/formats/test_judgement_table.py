import json

import pytest

from reviewapp.errors import Refused
from reviewapp.formats.ratings_file import read_ratings
from reviewapp.formats.tables import Source
from reviewapp.formats.votes_file import read_votes


def source(folder, text):
    (folder / "in.csv").write_text(text)
    return Source(folder / "in.csv")


@pytest.mark.parametrize("criteria", [None, ["accuracy"]])
@pytest.mark.parametrize(
    "header", ["ID,Model,Rater", "A title\nQuestion ID,checkpoint,worker_id", "id,system,evaluator"]
)
def test_ratings_columns_go_by_their_usual_names(tmp_path, header, criteria):
    [row] = read_ratings(source(tmp_path, f"{header},accuracy\n1,2,3,4"), criteria).rows
    assert (row.id, row.system, row.evaluator, row.scores) == ("1", "2", "3", {"accuracy": 4})


def test_the_proper_name_and_a_criterion_come_first(tmp_path):
    text = "id,model,system,reviewer,worker\n1,other,new,4,e"
    [row] = read_ratings(source(tmp_path, text), ["reviewer"]).rows
    assert (row.system, row.evaluator, row.scores) == ("new", "e", {"reviewer": 4})


def test_so_do_those_of_votes(tmp_path):
    [row] = read_votes(source(tmp_path, "prompt_id,left,right,Annotator,winner\n1,a,b,e,tie"))
    assert (row.id, row.evaluator) == ("1", "e")


def test_a_guess_is_told_and_none_is_made_between_two(tmp_path):
    plain = source(tmp_path, "question_id,system,evaluator,accuracy\n1,a,e,4")
    read_ratings(plain)
    assert plain.notes == ["in.csv: 'question_id' was read as the id."]
    with pytest.raises(Refused, match="'question_id' and 'item_id' could both be the id"):
        read_ratings(source(tmp_path, "item_id,question_id,system,evaluator,accuracy\n7,1,a,e,4"))


RATINGS = ["Question ID", "Model", "Rater", "Sample Index", "Independent", "Clarity Score"]
VOTES = ["Prompt-ID", "LEFT", "Right", "Worker ID", "Winner", "INDEPENDENT"]


@pytest.mark.parametrize("suffix", [".csv", ".jsonl"])
@pytest.mark.parametrize(
    ("header", "rows", "message"),
    [
        (RATINGS, [",a,e,1,,4"], "'Question ID' is empty"),
        (RATINGS, ["1,,e,1,,4"], "'Model' is empty"),
        (RATINGS, ["1,a,,1,,4"], "'Rater' is empty"),
        (RATINGS, ["1,a,e,1,maybe,4"], "'Independent' is yes or no"),
        (RATINGS, ["1,a,e,1,,7"], "Clarity Score is '7'"),
        (RATINGS, ["1,a,e,1,,4", "1,a,e,1,,5"], "in a 'Sample Index' column"),
        (RATINGS[1:], ["a,e,1,,4"], "and has Model, Rater, Sample Index, Independent"),
        (VOTES, [",a,b,e,tie,"], "'Prompt-ID' is empty"),
        (VOTES, ["1,,b,e,tie,"], "'LEFT' is empty"),
        (VOTES, ["1,a,b,,tie,"], "'Worker ID' is empty"),
        (VOTES, ["1,a,b,e,both,"], "Winner is 'both'"),
        (VOTES, ["1,a,b,e,tie,maybe"], "'INDEPENDENT' is yes or no"),
    ],
)
def test_an_error_names_a_column_as_the_file_does(tmp_path, suffix, header, rows, message):
    if suffix == ".csv":
        lines = [",".join(header), *rows]
    else:
        lines = [json.dumps(dict(zip(header, row.split(","), strict=True))) for row in rows]
    (path := tmp_path / f"in{suffix}").write_text("\n".join(lines))
    file = Source(path)
    with pytest.raises(Refused, match=message):
        list(read_votes(file)) if header == VOTES else read_ratings(file, ["clarity_score"])


def test_so_does_the_note_on_those_that_were_not_read(tmp_path):
    file = source(tmp_path, "id,system,evaluator,accuracy,Free Text\n1,a,e,4,Fine")
    read_ratings(file)
    assert file.notes == ["in.csv: not criteria, so not read: Free Text."]
