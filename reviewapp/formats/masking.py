"""Hiding the places where a candidate names its own system or maker."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, BytesAhoCorasick, Implementation

from reviewapp.formats.content import MASK, Content, Message, plain_text
from reviewapp.formats.names import Kind, Name, names_to_hide
from reviewapp.formats.self_reference import introduces, is_namesake, speaks_of_itself

# What follows a name and belongs to it: "Claude 3.5 Sonnet" must not leave "3.5 Sonnet".
_VERSION = re.compile(
    r"""(?: (?<=[0-9])[a-z]{1,2}(?![a-z]) | (?<=[0-9])\.[0-9]+
          | (?:[-_\u2011][vrk]?|[vrk]?)[0-9]++[a-z]{0,2}+(?![a-z])
          | \ (?:[vrk][0-9]++|[0-9]{1,3}b|(?<![0-9]\ )[0-9](?![0-9]|,[0-9]))(?![a-z])
          | [-_ ](?:opus|sonnet|haiku|turbo|mini|nano|pro|flash|ultra|instant|instruct|lite|scout
                  |maverick|(?-i:AI|Chat|Cloud|Labs?|Research|DeepMind|Inc|PBC|Large|Small|Max))
            (?![a-z])
          | [-_](?:chat|preview|latest|beta|hf|large|medium|small|max|plus|coder|oss)(?![a-z])
          | \.(?:com|ai)(?![a-z])
        )*+""",
    re.IGNORECASE | re.VERBOSE,
)
# ASCII letters go to lower case, digits to 0, and every other byte to a space.
_WORDS_ONLY = bytes(
    ord(letter.lower() if letter.isalpha() else "0" if letter.isdigit() else " ")
    for letter in map(chr, range(128))
).ljust(256)
_INTRODUCTION_REACH = 60


class _Mention(NamedTuple):
    start: int
    end: int
    name: Name


class Masker:
    """Masks the candidates of one import.

    `terms` are hidden wherever they stand, and `keep` never. One quick pass over a text finds
    where names may stand; the slower rules run only there.
    """

    def __init__(
        self, systems: Iterable[str], terms: Iterable[str] = (), keep: Iterable[str] = ()
    ) -> None:
        self._keep = {word.strip().casefold() for word in keep}
        by_stem: dict[bytes, list[Name]] = defaultdict(list)
        self._by_clue: dict[str, list[Name]] = defaultdict(list)
        for name in names_to_hide(systems, terms):
            if name.text.isascii() and name.loosely_spelt:
                for stem in _stems(name):
                    by_stem[stem].append(name)
            else:
                self._by_clue[name.clue].append(name)
        self._by_stem = list(by_stem.values())
        self._stems = BytesAhoCorasick(list(by_stem), implementation=Implementation.DFA)
        self._without_clue = self._by_clue.pop("", [])
        self._clues = AhoCorasick(list(self._by_clue))
        self._has_ascii_clues = any(map(str.isascii, self._by_clue))

    def finds_names(self, contents: Iterable[Content]) -> bool:
        """If not, `mask` would change none of them."""
        return bool(self._matches("\n".join(map(plain_text, contents))))

    def mask(self, content: Content, prompt: Content = "") -> tuple[Content, list[str]]:
        """The content as evaluators may see it, and what was hidden. The prompt's names stay."""
        if isinstance(content, str):
            return self._mask_text(content, prompt)
        given = [turn for turn in content if turn["role"] == "user"]
        given.append(Message(role="user", content=plain_text(prompt)))
        turns, hidden = [], []
        for turn in content:
            text, found = self._mask_text(turn["content"], given)
            turns.append(Message(role=turn["role"], content=text))
            hidden += found
        return (turns if hidden else content), hidden

    def _mask_text(self, text: str, prompt: Content) -> tuple[str, list[str]]:
        matches = self._matches(text)
        if not matches:
            return text, []
        mentions = sorted(
            (
                mention
                for name, found in matches.items()
                for mention in self._mentions_outside_prompt(name, found, text, prompt)
            ),
            key=lambda mention: (mention.start, -mention.end),
        )
        parts: list[str] = []
        hidden: list[str] = []
        done = 0
        for start, end, _ in _giveaways(text, mentions):
            if start >= done:
                parts += [text[done:start], MASK]
                hidden.append(text[start:end])
            elif end > done:
                hidden[-1] += text[done:end]
            done = max(done, end)
        return ("".join(parts) + text[done:] if hidden else text), hidden

    def _matches(self, text: str) -> dict[Name, list[re.Match[str]]]:
        # A byte for each character, so that a stem's place is also its place in the text.
        words = text.encode("ascii", "replace").translate(_WORDS_ONLY) + b" "
        matches: dict[Name, list[re.Match[str]]] = {}
        for stem, start, _ in self._stems.find_matches_as_indexes(words, overlapping=True):
            for name in self._by_stem[stem]:
                if match := name.pattern.match(text, start):
                    matches.setdefault(name, []).append(match)
        others = self._without_clue
        if self._has_ascii_clues or not text.isascii():
            clues = dict.fromkeys(self._clues.find_matches_as_strings(text, overlapping=True))
            others = others + [name for clue in clues for name in self._by_clue[clue]]
        for name in others:
            if found := list(name.pattern.finditer(text)):
                matches[name] = found
        return matches

    def _mentions_outside_prompt(
        self, name: Name, matches: list[re.Match[str]], text: str, prompt: Content
    ) -> list[_Mention]:
        mentions = [
            mention
            for mention in _mentions(name, matches)
            if text[mention.start : mention.end].casefold() not in self._keep
        ]
        if not mentions or name.kind is Kind.TERM:
            return mentions
        if name.text.casefold() in self._keep:
            return []
        asked = plain_text(prompt)
        in_prompt = _mentions(name, self._matches(asked).get(name, []))
        used = {_letters(asked[start:end]) for start, end, _ in in_prompt}
        # A prompt's "Claude" does not excuse "Claude 3 Opus", which says more.
        return [
            mention
            for mention in mentions
            if not any(use.startswith(_letters(text[mention.start : mention.end])) for use in used)
        ]


