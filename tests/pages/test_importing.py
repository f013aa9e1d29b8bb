import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from PIL import Image
from playwright.sync_api import expect

from reviewapp.audit.models import Entry
from reviewapp.identity.models import Import
from reviewapp.identity.unblinding import unblind
from reviewapp.jobs.models import Job
from reviewapp.reviews.models import Revision
from reviewapp.studies.models import Candidate, Study
from reviewapp.votes.models import Vote
from tests.browser import accessibility_violations
from tests.cast import PASSWORD, make_study
from tests.deployment.services import eventually
from tests.identity.helpers import table, unordered
from tests.recordings import clip

ROWS = table([1, 2], ["s-a", "s-b"])


def file(text, name="in.csv"):
    return SimpleUploadedFile(name, text if isinstance(text, bytes) else text.encode())


@pytest.fixture
def draft(admin, lead):
    return make_study(admin, groups=0, leads=[lead])


@pytest.fixture
def upload(admin, draft, client_for, run_jobs):
    """Uploads, and returns a function that posts to the preview and gives the page after it."""
    client = client_for(admin)

    def upload(content, route="upload_candidates", name="in.csv"):
        address = client.post(reverse(route, args=["study"]), {"files": file(content, name)}).url

        def visit(**fields):
            response = client.post(address, fields) if fields else None
            run_jobs()
            if response is None or response.status_code == 302:
                response = client.get(address, follow=True)
            return response.content.decode()

        return visit

    return upload


def test_an_encoding_is_chosen_on_the_page(draft, upload):
    visit = upload(ROWS.replace("Reply", "café").encode("cp1252"))
    assert "line 2: this is not UTF-8" in visit()
    assert "4 candidates from 2 systems" in visit(encoding="windows-1252", again="")
    assert "2 groups, 4 candidates" in visit(encoding="windows-1252")
    assert unordered(draft)[0][1][0] == ("s-a", "café 1 of kind a")


def test_a_changed_role_is_previewed_before_it_is_imported(draft, upload):
    visit = upload("prompt,system,output,said\nP,a,no,x\nP,b,no,y")
    visit()
    assert "Add to the study" in visit(role_2="identity", role_3="output")
    assert unordered(draft) == []
    visit(seed="")
    assert unordered(draft) == [("P", [("a", "x"), ("b", "y")])]


def test_what_differs_must_be_chosen(draft, upload):
    visit = upload("prompt,system,output,context\nP,a,x,one\nP,b,y,two")
    assert "is not the same for all candidates" in visit()
    assert "Choose one of these" in visit(seed="")
    visit(differing_context="show")
    assert {c.shown_with["context"] for c in Candidate.objects.all()} == {"one", "two"}


def test_a_refusal_reaches_only_the_uploader(draft, lead, upload, client_for):
    assert "secret-model.csv, line 6" in upload(ROWS + "\nbroken", name="secret-model.csv")()
    assert "secret" not in str(list(Job.objects.values()))
    other = client_for(lead)
    assert other.get(reverse("import", args=[Import.objects.get().pk])).status_code == 404
    assert b"secret" not in other.get(reverse("data", args=["study"])).content


@pytest.mark.parametrize("paths", [["../x.csv"], ["/x.csv"], ["a", "a/b"], ["a", "a"], ["x" * 300]])
def test_impossible_paths_are_refused(admin, draft, client_for, paths):
    given = {"files": [file(ROWS) for _ in paths], "paths": paths}
    address = reverse("upload_candidates", args=["study"])
    assert client_for(admin).post(address, given).status_code == 422
    assert not Import.objects.exists()


def test_ratings_are_imported_in_the_browser(draft, upload):
    visit = upload(ROWS)
    visit()
    visit(seed="")
    header = "id,system,evaluator,accuracy,clarity\n"
    assert "line 2: accuracy is" in upload(header + "1,s-a,e,9,1", "upload_ratings")()
    assert "Reviews imported: 1" in upload(header + "1,s-a,e,5,1", "upload_ratings")()
    assert Revision.objects.count() == 1


def test_the_same_form_takes_votes_in_a_pairwise_study(draft, upload):
    Study.objects.update(mode="pairwise")
    visit = upload(ROWS)
    visit()
    visit(seed="")
    upload("id,left,right,evaluator,winner\n1,s-a,s-b,e,left", "upload_ratings")()
    assert Vote.objects.count() == 1


def test_unblinding_needs_the_name_a_reason_and_the_password(admin, draft, upload, client_for):
    visit = upload(ROWS)
    visit()
    visit(seed="")
    client, address = client_for(admin), reverse("unblind", args=["study"])
    assert b"Groups that lack reviews" in client.get(address).content
    right = {"name": "study", "reason": "Done", "password": PASSWORD}
    for wrong in ({"name": "other"}, {"reason": " "}, {"password": "not my password"}):
        assert client.post(address, right | wrong).context["form"].errors.keys() == wrong.keys()
    assert not Study.objects.get().is_unblinded
    client.post(address, right)
    assert Entry.objects.get(action="study.unblind").actor_id == admin.pk


