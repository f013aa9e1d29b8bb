import json
import random
import re
import tempfile

import pytest

from reviewapp.errors import Refused
from reviewapp.formats.candidates import gather
from reviewapp.formats.candidates.gather import Files, zipfile
from reviewapp.formats.candidates.pool import Pool
from reviewapp.formats.candidates.read import read_candidates
from reviewapp.formats.candidates.record import Reading
from reviewapp.formats.candidates.sharing import shared_by
from reviewapp.formats.candidates.tells import Tells


def jsonl(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


class Imported:
    def __init__(self, paths, workspace, columns=(), seed="7"):
        self.reading = Reading()
        read_candidates(Files(paths, workspace), columns, self.reading)
        with tempfile.TemporaryFile() as scratch:
            self.pool = Pool(scratch)
            self.pool.add(self.reading.records)
            self.groups = [self.pool.records(slot.places) for slot in self.pool.shuffle(seed)]

    @property
    def order(self):
        return [(shared_by(g).prompt, [(r.system, r.output) for r in g]) for g in self.groups]

    @property
    def content(self):
        return sorted(((prompt, sorted(pairs)) for prompt, pairs in self.order), key=repr)


@pytest.fixture
def read(tmp_path):
    def read(files, columns=(), *, packed=False, seed="7"):
        folder = tmp_path / f"import-{len(list(tmp_path.iterdir()))}"
        (folder / "work").mkdir(parents=True)
        if packed:
            with zipfile.ZipFile(folder / "in.zip", "w") as archive:
                for name, text in files.items():
                    archive.writestr(name, text)
            return Imported([folder / "in.zip"], folder / "work", columns, seed)
        for name, text in files.items():
            (folder / "in" / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / "in" / name).write_text(text, encoding="utf-8")
        paths = sorted({folder / "in" / name.split("/")[0] for name in files})
        return Imported(paths, folder / "work", columns, seed)

    return read


LONG = "id,prompt,system,output\n1,P,aa,a1\n1,P,bb,b1\n2,Q,aa,a2\n2,Q,bb,b2\n"
PROMPTS = "id,prompt\n1,P\n2,Q\n"
LAYOUTS = {
    "other names": {"x.csv": LONG.replace("id,prompt,system,output", "ID,Question,Model,Answer")},
    "column per system": {"x.csv": "id,prompt,aa,bb,Notes\n1,P,a1,b1,n\n2,Q,a2,b2,\n"},
    "marked columns": {"x.csv": "id,prompt,aa_output,Answer bb,x\n1,P,a1,b1,n\n2,Q,a2,b2,m\n"},
    "arena pairs": {
        "x.csv": "id,prompt,model_a,model_b,response_a,response_b\n1,P,aa,bb,a1,b1\n2,Q,bb,aa,b2,a2"
    },
    "file per system": {
        "aa.csv": "id,prompt,output\n1,P,a1\n2,Q,a2\n",
        "bb.jsonl": jsonl({"id": 2, "prompt": "Q", "output": "b2"}, {"id": 1, "output": "b1"}),
    },
    "file per system, with prompts apart": {
        "aa/out.csv": "id,said\n1,a1\n2,a2\n",
        "bb/out.csv": "id,said\n1,b1\n2,b2\n",
        "prompts.csv": PROMPTS,
    },
    "folders": {
        **{f"run/{s * 2}/{n}.txt": f"{s}{n}" for s in "ab" for n in (1, 2)},
        "run/prompts.csv": PROMPTS,
        "run/notes.txt": "stray",
        "run/aa/.DS_Store": "",
    },
    "a table that names text files": {
        **{f"run/out/{s}{n}.txt": f"{s}{n}" for s in "ab" for n in (1, 2)},
        "run/x.csv": re.sub(r"([ab]\d)", r"out/\1.txt", LONG).replace("output", "file"),
    },
    "a file column that is only a label": {
        "x.csv": LONG.replace("\n", ",run.json\n").replace("run.json", "file", 1)
    },
    "prompts in a folder": {
        **{f"{s * 2}/{n}.md": f"{s}{n}" for s in "ab" for n in (1, 2)},
        "prompts/1.txt": "P",
        "prompts/2.txt": "Q",
    },
    "chats": {
        "x.jsonl": jsonl(
            *(
                {
                    "id": n,
                    "model": s * 2,
                    "messages": [
                        {"role": "user", "content": [{"type": "text", "text": prompt}]},
                        {"role": s * 2, "content": f"{s}{n}", "name": "secret"},
                    ],
                }
                for s in "ab"
                for n, prompt in ((1, "P"), (2, "Q"))
            )
        )
    },
    "Arena-Hard": {
        "q/question.jsonl": jsonl({"uid": "1", "prompt": "P"}, {"uid": "2", "prompt": "Q"}),
        **{
            f"q/model_answer/{s}.jsonl": jsonl(
                *(
                    {
                        "uid": n,
                        "model": s * 2,
                        "messages": [{"role": "assistant", "content": {"answer": s + n}}],
                    }
                    for n in "12"
                )
            )
            for s in "ab"
        },
    },
    "lm-evaluation-harness": {
        f"{s * 2}/samples_task_2025-01-01T10-00-00.1.jsonl": jsonl(
            *(
                {
                    "doc_id": n,
                    "doc": {"question": prompt, "answer": "42"},
                    "arguments": {"gen_args_0": {"arg_0": f"<|{s}|>{prompt}", "arg_1": {}}},
                    "resps": [[f"{s}{n}"]],
                    "filter": name,
                }
                for name in ("strict", "flexible")
                for n, prompt in ((1, "P"), (2, "Q"))
            )
        )
        for s in "ab"
    },
}


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_groups_in_the_same_order(read, layout, packed):
    assert read(LAYOUTS[layout], packed=packed).order == read({"x.csv": LONG}).order


def test_the_order_follows_the_seed_and_not_the_rows(read):
    rows = [f"{n},P{n},s{s},out {n} {s} {k}" for n in range(20) for s in range(4) for k in range(2)]

    def order(seed):
        random.Random(len(seed) + len(rows[0])).shuffle(rows)
        return read({"x.csv": "\n".join(["id,prompt,system,output", *rows])}, seed=seed).order

    assert order("1") == order("1") != order("2")
    assert len(order("1")) == 40


def test_each_system_comes_first_about_equally_often(read):
    rows = "".join(f"{n},P,s{s},x\n" for n in range(1000) for s in range(4))
    firsts = [g[0].system for g in read({"x.csv": "id,prompt,system,output\n" + rows}).groups]
    assert all(200 < firsts.count(f"s{s}") < 300 for s in range(4))


def test_alpaca_eval_joins_on_instruction_and_input(read):
    files = {
        f"{s}.json": json.dumps(
            [{"instruction": "Do", "input": n, "output": s + n, "generator": s * 2} for n in "12"]
        )
        for s in "ab"
    }
    assert read(files).content == [
        ("Do\n\n1", [("aa", "a1"), ("bb", "b1")]),
        ("Do\n\n2", [("aa", "a2"), ("bb", "b2")]),
    ]


def test_chosen_columns_settle_the_rest(read):
    files = {"x.csv": "n,ask,who,said,output\n1,P,aa,a1,no\n1,P,bb,b1,no\n"}
    chosen = [("prompt", "ASK"), ("system", "who"), ("output", "said")]
    (group,) = read(files, chosen).groups
    assert {(r.output, r.extra["output"]) for r in group} == {("a1", "no"), ("b1", "no")}


def test_a_system_prompt_column_is_not_taken_for_the_system(read):
    files = {"x.csv": "prompt,system,model,output\nP,You are a kind helper,aa,a1\n"}
    (record,) = read(files).groups[0]
    assert (record.system, record.context) == ("aa", "You are a kind helper")


def test_a_key_that_first_appears_late_keeps_its_role(read):
    rows = [{"id": n, "system": "a", "output": "x"} for n in range(300)]
    rows[-1]["Reference"] = "late"
    assert {g[0].reference for g in read({"x.jsonl": jsonl(*rows)}).groups} == {"", "late"}


def test_samples_pair_up_by_seed_and_repeated_rows_count_once(read):
    rows = "1,P,a,a9,9\n1,P,b,b5,5\n1,P,a,a5,5\n1,P,b,b9,9\n1,P,b,b9,9\n"
    imported = read({"x.csv": "id,prompt,system,output,seed\n" + rows})
    assert [pairs for _, pairs in imported.content] == [
        [("a", "a5"), ("b", "b5")],
        [("a", "a9"), ("b", "b9")],
    ]
    assert imported.pool.repeated.count == 1


def test_what_differs_within_a_group_is_not_shared(read):
    text = 'id,prompt,system,output,context,tags\n1,P,a,x,one,"t,a"\n1, P,b,y,two,t\n'
    shared = shared_by(read({"x.csv": text}).groups[0])
    assert (shared.context, shared.tags, shared.differing) == ("", ["t"], ["context", "tags"])


def test_folders_list_what_is_unmatched_and_keep_sidecars_as_identity(read):
    imported = read(
        {"a/1.png": "", "a/1.txt": "Model: x", "a/2.png": "", "b/1.jpg": "", "b/1.x": ""}
    )
    assert imported.reading.unmatched.first == ["a/2.png has no counterpart in b."]
    assert {r.output for group in imported.groups for r in group} == {""}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"x.csv": "id,prompt,system\n1,P,a\n"}, "no output column"),
        ({"x.csv": "system,output\na,x\n"}, "no prompt column"),
        ({"x.csv": LONG + "3,R,,x\n"}, "line 6: 'system' is empty"),
        ({"x.csv": LONG + "1,R,aa,x\n"}, "the id '1' has another prompt"),
        ({"x.csv": LONG + "1.0,P,cc,x\n"}, "the id '1.0' is '1' elsewhere"),
        ({"x.csv": "id,system,sample,output\n1,a,1,x\n1,a,1,y\n"}, "has another output"),
        ({"x.csv": "id,system,file\n1,a,../x.png\n"}, "line 2: '../x.png' is outside"),
        ({"x.csv": "id,system,file\n1,a,/etc/x.png\n"}, "is outside"),
        ({"x.csv": "id,system,file\n1,a,https://example.org/x.png\n"}, "is an address"),
        ({"x.jsonl": jsonl({"question_id": 1, "choices": []})}, "exactly one question.jsonl"),
        ({"x.json": jsonl({"results": {"results": [{"response": {"output": "x"}}]}})}, "result 1"),
        ({"x.eval": "not a zip"}, "not a readable ZIP"),
        ({"a.pdf": "", "b.pdf": ""}, "No candidates were found"),
    ],
)
@pytest.mark.parametrize("packed", [False, True])
def test_bad_input_names_its_cause(read, files, message, packed):
    with pytest.raises(Refused, match=message):
        read(files, packed=packed)


