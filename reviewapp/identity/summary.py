"""What an import found, for its preview and its report. It names systems and files, never codes."""

from dataclasses import asdict, dataclass, field
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from reviewapp.formats.candidates.record import Listing


@dataclass
class SystemCounts:
    candidates: int = 0
    empty: int = 0
    masked: int = 0
    characters: int = 0


@dataclass
class Difference:
    groups: int
    where: str
    examples: list[str]


@dataclass
class Summary:
    layout: str = ""
    roles: dict[str, str] = field(default_factory=dict)
    examples: dict[str, str] = field(default_factory=dict)
    example_prompt: str = ""
    has_sound: bool = False
    media_kind: str = ""
    groups: int = 0
    candidates: int = 0
    reshuffled: int = 0
    copied: int = 0
    already_imported: int = 0
    systems: dict[str, SystemCounts] = field(default_factory=dict)
    differing: dict[str, Difference] = field(default_factory=dict)
    lone: Listing = field(default_factory=Listing)
    """Groups of one candidate, which only a score-only study can use."""
    broken: Listing = field(default_factory=Listing)
    """Groups with a missing or unreadable file."""
    unmatched: Listing = field(default_factory=Listing)
    failed: Listing = field(default_factory=Listing)
    incomplete: Listing = field(default_factory=Listing)
    repeated: Listing = field(default_factory=Listing)
    masks: Listing = field(default_factory=Listing)
    giveaways: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


def findings(summary: dict[str, Any], *, needs_pairs: bool) -> list[dict[str, Any]]:
    """The summary's lists that are not empty, each under a heading."""
    headings = {
        "broken": lambda n: ngettext(
            "%s group is invalid: a file is missing or unreadable",
            "%s groups are invalid: a file is missing or unreadable",
            n,
        ),
        "lone": lambda n: ngettext(
            "%s group has one candidate, and is invalid for comparing until it gets another",
            "%s groups have one candidate, and are invalid for comparing until they get another",
            n,
        ),
        "unmatched": lambda n: ngettext(
            "%s file or prompt is unmatched", "%s files or prompts are unmatched", n
        ),
        "failed": lambda n: ngettext(
            "%s request failed and has no output", "%s requests failed and have no output", n
        ),
        "incomplete": lambda n: ngettext(
            "%s prompt holds a picture or a recording inside a chat, which is not imported",
            "%s prompts hold a picture or a recording inside a chat, which is not imported",
            n,
        ),
        "repeated": lambda n: ngettext(
            "%s repeated row counts once", "%s repeated rows count once", n
        ),
        "masks": lambda n: ngettext(
            "%s candidate has a name that is hidden from evaluators",
            "%s candidates have names that are hidden from evaluators",
            n,
        ),
    }
    return [
        {
            "kind": kind,
            "heading": heading(count) % f"{count:,}",
            "items": summary[kind]["first"],
            "more": max(count - len(summary[kind]["first"]), 0),
        }
        for kind, heading in headings.items()
        if (count := summary[kind]["count"]) and (needs_pairs or kind != "lone")
    ]


def headline(summary: dict[str, Any]) -> str:
    if not summary["groups"]:
        return _("Nothing new: the study already has all of these candidates")
    candidates, groups, systems = summary["candidates"], summary["groups"], len(summary["systems"])
    return _("%(candidates)s from %(systems)s in %(groups)s") % {
        "candidates": ngettext("%s candidate", "%s candidates", candidates) % f"{candidates:,}",
        "systems": ngettext("%s system", "%s systems", systems) % f"{systems:,}",
        "groups": ngettext("%s group", "%s groups", groups) % f"{groups:,}",
    }


def remarks(summary: dict[str, Any]) -> list[str]:
    counted = {
        "already_imported": _("Candidates left out because they were already imported: %s."),
        "reshuffled": _(
            "Existing groups that these join, shuffled again as nobody has seen them: %s."
        ),
        "copied": _("Groups that have been seen, and so are copied with fresh codes: %s."),
    }
    lines = [line % f"{summary[name]:,}" for name, line in counted.items() if summary[name]]
    return lines + summary["notes"]
