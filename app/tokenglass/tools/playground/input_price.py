"""What a text costs as plain input, and the context that it must fit. `cost/` prices whole requests."""

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from functools import cache, lru_cache

from tokenglass.sources import models, prices
from tokenglass.sources.tokenizer_choice import Choice

# Whose price to show when an encoding is chosen rather than a model.
_EXAMPLE_MODELS = {"o200k_base": "gpt-5.4", "o200k_harmony": "gpt-oss-120b", "cl100k_base": "gpt-4"}


@dataclass(frozen=True)
class InputPrice:
    model: str
    per_million: Decimal | None
    usd: Decimal | None
    context_window: int | None
    """The part of the model's context that input may fill."""
    source: str


def input_price(tokens: int, choice: Choice) -> InputPrice | None:
    model = choice.model or _example_models().get(choice.tokenizer.name)
    # No price changes within a minute, and this is asked at every keystroke.
    return _price(model, tokens, prices.now().replace(second=0, microsecond=0)) if model else None


@cache
def _example_models() -> dict[str, models.Model | None]:
    return {encoding: models.find(name) for encoding, name in _EXAMPLE_MODELS.items()}


@lru_cache(maxsize=2048)
def _price(model: models.Model, tokens: int, when: datetime) -> InputPrice:
    rate = model.listing.input_rate(tokens, when) if model.listing else None
    usd = None if rate is None else rate * tokens / prices.MILLION
    return InputPrice(model.name, rate, usd, model.most_input, prices.data_version())
