import gc
import os
from collections.abc import Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections
from django.urls import get_resolver

from config.address import served_at

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
django_site = get_wsgi_application()
get_resolver().reverse_dict  # noqa: B018  (loads every view now, not in someone's request)
gc.set_threshold(3000)  # a page's context is a cycle, and what it holds stays until a collection


def site(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    """Granian sends a list at once, and anything else piece by piece through a queue."""
    response: Any = django_site(environ, start_response)
    if getattr(response, "streaming", True):
        close_old_connections()  # a slow download must not keep one of PostgreSQL's
        return response
    response.close()
    return [response.content]


application: WSGIApplication = site
if settings.PUBLIC_ADDRESS:
    application = served_at(settings.PUBLIC_ADDRESS, site)
