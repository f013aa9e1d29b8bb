"""Two texts as written, with the words that only one of them has marked."""

import re

from reviewapp.errors import Refused
from reviewapp.formats.content import MASK
from reviewapp.formats.markup import escape_text

MAX_WORDS = 20_000

# Chinese and Japanese have no spaces between words, so each character stands alone.
_WORD = re.compile(rf"\s*+(?:{MASK}|[^\W\u3040-\u30ff\u3400-\u9fff]+|\S)")


def word_diff(first: str, second: str) -> tuple[str, str]:
    """HTML for each text. Both get the same mark, as neither is the "old" one."""
    from rapidfuzz.distance import Indel

    words = [_WORD.findall(text.rstrip()) for text in (first, second)]
    if max(map(len, words)) > MAX_WORDS:
        raise Refused(f"Texts of more than {MAX_WORDS:,} words are too long to compare.")
    numbers: dict[str, int] = {}
    left, right = (
        [numbers.setdefault(word.lstrip(), len(numbers)) for word in side] for side in words
    )
    blocks = Indel.opcodes(left, right).as_matching_blocks()
    return (
        _mark(words[0], [(block.a, block.size) for block in blocks]),
        _mark(words[1], [(block.b, block.size) for block in blocks]),
    )


def _mark(words: list[str], shared: list[tuple[int, int]]) -> str:
    parts = []
    done = 0
    for start, size in shared:
        own = "".join(words[done:start])
        if marked := own.lstrip():
            parts.append(f"{own[: -len(marked)]}<mark>{escape_text(marked)}</mark>")
        done = start + size
        parts.append(escape_text("".join(words[start:done])))
    return "".join(parts)
