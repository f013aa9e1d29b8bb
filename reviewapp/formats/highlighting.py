"""Code as coloured HTML, within a budget of time."""

import time
from functools import cache
from html import escape
from itertools import groupby
from typing import Any

from pygments.lexer import Lexer
from pygments.token import Comment, Generic, Keyword, Name, Number, String

from reviewapp.formats.content import MASK

MAX_BLOCK_CHARACTERS = 12_000
MAX_LINE_CHARACTERS = 500
SECONDS_PER_TEXT = 0.05
TOKENS_PER_CHECK = 16  # reading the clock is a system call, and costs as much as a token

# Only widely used lexers: some of the rarer ones backtrack without bound on odd input.
_LANGUAGES = (
    "bash sh shell zsh c cpp c++ csharp cs c# css diff docker dockerfile go golang haskell html "
    "ini java javascript js jsx json julia kotlin latex tex lua makefile matlab php powershell "
    "python py python3 r ruby rb rust rs scala sql mysql postgresql swift toml typescript ts tsx "
    "xml yaml yml"
)
LANGUAGES = frozenset(_LANGUAGES.split())
_COLOURS = (
    (Comment.Preproc, "keyword"),
    (Comment, "comment"),
    (Keyword, "keyword"),
    (Name.Tag, "keyword"),
    (String, "string"),
    (Generic.Inserted, "string"),
    (Generic.Deleted, "removed"),
    (Number, "number"),
    (Name.Function, "name"),
    (Name.Class, "name"),
    (Name.Builtin, "name"),
    (Name.Attribute, "name"),
)


class Highlighter:
    """Colours the code blocks of one text or chat until its time is used up."""

    def __init__(self) -> None:
        self.seconds_left = SECONDS_PER_TEXT

    def colour(self, code: str, info: str) -> str | None:
        """None when the block is to be shown without colours."""
        language = info.partition(" ")[0].lower()
        if (
            language not in LANGUAGES
            or self.seconds_left <= 0
            or len(code) > MAX_BLOCK_CHARACTERS
            or max(map(len, code.split("\n"))) > MAX_LINE_CHARACTERS
            or MASK in code
        ):
            return None
        lexer = _lexer(language)
        deadline = time.thread_time() + self.seconds_left
        tokens = []
        for count, token in enumerate(lexer.get_tokens(code)):
            if count % TOKENS_PER_CHECK == 0 and time.thread_time() > deadline:
                self.seconds_left = 0
                return None
            tokens.append(token)
        self.seconds_left = deadline - time.thread_time()
        parts = []
        for colour, run in groupby(tokens, lambda token: _colour(token[0])):
            html = escape("".join([text for _, text in run]), quote=False)
            parts.append(f'<span class="code-{colour}">{html}</span>' if colour else html)
        return "".join(parts)


@cache
def _lexer(language: str) -> Lexer:
    from pygments.lexers import get_lexer_by_name  # slow to import, and most texts have no code

    return get_lexer_by_name(language, stripnl=False, ensurenl=False, startinline=True)


@cache
def _colour(token: Any) -> str:
    return next((colour for family, colour in _COLOURS if token in family), "")
