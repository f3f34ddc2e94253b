"""An author's Markdown as HTML or as plain text, with each `{{ expression }}` computed."""

import re
from collections.abc import Mapping
from functools import partial
from html import escape
from itertools import count

from jinja2 import StrictUndefined
from jinja2.sandbox import SandboxedEnvironment
from markdown_it import MarkdownIt
from markdown_it.common.utils import escapeHtml
from markupsafe import Markup

from tokenglass.core.errors import InputError
from tokenglass.core.language import ENGLISH, Language
from tokenglass.core.messages import numeral
from tokenglass.lessons import facts, model_facts, subword_facts
from tokenglass.lessons.formulas import draw_formulas, mark_formulas
from tokenglass.sources.gpt2 import Gpt2
from tokenglass.sources.registry import BUILT_IN, Tokenizers

EXPRESSION = re.compile(r"\{\{(.+?)\}\}", re.DOTALL)
MARKDOWN = MarkdownIt("commonmark", {"html": False, "typographer": True}).enable(["table", "smartquotes"])
MARKDOWN.use(mark_formulas)
MARKDOWN.add_render_rule("text", lambda _, tokens, place, *__: _unbroken(tokens[place].content))
# A value's number, between two private-use characters, holds its place. So Markdown never reads a value as
# its own syntax.
_EDGE = "\ue000"
_PLACE = re.compile(f"{_EDGE}([0-9]{{1,6}}){_EDGE}")
_TAG = re.compile("(<[^>]*>)")
_MODEL = re.compile("GPT-[0-9]")
# The Content-Security-Policy allows no style attribute.
_ALIGNED = re.compile(r' style="text-align:(\w+)"')
_PICTURE_BESIDE = re.compile(r'<img src="(?!/|\w+:)(\./)?')


class Prose:
    """Computes expressions with these tokenizers, and asks the live GPT-2 what its recording lacks."""

    def __init__(
        self, tokenizers: Tokenizers = BUILT_IN, gpt2: Gpt2 | None = None, language: Language = ENGLISH
    ) -> None:
        self.tokenizers, self.language = tokenizers, language
        # Teachers pass chapters around, so a chapter may call the facts and nothing else.
        self._sandbox = SandboxedEnvironment(undefined=StrictUndefined)
        self._sandbox.globals = {
            **facts.FUNCTIONS,
            **subword_facts.FUNCTIONS,
            **_methods_of(facts.TokenizerFacts(tokenizers)),
            **_methods_of(model_facts.ModelFacts(gpt2)),
        }
        self._sandbox.filters.update(facts.FILTERS, counted=partial(facts.counted, language))

    def html(self, source: str, root: str = "", inline: bool = False) -> Markup:
        """Turn Markdown into HTML. A link that begins with `/` leads into this site, so it gets `root`."""
        made = _ALIGNED.sub(lambda found: ' class="number"' * (found[1] == "right"), _set(source, inline))
        made = made.replace("<pre>", '<pre tabindex="0">')  # It may scroll, so keys must reach it.
        made = _PICTURE_BESIDE.sub('<img src="/lessons/pictures/', made)
        made = re.sub('(href|src)="/(?!/)', lambda found: f'{found[1]}="{escape(root)}/', made)
        values = self._values_in(source)
        as_text = {number: str(Markup.escape(self._text_of(value))) for number, value in values.items()}
        # Only tokens are drawn. Any other value is text, even if a filter such as `safe` has called it HTML.
        drawn = {
            number: value.__html__() for number, value in values.items() if isinstance(value, facts.Chips)
        }
        between_tags = as_text | drawn
        parts = (_fill(part, as_text if part.startswith("<") else between_tags) for part in _TAG.split(made))
        return Markup(draw_formulas("".join(parts)))

    def plain(self, source: str) -> str:
        values = {number: self._text_of(value) for number, value in self._values_in(source).items()}
        return _fill(Markup(_set(source, inline=True)).striptags(), values)

    def evaluate(self, expression: str) -> object:
        try:
            value = self._sandbox.compile_expression(expression, undefined_to_none=False)()
            str(value)  # An unknown name fails only when it is used.
        except Exception as error:  # An author's slip can raise anything, and is theirs to see.
            raise InputError(f"The lesson’s {{{{{expression}}}}} cannot be computed: {error}") from None
        return value

    def _values_in(self, source: str) -> dict[int, object]:
        values = (_readable(self.evaluate(expression)) for expression in EXPRESSION.findall(source))
        return dict(enumerate(values))

    def _text_of(self, value: object) -> str:
        return str(self.language.say(str(value)))


def _set(source: str, inline: bool) -> str:
    render = MARKDOWN.renderInline if inline else MARKDOWN.render
    numbers = count()
    return str(render(EXPRESSION.sub(lambda _: f"{_EDGE}{next(numbers)}{_EDGE}", source.replace(_EDGE, ""))))


def _unbroken(text: str) -> str:
    """A browser would end a line with “GPT-” and start the next with “4”."""
    return _MODEL.sub(r'<span class="one-word">\g<0></span>', escapeHtml(text))


def _fill(made: str, values: Mapping[int, object]) -> str:
    return _PLACE.sub(lambda found: str(values.get(int(found[1]), "")), made)


def _readable(value: object) -> object:
    if isinstance(value, float):
        return numeral(value, 1)
    return numeral(value) if isinstance(value, int) else value


def _methods_of(known: object) -> dict[str, object]:
    return {name: getattr(known, name) for name in dir(known) if not name.startswith("_")}
