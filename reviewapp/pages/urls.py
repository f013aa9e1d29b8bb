from django.urls import include, path, register_converter

from reviewapp.pages import jobs
from reviewapp.pages.converters import CandidateCode, GroupCode, GroupOrTurnCode
from reviewapp.pages.lead import independence

register_converter(GroupCode, "group")
register_converter(GroupOrTurnCode, "turn")
register_converter(CandidateCode, "candidate")

urlpatterns = [
    path("", include("reviewapp.pages.evaluator.urls")),
    path("", include("reviewapp.pages.evaluator.voting.urls")),
    path("", include("reviewapp.pages.evaluator.media.urls")),
    path("", include("reviewapp.pages.evaluator.discussions.urls")),
    path("jobs/<int:number>/", jobs.progress, name="job"),
    path("jobs/<int:number>/cancel/", jobs.cancel, name="cancel_job"),
    path("s/<slug:slug>/independence/", independence.end, name="end_independence"),
    path("", include("reviewapp.pages.account.urls")),
    path("", include("reviewapp.pages.lead.study.urls")),
    path("", include("reviewapp.pages.lead.decisions.urls")),
    path("", include("reviewapp.pages.lead.team.urls")),
    path("", include("reviewapp.pages.lead.data.urls")),
    path("", include("reviewapp.pages.lead.rubric.urls")),
    path("", include("reviewapp.pages.lead.reports.urls")),
    path("", include("reviewapp.pages.lead.votes.urls")),
    path("", include("reviewapp.pages.lead.judges.urls")),
    path("", include("reviewapp.pages.admin.exports.urls")),
    path("", include("reviewapp.pages.admin.unblinding.urls")),
    path("", include("reviewapp.pages.admin.users.urls")),
    path("", include("reviewapp.pages.admin.audit.urls")),
]
