"""Whose content a member may look at: a lead's whole study, an evaluator's own groups."""

from django.db.models import Q
from django.utils.translation import gettext as _

from reviewapp.errors import NotFound
from reviewapp.formats.content import Media
from reviewapp.reviews.models import Assignment
from reviewapp.studies.codes import group_number, turn_number
from reviewapp.studies.models import Candidate, Group, Member
from reviewapp.studies.queries import groups_of


def viewable_content(member: Member, code: str) -> tuple[Group, list[Candidate]]:
    """By a group's code or a turn's: the group, and the candidates that the member was given."""
    own = Assignment.objects.filter(evaluator=member.user)
    if number := turn_number(code):
        named = Q(pk__in=own.filter(pk=number).values("group"))
    else:
        named, own = Q(number=group_number(code)), own.filter(hides_code=False)
    group = groups_of(member.study).filter(named).first()
    given: set[str] = set()
    if group and not member.is_lead:
        given.update(*own.filter(group=group).values_list("order", flat=True))
    if group is None or not (member.is_lead or given):
        raise NotFound(_("You have no group %s.") % code, field="group")
    return group, [c for c in group.candidates.all() if member.is_lead or c.code in given]


def viewable_media(member: Member, code: str, candidate_code: str | None) -> Media:
    """A candidate's file or, without a candidate, the prompt's."""
    group, candidates = viewable_content(member, code)
    files = {None: group.media} | {candidate.code: candidate.media for candidate in candidates}
    if not (media := files.get(candidate_code)):
        raise NotFound(_("There is no such file."))
    return media
