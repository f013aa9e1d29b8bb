"""The choices on an import's preview."""

from itertools import chain, count
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from reviewapp.errors import Refused
from reviewapp.formats.candidates.columns import IDENTITY
from reviewapp.formats.candidates.sharing import AS_IDENTITY, SHOW
from reviewapp.formats.rubric_files import MAX_BYTES, read_rubric
from reviewapp.identity.importing import Options
from reviewapp.method.rubric import Rubric
from reviewapp.pages.lead.study.creating import NewStudyForm
from reviewapp.studies.models import Study

ROLE_LABELS = {
    "id": _("Id of the prompt"),
    "prompt": _("Prompt"),
    "system": _("System"),
    "output": _("Output"),
    "file": _("Output’s file"),
    "prompt_file": _("Prompt’s file"),
    "sample": _("Sample number"),
    "context": _("Context"),
    "reference": _("Reference answer"),
    "tags": _("Tags"),
    IDENTITY: _("Hidden (identity)"),
}
ENCODINGS = {
    "": _("Unicode (UTF-8 or UTF-16)"),
    "windows-1252": _("Western European (Windows-1252)"),
    "windows-1250": _("Central European (Windows-1250)"),
    "windows-1251": _("Cyrillic (Windows-1251)"),
    "windows-1253": _("Greek (Windows-1253)"),
    "windows-1254": _("Turkish (Windows-1254)"),
    "windows-1255": _("Hebrew (Windows-1255)"),
    "windows-1256": _("Arabic (Windows-1256)"),
    "cp932": _("Japanese (Shift JIS)"),
    "gb18030": _("Simplified Chinese (GB 18030)"),
    "cp950": _("Traditional Chinese (Big5)"),
    "cp949": _("Korean (Windows-949)"),
    "mac-roman": _("Western European (old Mac)"),
}
DIFFERING_CHOICES = {
    AS_IDENTITY: _("Hide it, as identity"),
    SHOW: _("Show each candidate’s own beside it"),
}
RUBRIC_FOR_MEDIA = {"image": "image", "video": "video", "audio": "speech"}


class ReadingForm(forms.Form):
    encoding = forms.ChoiceField(label=_("Text encoding"), choices=ENCODINGS, required=False)
    seed = forms.IntegerField(
        label=_("Seed"),
        required=False,
        min_value=0,
        max_value=10**18 - 1,
        widget=forms.TextInput(attrs={"inputmode": "numeric", "autocomplete": "off"}),
        help_text=_("Leave it empty for a secret one. Whoever knows it can undo the shuffle."),
    )

    def __init__(self, data: Any, summary: dict[str, Any], previewed: Options) -> None:
        super().__init__(data, initial={"encoding": previewed.encoding, "seed": previewed.seed})
        self.previewed = previewed
        self.examples = summary.get("examples", {})
        self.differences = summary.get("differing", {})
        roles = summary.get("roles", {}) | {name: role for role, name in previewed.columns}
        for index, name in enumerate(self.examples):
            self.fields[f"role_{index}"] = forms.ChoiceField(
                label=name, choices=ROLE_LABELS, initial=roles.get(name, IDENTITY), required=False
            )
        for name in self.differences:
            self.fields[f"differing_{name}"] = forms.ChoiceField(
                label=gettext("What should evaluators get?"),
                choices=DIFFERING_CHOICES,
                widget=forms.RadioSelect,
                initial=previewed.differing.get(name),
                required=False,
            )

    def columns(self) -> list[tuple[forms.BoundField, str]]:
        return [(self[f"role_{n}"], example) for n, example in enumerate(self.examples.values())]

    def differing(self) -> list[tuple[str, dict[str, Any], forms.BoundField]]:
        return [
            (name, found, self[f"differing_{name}"]) for name, found in self.differences.items()
        ]

    def reads_differently(self) -> bool:
        """Whether the preview on the page no longer shows what would be imported."""
        return self._roles_changed() or self.cleaned_data["encoding"] != self.previewed.encoding

    def options(self) -> Options:
        given, columns = self.cleaned_data, self.previewed.columns
        if given["encoding"] != self.previewed.encoding:
            columns = []
        elif self._roles_changed():
            columns = [
                (field.data or field.initial, str(field.label)) for field, _e in self.columns()
            ]
        differing = {name: field.data for name, _found, field in self.differing() if field.data}
        return Options(columns, differing, given["encoding"], given["seed"])

    def require_choices(self) -> bool:
        for _name, _found, field in self.differing():
            if not field.data:
                self.add_error(field.name, gettext("Choose one of these."))
        return not self.errors

    def _roles_changed(self) -> bool:
        return any(field.data not in (None, "", field.initial) for field, _e in self.columns())


def _suggested_name() -> str:
    stem = gettext("Study of %s") % date_format(timezone.localdate(), "j F Y")
    taken = set(Study.objects.filter(name__startswith=stem).values_list("name", flat=True))
    numbered = (f"{stem} ({number})" for number in count(2))
    return next(name for name in chain([stem], numbered) if name not in taken)


def _suggested_rubric(summary: dict[str, Any]) -> str:
    kind = summary.get("media_kind", "")
    if kind == "video" and not summary["has_sound"]:
        return "silent-video"
    return RUBRIC_FOR_MEDIA.get(kind, "general")


class StudyFromImportForm(NewStudyForm):
    rubric_file = forms.FileField(
        label=_("Or your own rubric (YAML or JSON)"),
        required=False,
        widget=forms.FileInput(attrs={"accept": ".yaml,.yml,.json"}),
    )

    def __init__(
        self, data: Any, files: Any, summary: dict[str, Any], typed: dict[str, str]
    ) -> None:
        self.can_compare = not summary or summary["lone"]["count"] < summary["groups"]
        suggested = {
            "name": _suggested_name(),
            "mode": Study.Mode.COMPARE if self.can_compare else Study.Mode.SCORE,
            "rubric": _suggested_rubric(summary),
        }
        super().__init__(data, files, initial=suggested | typed)
        self.fields["name"].widget.attrs.pop("autofocus")  # the preview is to be read first
        self.fields["rubric"].help_text = gettext("You can edit it later.")

    def typed(self) -> dict[str, str]:
        """What was changed from the suggestions, to keep while the preview is made again."""
        self.is_valid()
        kept = NewStudyForm.base_fields
        return {
            n: self.cleaned_data[n]
            for n in self.changed_data
            if n in kept and n in self.cleaned_data
        }

    def chosen_rubric(self) -> Rubric:
        if not (file := self.cleaned_data["rubric_file"]):
            return super().chosen_rubric()
        try:
            return read_rubric(file.read(MAX_BYTES + 1), file.name)
        except Refused as refusal:
            raise Refused(refusal.message, field="rubric_file") from None

    def clean_mode(self) -> str:
        mode = self.cleaned_data["mode"]
        if mode != Study.Mode.SCORE and not self.can_compare:
            raise forms.ValidationError(
                gettext("No group has two candidates to compare. Check the columns, or only score.")
            )
        return mode
