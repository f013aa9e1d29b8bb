"""Who may open a page. One decorator fetches the study, authorises, and guards the blinding."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers
from django_htmx.middleware import HtmxDetails

from reviewapp.accounts.models import User
from reviewapp.accounts.queries import require_admin
from reviewapp.database.guard import blinded
from reviewapp.studies.access import lead_of, member_of
from reviewapp.studies.models import Member

View = Callable[..., HttpResponseBase]
Decorator = Callable[[View], View]


class PageRequest(HttpRequest):
    user: User
    member: Member  # on a study's pages
    htmx: HtmxDetails


def study_context(request: HttpRequest) -> dict[str, Any]:
    member = getattr(request, "member", None)
    return {"member": member, "study": member.study if member else None}


def ask_before_showing(request: PageRequest) -> HttpResponse:
    """In place of a page that shows others' judgements, for a lead who is still independent."""
    return render(request, "lead/independence.html")


def site_page(*, admin: bool = False, identities: bool = False) -> Decorator:
    """A page outside any study, for anyone signed in or for admins."""

    def decorate(view: View) -> View:
        @wraps(view)
        def page(request: PageRequest, **arguments: Any) -> HttpResponseBase:
            if admin:
                require_admin(request.user)
            with nullcontext() if identities else blinded():
                response = view(request, **arguments)
            if "Cache-Control" not in response:
                add_never_cache_headers(response)
            return response

        return page

    return decorate


def _study_page(
    find: Callable[[User, str], Member], *, admin: bool, reveals: bool, identities: bool
) -> Decorator:
    def decorate(view: View) -> View:
        @site_page(admin=admin, identities=identities)
        @wraps(view)
        def page(request: PageRequest, slug: str, **arguments: Any) -> HttpResponseBase:
            member = request.member = find(request.user, slug)
            if reveals and not member.sees_judgements:
                return ask_before_showing(request)
            return view(request, member.study, **arguments)

        return page

    return decorate


def evaluator_page() -> Decorator:
    """For any member. The view gets `(request, study, ...)`."""
    return _study_page(member_of, admin=False, reveals=False, identities=False)


def lead_page(*, reveals: bool = False, identities: bool = False) -> Decorator:
    """`reveals`: it shows others' judgements, so a lead is first asked to give up independence.

    `identities`: it may query the identity tables.
    """
    return _study_page(lead_of, admin=False, reveals=reveals, identities=identities)


def admin_page(*, reveals: bool = False, identities: bool = False) -> Decorator:
    return _study_page(lead_of, admin=True, reveals=reveals, identities=identities)
