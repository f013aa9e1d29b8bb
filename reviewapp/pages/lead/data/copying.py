from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from reviewapp.identity.copying import names_to_choose_from, request_copy
from reviewapp.identity.queries import system_names
from reviewapp.pages.access import PageRequest, lead_page
from reviewapp.pages.forms import refusals_in
from reviewapp.studies.actions import free_slug
from reviewapp.studies.models import Study


class CopyForm(forms.Form):
    name = forms.CharField(label=_("Name of the copy"), max_length=120)
    slug = forms.SlugField(
        label=_("Short name"),
        max_length=60,
        required=False,
        help_text=_("For its address, and for commands. Leave it empty to follow the name."),
    )
    systems = forms.MultipleChoiceField(
        label=_("Systems to keep"), widget=forms.CheckboxSelectMultiple
    )


@lead_page(identities=True)
def copy(request: PageRequest, study: Study) -> HttpResponse:
    asks = "choose" in request.POST
    initial = {
        "name": request.POST.get("name") or f"{study.name[:112]} (copy)",
        "slug": request.POST.get("slug"),
    }
    form = CopyForm(
        request.POST if request.method == "POST" and not asks else None, initial=initial
    )
    # Once the names are no secret, there is no need to ask before listing them.
    offers = study.is_unblinded and request.user.is_admin and request.method == "GET"
    if offers or asks or "choosing" in request.POST:
        names = system_names(study) if offers else names_to_choose_from(request.user, study)
        form.fields["systems"].choices = [(name, name) for name in names]  # type: ignore[attr-defined]
        form.initial["systems"] = names
    else:
        del form.fields["systems"]
    if form.is_valid():
        given = form.cleaned_data
        with refusals_in(form):
            slug = given["slug"] or free_slug(given["name"])
            made = request_copy(request.user, study, slug, given["name"], given.get("systems", ()))
            return redirect("data", made.slug)
    return render(
        request, "lead/data/copy.html", {"form": form, "choosing": "systems" in form.fields}
    )
