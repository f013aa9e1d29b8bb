"""How verdicts and decisions are worded, on pages and in the study report."""

from django.utils.translation import gettext_lazy as _

from reviewapp.method.decisions import NO_DECISION

VERDICTS = {
    "ready": _("ready to deploy"),
    "pass": _("meets the minimum"),
    "fail": _("below the minimum"),
    "refer": _("needs a closer look"),
}
DECISIONS = {
    "confirm": _("Confirmed"),
    "override": _("Overrode to"),
    "tie": _("Tie"),
    "exclude": _("Excluded"),
    NO_DECISION: _("Scored"),
}
