"""Good places to cut a text, from the end of a paragraph down to the end of a visible character.

A space goes with the word after it, as it does in most tokens; a line end stays with its line.

The rules for sentences are our own, since a library would need them all the same: ICU, unicode-segmentation
and sentencex each end a sentence after some list numbers, and pySBD reads only 0.2 MB a second.
"""

from collections.abc import Callable, Iterator
from itertools import accumulate, islice
from typing import NamedTuple

import regex

from tokenglass.core.characters import UNSPACED
from tokenglass.core.graphemes import graphemes, starts_grapheme

_CLOSER = r"""["'’”»)\]」』）]"""
_NOT_JOINED = r"(?![\p{M}\p{Grapheme_Extend}\u200d])"
_SENTENCE = (
    rf"[\p{{STerm}}…]{_CLOSER}{{0,3}}(?=\s)(?!\s{{1,2}}\p{{Ll}})(?:\r?\n|(?!\r?\n))"
    rf"|[。！？]{_CLOSER}{{0,3}}(?!{_CLOSER}|[。！？\s]){_NOT_JOINED}"
)
# Best first. `(?r)` searches backwards.
_ENDS = {
    kind: regex.compile(f"(?r){pattern}")
    for kind, pattern in {
        "paragraph": r"\n[ \t\r]{0,80}\n",
        "sentence": _SENTENCE,
        "line": r"\n",
        "word": rf"\S(?=\s)|[，、；：\u200b]{_NOT_JOINED}",
    }.items()
}
_MARGIN = 4  # What the patterns need to see around a break.
_MOST_TRIED = 64  # Places of one kind. It bounds the work on a text in which every place is a poor one.
# A label belongs to the words after it, though it may end in a full stop. Each pattern looks back from a cut.
_LABELS = (
    # An abbreviation or an initial: "Mr. Smith", "Vol. II", "J. Doe".
    r"(?<=\b(?:Mrs?|Ms|Dr|Prof|St|Figs?|Eqs?|Nos?|Vol|approx|cf|vs|e\.g|i\.e|\p{Lu})\.(?:\r?\n)?)",
    # A short word before a number is an abbreviation in any language: "p. 12", "Abb. 3", "рис. 4".
    r"(?<=\b(?:\p{Lu}\p{Ll}{1,3}|\p{Ll}{1,3})\.)(?=[^\S\r\n]\(?\d++(?![.)]\s))",
    # What opens an item of a list: "2.", "1.3.", "iv)", "-", "## 2.".
    r"(?<=(?:^|\n)[ \t>#*+•-]{0,24}(?:(?:\d{1,9}(?:\.\d{1,3}){0,4}|[a-z]|[ivxIVX]{2,5})[.)]|[#*+•-]))",
    # The same inside a line: "Steps: 1. Open it. 2. Close it."
    rf"(?<=(?:[:;]|\w\w[.!?]{_CLOSER}?) \d{{1,2}}[.)])",
)
_AFTER_A_LABEL = regex.compile("|".join(_LABELS))
_NOT_WHITESPACE = regex.compile(r"\S")
# In these scripts a run of letters is a phrase, not a word.
_REST_OF_WORD = regex.compile(rf"(?<=\S)[^\s{UNSPACED}]{{0,24}}+(?!\S)")


class Break(NamedTuple):
    position: int
    after: str
    """What ends there: a paragraph, sentence, line, word, character or code point, or the text."""


def last_break(
    text: str, start: int, limit: int, avoid: Callable[[int], object] = lambda position: False
) -> Break | None:
    """The best place after `start` and up to `limit`. Only for a word is it worth losing half the room.

    A place after a label, or one to `avoid`, is taken only if the cut would otherwise part a word.
    """
    ink = first_ink(text, start, limit)
    poor_place = None
    for kind, pattern in _ENDS.items():
        earliest = start if kind == "word" else (start + limit) // 2
        matches = pattern.finditer(text, max(start, earliest - _MARGIN), limit + _MARGIN)
        for position in (match.end() for match in islice(matches, _MOST_TRIED)):
            if earliest <= position <= limit and (ink is None or ink < position):
                if not _AFTER_A_LABEL.match(text, position) and not avoid(position):
                    return Break(position, kind)
                if kind == "word":
                    poor_place = poor_place or Break(position, kind)
    if poor_place:
        return poor_place
    if _starts_character(text, start, limit):
        return Break(limit, "character")
    position = max((end for end in character_ends(text, start, limit + 1) if end <= limit), default=0)
    return Break(position, "character") if position else None


def before_line(text: str, position: int) -> Break:
    """The cut before the line that starts at this position."""
    is_paragraph = _ENDS["paragraph"].match(text, 0, position)
    return Break(position, "paragraph" if is_paragraph else "line")


def first_ink(text: str, start: int, end: int) -> int | None:
    """Where the first character that is not whitespace stands, if there is one."""
    match = _NOT_WHITESPACE.search(text, start, end)
    return match.start() if match else None


def first_break(text: str, start: int, earliest: int, end: int) -> int:
    """The first clean place from `earliest` on, in the stretch from `start` to `end`."""
    if (position := end_of_word(text, earliest)) is not None:
        return min(position, end)
    if _starts_character(text, start, earliest):
        return earliest
    return next(position for position in character_ends(text, start, end) if position >= earliest)


def end_of_word(text: str, position: int) -> int | None:
    """Where the word that reaches this position ends, if it is an ordinary one."""
    match = _REST_OF_WORD.match(text, position)
    return match.end() if match else None


def character_ends(text: str, start: int, end: int) -> Iterator[int]:
    return (start + length for length in accumulate(map(len, graphemes(text[start:end]))))


def _starts_character(text: str, start: int, position: int) -> bool:
    pair = text[position - 1 : position + 1]
    if pair.isascii():
        return pair != "\r\n"
    before = text[start:position].encode()
    return starts_grapheme(before + pair[1:].encode(), len(before))
