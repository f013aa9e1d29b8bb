import sys

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.urls import URLResolver, include, path
from django.urls.resolvers import RoutePattern
from django.views.defaults import page_not_found, server_error
from django.views.generic import RedirectView

from reviewapp.jobs.outages import outage_message
from reviewapp.pages.health import healthz
from reviewapp.pages.middleware import is_for_api, plain_refusal


class LateResolver(URLResolver):
    """Imports a namespace's views when one is first asked for. The API's are a fifth of a start."""

    def _populate(self) -> None:
        """The root calls this, but `reverse` indexes a namespace in a resolver of its own."""


to_reference = login_not_required(RedirectView.as_view(pattern_name="api:openapi-view"))

urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("api/v1/", to_reference, name="api_home"),
    LateResolver(RoutePattern("api/v1/"), "reviewapp.api.root", app_name="api", namespace="api"),
    path("", include("reviewapp.pages.urls")),
]


def handler404(request: HttpRequest, exception: Exception) -> HttpResponse:
    if is_for_api(request):
        return plain_refusal(request, "The API has no such path.", 404)
    return page_not_found(request, exception)


def handler500(request: HttpRequest) -> HttpResponse:
    if message := outage_message(sys.exception()):
        return plain_refusal(request, message, 503)
    if is_for_api(request):
        return plain_refusal(request, "The server failed. Its log says where.", 500)
    return server_error(request)