def test_an_archive_cannot_write_outside_or_unpack_without_bound(read, monkeypatch):
    with pytest.raises(Refused, match="leads out of the archive"):
        read({"../x.csv": LONG}, packed=True)
    monkeypatch.setattr(gather, "MAX_UNPACKED_BYTES", 10)
    with pytest.raises(Refused, match="unpacks to too much"):
        read({"x.csv": LONG}, packed=True)


def test_a_link_out_of_the_folder_is_refused(tmp_path):
    (tmp_path / "in/a").mkdir(parents=True)
    (tmp_path / "private.txt").write_text("secret")
    (tmp_path / "in/a/1.txt").symlink_to(tmp_path / "private.txt")
    with pytest.raises(Refused, match="outside the folder"):
        Files([tmp_path / "in"], tmp_path)


def test_inspect_logs_in_zstd_with_attachments(tmp_path):
    for model in "ab":
        message = {"role": "assistant", "content": "attachment://1", "model": model}
        sample = {
            "id": 1,
            "epoch": 1,
            "input": "P",
            "messages": [{"role": "user", "content": f"Template {model}: P"}, message],
            "output": {"choices": [{"message": message}]},
            "attachments": {"1": f"from {model}"},
        }
        with zipfile.ZipFile(tmp_path / f"{model}.eval", "w", zipfile.ZIP_ZSTANDARD) as log:
            log.writestr("header.json", json.dumps({"eval": {"model": model, "task": "t"}}))
            log.writestr("samples/1_epoch_1.json", json.dumps(sample))
    assert Imported([tmp_path], tmp_path).content == [("P", [("a", "from a"), ("b", "from b")])]


