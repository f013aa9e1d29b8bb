import pytest
from django.core.management import CommandError, call_command

from reviewapp.studies.models import Study


def test_a_starting_rubric_is_chosen_by_name(admin, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "summary").mkdir()  # such as the folder of outputs
    call_command("create_study", "one", "--rubric", "summary")
    assert Study.objects.get().current_version.rubric.name == "Summaries"
    with pytest.raises(CommandError, match=r"no file summaries\. .* general, chat, summary"):
        call_command("create_study", "two", "--rubric", "summaries")
