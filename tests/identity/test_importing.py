import json
import random
import threading
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone
from PIL import Image

from reviewapp.audit.models import Entry
from reviewapp.errors import Conflict, NotFound, Refused
from reviewapp.formats.content import MASK
from reviewapp.identity import staging
from reviewapp.identity.importing import import_candidates
from reviewapp.identity.models import GroupIdentity, Import, Original
from reviewapp.identity.queries import origins_of
from reviewapp.identity.seals import identity_faults
from reviewapp.progress import Cancelled
from reviewapp.reviews.models import Revision
from reviewapp.studies.actions import add_member, open_study
from reviewapp.studies.models import Candidate, Group
from reviewapp.studies.queries import groups_of
from tests.cast import make_study, make_user, review_next
from tests.identity.helpers import contents, table, unordered


def nothing_is_stored():
    return not any(model.objects.exists() for model in (Group, GroupIdentity, Import))


def test_encodings_and_separators_give_the_same_study(admin, bring):
    studies = []
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "windows-1252"):
        for separator in ",;\t":
            text = table([1, 2], ["s-a", "s-b"]).replace("Reply", "café").replace(",", separator)
            study = make_study(admin, f"s{len(studies)}", groups=0)
            chosen = encoding if encoding == "windows-1252" else ""
            bring(study, text.encode(encoding), seed=1, encoding=chosen)
            studies.append(contents(study))
    assert all(study == studies[0] for study in studies)
    assert studies[0]["G-0001"][1][0][1].startswith("café")


def test_values_stay_as_written(draft, bring):
    outputs = ["42", "007", "1e3", "NA", "null"]
    rows = [f"{n},P,s{k},{output}" for n in ("01", "1") for k, output in enumerate(outputs)]
    bring(draft, "\n".join(["id,prompt,system,output", *rows]))
    assert [[output for _, output in pairs] for _, pairs in unordered(draft)] == [outputs] * 2
    bring(draft, '{"id": "j", "prompt": "Q", "a": true, "b": 1e3}', "in.jsonl")
    assert unordered(draft)[-1] == ("Q", [("a", "true"), ("b", "1e3")])


def test_long_cells_and_line_separators_are_intact(draft, bring):
    long = "line\r\nof, text\n" * 14_000
    bring(draft, f'id,prompt,system,output\n1,P,a,"{long}"')
    row = {"id": 1, "prompt": "P", "system": "b", "output": "a\u2028b"}
    bring(draft, json.dumps(row, ensure_ascii=False), "in.jsonl")
    assert unordered(draft) == [("P", [("a", long), ("b", "a\u2028b")])]


def test_bad_json_names_its_line_and_imports_nothing(draft, bring):
    lines = [json.dumps({"id": n, "a": "x", "b": "y"}) for n in range(1000)]
    lines[2] = lines[2][:-1]
    with pytest.raises(Refused, match=r"in\.jsonl, line 3: "):
        bring(draft, "\n".join(lines), "in.jsonl")
    assert nothing_is_stored()


def test_unstorable_characters_are_replaced_and_reported(draft, bring):
    text = '{"id": 1, "system": "a", "output": "x\\ud83d"}\n'
    text += '{"id": 1, "system": "b", "output": "\\u0000"}'
    notes = bring(draft, text, "in.jsonl").notes
    assert [note.split(":")[0] for note in notes] == ["in.jsonl, line 1", "in.jsonl, line 2"]
    assert unordered(draft) == [("", [("a", "x\ufffd"), ("b", "\ufffd")])]


def test_the_same_file_twice_adds_nothing_and_says_so(draft, bring):
    text = table(range(3), ["s-a", "s-b"]) + "\n0,Question 0?,s-a,Another sample"
    bring(draft, text)
    before = contents(draft)
    assert bring(draft, text).already_imported == 7
    assert contents(draft) == before
    assert Import.objects.count() == 1


def test_a_changed_output_is_refused_and_not_overwritten(draft, bring):
    bring(draft, table([1], ["s-a", "s-b"]))
    with pytest.raises(Refused, match="line 2: 's-a' has another output"):
        bring(draft, table([1], ["s-a"]).replace("Reply", "Changed"))


def test_no_seed_gives_other_codes_each_time(admin, bring):
    one, other = (make_study(admin, slug, groups=0) for slug in "ab")
    for study in (one, other):
        bring(study, table(range(20), ["s-a", "s-b"]))
    assert contents(one) != contents(other)
    assert unordered(one) == unordered(other)


