"""Cuts one text into characters, into whole words and into BPE's pieces, to compare the three units.

The vocabulary of words and that of pieces are both learned from Alice.
"""

from dataclasses import dataclass

import regex

from tokenglass.core.characters import UNSPACED
from tokenglass.core.short_texts import cut, short_text
from tokenglass.core.spans import Window
from tokenglass.sources import registry

_UNSPACED = regex.compile(f"[{UNSPACED}]{{2}}")


@dataclass(frozen=True)
class Unit:
    window: Window
    tokens: int
    unknown: int
    attention: float
    """The work that attention does on this text, as a multiple of its work on BPE's pieces.

    Attention compares each token with every token, so its work is the square of the count.
    """


@dataclass(frozen=True)
class Units:
    characters: Unit
    words: Unit
    pieces: Unit
    has_unspaced_words: bool
    """Whether some of the text is in a script without spaces, where the words tokenizer finds no words."""


def compare_units(text: str) -> Units:
    text = short_text(text)
    windows = [cut(text, registry.get(name)) for name in ("characters", "words", "alice")]
    pieces = len(windows[-1].ids) or 1

    def unit(window: Window) -> Unit:
        unknown = sum(each == window.tokenization.tokenizer.unknown_id for each in window.ids)
        return Unit(window, len(window.ids), unknown, (len(window.ids) / pieces) ** 2)

    characters, words, learned = map(unit, windows)
    return Units(characters, words, learned, bool(_UNSPACED.search(text)))
