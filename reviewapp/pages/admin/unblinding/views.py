"""Unblinding in the browser: what is unfinished first, then the name, a reason and the password."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from reviewapp.identity.models import Import
from reviewapp.identity.unblinding import unblind
from reviewapp.judges.models import Run
from reviewapp.judges.queries import runs_of
from reviewapp.method.outcomes import SETTLED, Status
from reviewapp.pages.access import PageRequest, admin_page, ask_before_showing
from reviewapp.pages.forms import refusals_in
from reviewapp.pages.lead.study.confirming import IrreversibleForm
from reviewapp.reviews.models import Assignment
from reviewapp.reviews.queries import final_outcomes, outcomes_of
from reviewapp.studies.models import Study
from reviewapp.votes.models import Tournament
from reviewapp.votes.progress import study_progress


@admin_page(identities=True)
def confirm(request: PageRequest, study: Study) -> HttpResponse:
    if study.is_unblinded:
        return _to_results(study)
    # The count of disputes tells of other people's judgements, if there are any.
    others = study.members.exclude(user=request.user).filter(reviews_done__gt=0)
    if request.member.is_independent and others.exists():
        return ask_before_showing(request)
    form = IrreversibleForm(request)
    if form.is_valid():
        with refusals_in(form):
            unblind(request.user, study, reason=form.cleaned_data["reason"])
            done = _("Unblinded. The identity map matches its hash in the audit log.")
            messages.success(request, done)
            return _to_results(study)
    related = [study.copied_from, *study.copies.all()]
    context = {
        "form": form,
        "unfinished": [line for line in _unfinished(study) if line[1]],
        "related": [other for other in related if other and not other.is_unblinded],
    }
    return render(request, "admin/unblind.html", context)


def _to_results(study: Study) -> HttpResponse:
    """The Results page is of people's judgements. A model's are compared on the page of its run."""
    run = runs_of(study).filter(purpose=Run.Purpose.STUDY).first()
    if run and not study.members.filter(reviews_done__gt=0, is_set_aside=False).exists():
        return redirect("judge_run", study.slug, run.pk)
    return redirect("results", study.slug)


def _unfinished(study: Study) -> list[tuple[str, int, str]]:
    """What, how many, and the name of the page that deals with it."""
    assignments, outcomes = Assignment.objects.filter(study=study), outcomes_of(study)
    in_hand = assignments.filter(expires_at__gt=timezone.now()).count()
    importing = Import.objects.filter(study_id=study.pk, state=Import.State.STAGING).count()
    shared = [
        (_("In someone’s hands right now"), in_hand, "team"),
        (_("Imports that are still running"), importing, "data"),
    ]
    if study.is_pairwise:
        progress = study_progress(study)
        return [
            (_("Votes not yet made"), progress.wanted - progress.made, "overview"),
            (_("Disputed pairs"), progress.pairs_disputed, "pairs"),
            *shared,
        ]
    by_status = {
        Status.WAITING: _("Groups that lack reviews"),
        Status.DISPUTED: _("Disputed groups"),
        Status.UNDECIDED: _("Groups with ratings and no decision"),
    }
    unaccepted = outcomes.filter(status__in=SETTLED).count() - final_outcomes(study).count()
    sent_back = assignments.filter(state=Assignment.State.SENT_BACK).count()
    running = Tournament.objects.filter(study=study, state=Tournament.State.RUNNING).count()
    return [
        *((what, outcomes.filter(status=s).count(), "decisions") for s, what in by_status.items()),
        (_("Outcomes that await a lead’s acceptance"), unaccepted, "decisions"),
        (_("Reviews that were sent back"), sent_back, "decisions"),
        (_("Tournaments that are still running"), running, "tournaments"),
        *shared,
    ]
