"""All that the playground says about a text: its totals, its price and a window of its tokens."""

import re
from dataclasses import dataclass

import regex

from tokenglass.core import limits
from tokenglass.core.characters import UNSPACED
from tokenglass.core.spans import Window, window
from tokenglass.core.text import checked_text, count_words
from tokenglass.core.tokens import Tokenization, Tokenizer
from tokenglass.sources.shipped import once_per_tokenizer
from tokenglass.sources.tokenizer_choice import Choice
from tokenglass.tools.playground.encoding import Count, count
from tokenglass.tools.playground.file_counts import InnerCount
from tokenglass.tools.playground.input_price import InputPrice, input_price
from tokenglass.tools.playground.main_models import FEATURED_MODELS as FEATURED_MODELS
from tokenglass.tools.playground.main_models import title_of
from tokenglass.tools.playground.text_changes import Losses, losses

_UNSPACED = regex.compile(f"[{UNSPACED}]")
_SAMPLED_CHARACTERS = 100


@dataclass(frozen=True)
class Overview:
    choice: Choice
    tokens: int
    characters: int
    words: int | None
    """None for a text such as Chinese, whose spaces do not tell where its words end."""
    size: int
    price: InputPrice | None
    special_text: str | None
    """The first stretch of the text that spells a special token."""
    window: Window | None
    """The tokens to draw. None for an estimate, because a stand-in's tokens are not the model's."""
    estimate: Count | None = None
    """If the count is an estimate, its range and the reason. Otherwise None."""
    inner: InnerCount | None = None

    @property
    def model_title(self) -> str | None:
        return title_of(self.choice.model.name) if self.choice.model else None

    @property
    def losses(self) -> Losses | None:
        tokenizer = self.choice.tokenizer
        only_cuts = tokenizer.lossless and tokenizer.unknown_id is None and not any(tokenizer.wrapper)
        return losses(self.window) if self.window and not only_cuts else None


def overview(text: str, choice: Choice, special: bool = False, window_number: int = 1) -> Overview:
    text = checked_text(text)
    if choice.accuracy == "exact":
        tokenization = choice.tokenizer.tokenize(text, special)
        tokens, size, estimate = len(tokenization.ids), len(tokenization.data), None
    else:
        estimate = count(text, choice)
        tokens, size, tokenization = estimate.count, len(text.encode()), None
    return Overview(
        choice=choice,
        tokens=tokens,
        characters=len(text),
        words=None if _is_mostly_unspaced(text) else count_words(text),
        size=size,
        price=input_price(tokens, choice),
        special_text=_special_text(text, tokenization, special) if tokenization else None,
        window=window(tokenization, limits.WINDOW_TOKENS, window_number) if tokenization else None,
        estimate=estimate,
    )


def _is_mostly_unspaced(text: str) -> bool:
    sample = text[:: len(text) // _SAMPLED_CHARACTERS + 1]
    return not sample.isascii() and 2 * len(_UNSPACED.findall(sample)) > sum(map(str.isalpha, sample))


def _special_text(text: str, tokenization: Tokenization, special: bool) -> str | None:
    tokenizer = tokenization.tokenizer
    alike = _special_pattern(tokenizer).finditer(text) if tokenizer.special_tokens else iter(())
    match = next((each for each in alike if each[0] in tokenizer.special_tokens), None)
    # Some vocabularies also hold their markers as ordinary entries, so that they are never plain text.
    if match and (special or tokenizer.special_tokens[match[0]] not in tokenization.ids):
        return match[0]
    return None


@once_per_tokenizer
def _special_pattern(tokenizer: Tokenizer) -> re.Pattern[str]:
    # Most of them differ only in a number, and a thousand alternatives would be slow to search for.
    shapes = {re.sub(r"\d+", r"\\d+", re.escape(name)) for name in tokenizer.special_tokens}
    return re.compile("|".join(sorted(shapes)))
