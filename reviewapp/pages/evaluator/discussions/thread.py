"""A discussion as its members see it: the reviews without names, and never the outcome."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from reviewapp.method.decisions import MAX_TEXT
from reviewapp.pages.access import PageRequest, ask_before_showing, evaluator_page, lead_page
from reviewapp.pages.forms import refusals_in
from reviewapp.reviews.discussions import add_comment, close_discussion, discussion_numbered
from reviewapp.reviews.side_by_side import columns_of, score_table
from reviewapp.studies.models import Group, Study
from reviewapp.studies.queries import candidates_in_order


class CommentForm(forms.Form):
    text = forms.CharField(
        label=_("Your comment"),
        max_length=MAX_TEXT,
        widget=forms.Textarea({"rows": 3, "dir": "auto"}),
    )


@evaluator_page()
def discussion(request: PageRequest, study: Study, number: int) -> HttpResponse:
    thread = discussion_numbered(request.member, number)
    reviewers = set(thread.reviewers.values_list("pk", flat=True))
    if thread.group and request.user.pk not in reviewers and not request.member.sees_judgements:
        return ask_before_showing(request)
    form = CommentForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusals_in(form):
            add_comment(request.user, study, number, form.cleaned_data["text"])
            return redirect(reverse("discussion", args=[study.slug, number], fragment="comments"))
    comments = list(thread.comments.order_by("pk"))
    if thread.group:
        context = _about_group(thread.group, reviewers, request.user.pk)
    else:
        speakers = dict.fromkeys(c.author_id for c in comments if not c.is_from_lead)
        context = {
            "criterion": study.current_version.rubric.by_key.get(thread.criterion),
            "numbers": {author: n for n, author in enumerate(speakers, 1)},
        }
    context |= {"thread": thread, "comments": comments, "form": form}
    return render(request, "discussions/thread.html", context)


def _about_group(group: Group, reviewers: set[int], user_id: int) -> dict[str, Any]:
    columns = [c for c in columns_of(group.pk) if c.assignment.evaluator_id in reviewers]
    own = next((c for c in columns if c.assignment.evaluator_id == user_id), None)
    candidates = candidates_in_order(group, own.assignment.order if own else group.codes)
    return {
        "group": group,
        "candidates": candidates,
        "cards": [(each, score_table(columns, each.code), None) for each in candidates],
        "columns": columns,
        "own": own,
        "content_code": own.assignment.code if own else group.code,
        "numbers": {column.assignment.evaluator_id: column.number for column in columns},
    }


@lead_page()
@require_POST
def close(request: PageRequest, study: Study, number: int) -> HttpResponse:
    close_discussion(request.user, study, number)
    return redirect("discussion", study.slug, number)