def test_a_cancelled_import_is_never_visible_and_leaves_nothing(
    admin, draft, tmp_path, monkeypatch
):
    monkeypatch.setattr(staging, "BATCH_WEIGHT", 1)
    (tmp_path / "in.csv").write_text(table(range(5), ["s-a", "s-b"]))

    def cancel(done, total, note=""):
        if done == 3:
            draft.refresh_from_db()
            assert (Group.objects.count(), groups_of(draft).count()) == (3, 0)
            raise Cancelled

    with pytest.raises(Cancelled):
        import_candidates(admin, draft, [tmp_path / "in.csv"], progress=cancel)
    assert nothing_is_stored()


def test_a_running_import_is_waited_for_and_a_dead_one_cleared_away(admin, draft, bring):
    other = Import.objects.create(study_id=draft.pk, actor_id=admin.pk, state="staging", claim="x")
    Group.objects.create(study=draft, number=1, prompt_number=1, size=0, prompt="left behind")
    with pytest.raises(Conflict, match="Another import"):
        bring(draft, table([1], ["s-a", "s-b"]))
    Import.objects.filter(pk=other.pk).update(touched_at=timezone.now() - timedelta(minutes=1))
    bring(draft, table([1], ["s-a", "s-b"]))
    assert [group.prompt for group in Group.objects.all()] == ["Question 1?"]


def test_what_differs_needs_a_choice(admin, draft, bring):
    text = "id,prompt,system,output,context\n1,P,acme-7b,x,Index of acme-7b\n1,P,zeta-2,y,Plain"
    with pytest.raises(Refused, match=r"line \d: the context is not the same"):
        bring(draft, text)
    bring(draft, text, differing={"context": "show"})
    shown = {c.output: c.shown_with for c in Candidate.objects.all()}
    assert shown == {"x": {"context": f"Index of {MASK}"}, "y": {"context": "Plain"}}
    hidden = make_study(admin, "hidden", groups=0)
    bring(hidden, text, differing={"context": "identity"})
    group = groups_of(hidden).get()
    assert (group.context, [c.shown_with for c in group.candidates.all()]) == ("", [None, None])
    kept = origins_of([group.pk])[group.pk].candidates.values()
    assert {origin.columns["context"] for origin in kept} == {"Index of acme-7b", "Plain"}


def test_samples_share_their_prompt_number(draft, bring):
    rows = [f"{n},P{n},{s},{k},x" for n in (1, 2) for s in "ab" for k in (1, 2, 3)]
    bring(draft, "\n".join(["id,prompt,system,sample,output", *rows]))
    assert len(set(groups_of(draft).values_list("prompt", "prompt_number"))) == 2
    assert groups_of(draft).count() == 6


def test_systems_that_never_meet_are_refused(draft, bring):
    text = "id,prompt,system,output\n1,P,a,x\n2,P,b,y"
    with pytest.raises(Refused, match="No group has two candidates"):
        bring(draft, text)
    assert nothing_is_stored()
    assert bring(draft, text, columns=[("id", "")]).groups == 1


def test_an_unrecognised_system_column_is_asked_for(draft, bring):
    text = "prompt,variant,output\nP,a,x\nP,b,y"
    with pytest.raises(Refused, match="--column system=NAME"):
        bring(draft, text)
    assert bring(draft, text, columns=[("system", "variant")]).groups == 1


def test_a_picture_inside_a_chat_is_reported(draft, bring):
    prompt = [{"role": "user", "content": [{"type": "image_url", "image_url": "maker.png"}]}]
    summary = bring(draft, json.dumps({"prompt": prompt, "a": "x", "b": "y"}), "in.jsonl")
    assert summary.incomplete.first == ["in.jsonl, line 1"]
    assert "maker" not in str(contents(draft))


def test_media_is_rebuilt_and_an_unreadable_file_makes_its_group_invalid(admin, draft, tmp_path):
    for system, ending in (("maker-a", "png"), ("maker-b", "jpg")):
        (tmp_path / "run" / system).mkdir(parents=True)
        for name in "12":
            Image.new("RGB", (8, 8), "red").save(tmp_path / "run" / system / f"{name}.{ending}")
    (tmp_path / "run/maker-b/2.jpg").write_bytes(b"not a picture")
    summary = import_candidates(admin, draft, [tmp_path / "run"])
    assert summary.broken.first[0].startswith("run/maker-b/2.jpg: ")
    assert any("file format" in sentence for sentence in summary.giveaways)
    valid, invalid = groups_of(draft).order_by("invalid_reason")
    assert invalid.invalid_reason == "A file is missing or unreadable."
    for candidate in valid.candidates.all():
        assert "maker" not in str(candidate.media)
        assert Image.open(default_storage.open(candidate.media["file"])).format == "PNG"
    originals = origins_of([valid.pk])[valid.pk].candidates.values()
    formats = {Image.open(default_storage.open(o.stored_file)).format for o in originals}
    assert formats == {"PNG", "JPEG"}


