import json
from typing import Any

import orjson
from csp.decorators import csp_update
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from ninja import NinjaAPI, Schema
from ninja.openapi.docs import DocsBase
from ninja.parser import Parser
from ninja.renderers import BaseRenderer
from ninja.responses import NinjaJSONEncoder

from reviewapp.api import (
    checks,
    decisions,
    errors,
    exports,
    imports,
    judges,
    lab,
    members,
    reports,
    rubrics,
    studies,
    tournaments,
    votes,
)
from reviewapp.api.access import ApiRequest, TokenAuth
from reviewapp.api.evaluator import media, reviews
from reviewapp.api.evaluator import votes as voting
from reviewapp.errors import Refused
from reviewapp.formats.tables.cells import storable


class JSONParser(Parser):
    def parse_body(self, request: HttpRequest) -> Any:
        try:
            return storable(json.loads(request.body))
        except ValueError as error:
            raise Refused(_("The body is not valid JSON: %s.") % error, field="body") from None


class JSONRenderer(BaseRenderer):
    media_type = "application/json"

    def render(self, request: HttpRequest, data: Any, *, response_status: int) -> bytes:
        return orjson.dumps(data, NinjaJSONEncoder().default, orjson.OPT_NON_STR_KEYS)


class Reference(DocsBase):
    def render_page(self, request: HttpRequest, api: NinjaAPI, **kwargs: Any) -> HttpResponse:
        return render(request, "api/reference.html")


class DescribedAPI(NinjaAPI):
    def get_openapi_schema(self, **options: Any) -> Any:
        """Any operation can fail in the same few ways, so they are described here once."""
        schema = super().get_openapi_schema(**options)
        schema["components"]["schemas"]["Problem"] = errors.PROBLEM_SCHEMA
        content = {"application/json": {"schema": {"$ref": "#/components/schemas/Problem"}}}
        for path in schema["paths"].values():
            for operation in path.values():
                for status, meaning in errors.STATUSES.items():
                    failure = {"description": meaning, "content": content}
                    operation["responses"].setdefault(status, failure)
        return schema


api = DescribedAPI(
    title="Blind Review",
    version="1",
    description="Make a token on your account page, and enter it under Authorize.",
    urls_namespace="api",
    auth=TokenAuth(),
    parser=JSONParser(),
    renderer=JSONRenderer(),
    docs=Reference(),
    docs_decorator=csp_update({"img-src": ["'self'", "data:"]}),  # the icons in Swagger's CSS
)

for module in (
    *(reviews, media, voting, studies, members, checks, rubrics, imports),
    *(decisions, votes, tournaments, judges, lab, reports, exports),
):
    api.add_router("", module.router)
for kind in errors.EXPLAINED:
    api.add_exception_handler(kind, errors.explain)  # type: ignore[arg-type]


class Caller(Schema):
    name: str
    is_admin: bool


@api.get("/me", response=Caller, tags=["account"], summary="Whose token this is")
def me(request: ApiRequest) -> Caller:
    return Caller(name=request.auth.username, is_admin=request.auth.is_admin)


urlpatterns = api.urls[0]