def test_next_weeks_copy_keeps_one_system_and_asks_for_another(
    admin, lead, draft, upload, client_for, run_jobs
):
    visit = upload(ROWS)
    visit()
    visit(seed="")
    client, address = client_for(admin), reverse("copy_study", args=["study"])
    assert "Systems to keep" not in client.get(address).text
    unblind(admin, Study.objects.get(), reason="Done")
    assert 'value="s-a"' in client.get(address).text
    assert "Systems to keep" not in client_for(lead).get(address).text
    data = client.post(address, {"name": "Week 2", "choosing": "", "systems": "s-a"}).url
    assert data == reverse("data", args=["week-2"])
    run_jobs()
    page = client.get(data).text
    assert "Next, drop the outputs" in page and "are invalid" not in page


@pytest.mark.parametrize(("sound", "rubric"), [(None, "silent-video"), ("aac", "video")])
def test_a_new_study_is_offered_a_free_name_and_a_rubric_that_fits(
    admin, client_for, run_jobs, tmp_path, sound, rubric
):
    client = client_for(admin)
    video = clip(tmp_path / "1.mp4", sound=sound).read_bytes()
    given = {"files": [file(video, "1.mp4") for _ in "ab"], "paths": ["a/1.mp4", "b/1.mp4"]}
    address = client.post(reverse("start_import"), given).url
    run_jobs()
    first = client.get(address).context["setup"].initial
    assert first["rubric"] == rubric
    Study.objects.filter(pk=make_study(admin, groups=0).pk).update(name=first["name"])
    assert client.get(address).context["setup"].initial["name"] != first["name"]


def test_the_api_previews_imports_copies_and_undoes(admin, lead, draft, api_for, run_jobs):
    client, imports = api_for(admin), reverse("api:imports", args=["study"])
    given = {
        "files": file(ROWS.replace("output", "said")),
        "column": "output=said",
        "dry_run": True,
    }
    started = client.post(imports, given)
    assert (started.status_code, started.json()["state"]) == (202, "working")
    address = f"{imports}/{started.json()['number']}"

    def status(reader=client):
        run_jobs()
        return reader.get(address).json()

    assert (status()["state"], status()["summary"]["groups"]) == ("previewed", 2)
    client.post(f"{address}/confirm", {}, "application/json")
    assert (status()["state"], status(api_for(lead))["summary"]) == ("done", None)
    client.post(reverse("api:copy_study", args=["study"]), {"slug": "copy"}, "application/json")
    run_jobs()
    assert unordered(Study.objects.get(slug="copy")) == unordered(draft) != []
    client.delete(address)
    assert (status()["state"], unordered(draft)) == ("undone", [])
    address = f"{imports}/{client.post(imports, {'files': file('id')}).json()['number']}"
    assert (status()["state"], status()["error"]) == ("failed", "in.csv has no rows of data.")


def test_three_screens_from_a_file_to_the_first_group(admin, worker, open_page, tmp_path):
    (tmp_path / "in.csv").write_text(ROWS.replace("Reply 1", "I am ChatGPT."))
    page = open_page(admin)
    page.get_by_label("Choose files").set_input_files(tmp_path / "in.csv")
    expect(page.get_by_role("heading", name="4 candidates from 2 systems")).to_be_visible()
    assert accessibility_violations(page) == []
    page.get_by_label("Name", exact=True).press("Enter")
    expect(page.locator(".candidate-card").get_by_text("of kind a")).to_be_visible()

    data = reverse("data", args=[Study.objects.get().slug])
    page.goto(f"{data}masks/")
    assert "ChatGPT" not in page.content()
    page.get_by_role("button", name="Show the hidden names").click()
    expect(page.locator("mark").first).to_have_text("ChatGPT")
    assert accessibility_violations(page) == []
    page.goto(data)
    assert accessibility_violations(page) == []
    page.get_by_role("button", name="Undo", exact=True).click()
    page.get_by_role("button", name="Undo the import").click()
    expect(page.get_by_role("heading", name="no candidates yet")).to_be_visible()
    eventually(lambda: default_storage.listdir("uploads")[1] == [])


def test_a_folder_of_many_pictures_is_sent_in_parts(admin, draft, worker, open_page, tmp_path):
    for system in "ab":
        (tmp_path / "run" / system).mkdir(parents=True)
        for number in range(55):
            Image.new("RGB", (4, 4)).save(tmp_path / "run" / system / f"{number}.png")
    page = open_page(admin, reverse("data", args=["study"]))
    page.get_by_label("Choose a folder").set_input_files(tmp_path / "run")
    expect(page.get_by_role("heading", name="110 candidates from 2 systems in 55")).to_be_visible()