def test_only_leads_import_and_the_log_names_nothing(draft, evaluator, bring, tmp_path):
    bring(draft, table([1], ["secret-a", "secret-b"]), "secret.csv", seed=987654321)
    log = str(list(Entry.objects.values_list("details", "reason")))
    assert "map_hash" in log
    assert "secret" not in log
    assert "987654321" not in log
    with pytest.raises(NotFound):
        import_candidates(evaluator, draft, [tmp_path / "secret.csv"])


def test_the_command_previews_then_imports(draft, tmp_path, capsys):
    path = tmp_path / "in.csv"
    path.write_text(table([1, 2], ["s-a", "s-b"]).replace("output", "said"))
    with pytest.raises(CommandError, match="--column output=NAME"):
        call_command("import_candidates", "study", path)
    call_command("import_candidates", "study", path, "--column", "output=said", "--dry-run")
    assert "Would import 4 candidates from 2 systems in 2 groups." in capsys.readouterr().out
    assert nothing_is_stored()
    call_command("import_candidates", "study", path, "--column", "output=said")
    assert len(contents(draft)) == 2


@pytest.mark.parametrize(
    ("name", "groups", "candidates"),
    [("mt-bench", 40, 160), ("promptfoo", 4, 8), ("inspect", 11, 21)],
)
def test_other_tools_real_output(admin, draft, shared_data, name, groups, candidates):
    summary = import_candidates(admin, draft, [shared_data / name])
    assert (summary.groups, summary.candidates) == (groups, candidates)
    assert list(identity_faults(draft)) == []
    masked = list(Candidate.objects.filter(is_masked=True).values_list("group", flat=True))
    ids = {origin.source_id for origin in origins_of(masked).values()}
    assert ids == ({"91", "102"} if name == "mt-bench" else set())
    assert "Rephrase this" not in str(list(Group.objects.values_list("prompt")))


@pytest.mark.django_db(transaction=True)
def test_five_people_submit_during_a_30_mb_import(admin, draft, bring):
    people = [make_user(f"simulated-{n}") for n in range(5)]
    for person in people:
        add_member(admin, draft, person, "evaluator")
    bring(draft, table(range(1000), ["s-a", "s-b"]))
    open_study(admin, draft)
    finished, acknowledged, errors = threading.Event(), [], []

    def work(person):
        try:
            study = type(draft).objects.get(pk=draft.pk)
            while not finished.wait(0.05):
                acknowledged.append(review_next(person, study, 5, 3))
        except Exception as error:
            errors.append(error)
        finally:
            connection.close()

    text = table(range(1000, 4000), ["s-a", "s-b"]).replace("Reply", "word " * 1000)
    threads = [threading.Thread(target=work, args=[person]) for person in people]
    for thread in threads:
        thread.start()
    try:
        bring(draft, text)
    finally:
        finished.set()
        for thread in threads:
            thread.join()
    assert len(text) > 30_000_000
    assert errors == []
    assert Revision.objects.count() == len(acknowledged) >= 5
    assert draft.last_group == 4000


@pytest.mark.parametrize(("at_once", "weight"), [(1, 1), (2, 4000), (7, 9000), (25, 10**6)])
def test_every_row_finds_its_own_group_however_the_work_is_cut(
    draft, bring, monkeypatch, at_once, weight
):
    monkeypatch.setattr(staging, "GROUPS_AT_ONCE", at_once)
    monkeypatch.setattr(staging, "BATCH_WEIGHT", weight)
    chance, systems = random.Random(at_once), ["acme-7b", "zeta-2", "orbo-9", "quil-4"]
    written = {
        (str(number), system): f"To {number}. {f'I am {system}.' * chance.randrange(2)}Answer {n}."
        for number in range(60)
        for n, system in enumerate(chance.sample(systems, chance.randint(2, 4)))
    }
    rows = (f"{key},Q{key},{system},{text},{text}" for (key, system), text in written.items())
    bring(draft, "id,prompt,system,output,seed\n" + "\n".join(rows))
    found, originals = {}, Original.objects.in_bulk()
    for identity in GroupIdentity.objects.all():
        group = Group.objects.get(pk=identity.group_id)
        assert group.prompt == f"Q{identity.source_id}"
        own = (group.candidates.order_by("number"), identity.candidates)
        for shown, (uid, system), details in zip(*own, identity.details["candidates"], strict=True):
            text = details["columns"]["seed"]
            assert (shown.uid, shown.length) == (uid, len(text))
            assert (shown.output, shown.is_masked) == (text.replace(system, MASK), system in text)
            if shown.is_masked:
                original = originals.pop(uid)
                assert (original.group_id, original.output) == (group.pk, text)
            found[identity.source_id, system] = text
    assert (found, originals) == (written, {})
    assert not list(identity_faults(draft))