def test_a_fixed_opening_is_reported():
    tells = Tells()
    for n in range(20):
        tells.see("a", f" {n}")
        tells.see("b", f"{n}")
    assert tells.sentences() == ["100% of a's texts begin with ' ', which others rarely do."]


@pytest.mark.parametrize(
    "pattern", ["{id}_seed{n}", "seed-{n}/{id}", "Seed{n}_{id}", "{id}-{n}", "{id}/sample_{n}"]
)
def test_seeds_in_file_names_are_samples_of_their_prompt(read, pattern):
    files = {
        f"run/{s * 2}/{pattern.format(id=name, n=n)}.txt": f"{s}{n}"
        for s in "ab"
        for name in ("cat", "dog_7")
        for n in (1, 42)
    }
    assert read(files | {"run/prompts.csv": "id,prompt\ncat,P\ndog_7,Q"}).content == [
        (prompt, [("aa", f"a{n}"), ("bb", f"b{n}")]) for prompt in "PQ" for n in (1, 42)
    ]


def test_alpaca_evals_verdicts_add_no_candidates(read):
    verdict = {"instruction": "Do", "annotator": "judge", "preference": 1.5}
    verdict |= {"output_1": "z", "generator_1": "base", "output_2": "a", "generator_2": "aa"}
    files = {
        f"results/{s * 2}/model_outputs.json": json.dumps(
            [{"dataset": "koala", "instruction": "Do", "output": s, "generator": s * 2}]
        )
        for s in "ab"
    }
    files["results/aa/judge/annotations.json"] = json.dumps([verdict])
    assert read(files).content == [("Do", [("aa", "a"), ("bb", "b")])]


COMPLETION = {"model": "secret", "choices": [{"message": {"role": "assistant", "content": "Hi"}}]}
MESSAGE = {"model": "secret", "role": "assistant", "content": [{"type": "text", "text": "Hi"}]}


@pytest.mark.parametrize(
    "response",
    [
        COMPLETION,
        MESSAGE,
        {"status_code": 200, "body": COMPLETION},
        {"type": "succeeded", "message": MESSAGE},
        {"model": "secret", "choices": [{"text": "Hi"}]},
        {"object": "response", "output": [{"type": "reasoning"}, MESSAGE]},
        {"model": "secret", "message": MESSAGE},
        {"model": "secret", "done": True, "response": "Hi"},
        {"candidates": [{"content": {"parts": [{"thought": True, "text": "Hm"}, {"text": "Hi"}]}}]},
    ],
)
def test_of_a_providers_whole_response_only_the_reply_is_shown(read, response):
    row = {"prompt": "P", "system": "aa", "response": response}
    assert read({"x.jsonl": jsonl(row)}).content == [("P", [("aa", "Hi")])]