def _stems(name: Name) -> list[bytes]:
    """How a mention of the name begins, once its text has gone through `_WORDS_ONLY`."""
    first, *rest = (token.encode().translate(_WORDS_ONLY) for token in name.tokens)
    if not rest:
        return [first + after for after in (b" ", b"0", b"v0", b"r0", b"k0")]
    return [first + b" " * gap + rest[0] for gap in range(3)]


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).casefold()


def _mentions(name: Name, matches: list[re.Match[str]]) -> Iterator[_Mention]:
    """Where the name stands as a name: not "a palm tree", nor "Claude Monet"."""
    for match in matches:
        text, start = match.string, match.start()
        version = _VERSION.match(text, match.end())
        end = version.end() if version else match.end()
        if _is_ambiguous(name) and end == match.end():
            common_word = match[0].islower() and match[0].isalpha()
            if is_namesake(text, start, end) or (common_word and not _lower_case_name(text, start)):
                continue
        yield _Mention(start, end, name)


def _lower_case_name(text: str, start: int) -> bool:
    before = text[max(0, start - 12) : start]
    return before.endswith("utm_source=") or (introduces(text, start) and "I" not in before)


def _is_ambiguous(name: Name) -> bool:
    return name.kind is not Kind.AI_ONLY and not name.distinctive


def _giveaways(text: str, mentions: list[_Mention]) -> list[_Mention]:
    """Once a name gives the writer away, its other mentions in the text would too."""
    telling: set[Name] = set()
    introduction_ends = 0  # a maker or a base model often follows the writer's own name
    for start, end, name in mentions:
        if name in telling:
            continue
        if start < introduction_ends or speaks_of_itself(
            text, start, end, ambiguous=_is_ambiguous(name)
        ):
            telling.add(name)
            introduction_ends = end + _INTRODUCTION_REACH
        elif name.distinctive:
            telling.add(name)
    return [mention for mention in mentions if mention.name in telling]
