"""Jinja, with the few functions that every template may use. Each language has an environment of its own."""

from collections.abc import Callable, Hashable
from contextvars import ContextVar
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from tokenglass.core import characters, limits, strip, wording
from tokenglass.core.language import ENGLISH, Language, languages
from tokenglass.core.messages import listing, numeral, series
from tokenglass.core.palette import colour_of, colours_of
from tokenglass.core.spans import Window, window
from tokenglass.folders import TEMPLATES
from tokenglass.sources import registry, stages
from tokenglass.tools.files.plain_text import COMMON_ENCODINGS
from tokenglass.tools.playground.main_models import FEATURED_MODELS, MODELS_BY_MAKER
from tokenglass.widgets import assets, english_only, styles, textbox, translating


class Address(NamedTuple):
    """Where the request that is being answered found us."""

    origin: str = ""
    """Such as `https://example.org`. Only a page's preview picture needs a whole address."""
    root: str = ""
    """The prefix that a proxy serves us at."""


# Not in `Services`, because Jinja's macros, which make nearly every link, see no context but their arguments.
served_at: ContextVar[Address] = ContextVar("served_at", default=Address())  # noqa: B039


def url(path: str) -> str:
    """An address of ours, under the prefix that a proxy serves us at."""
    return served_at.get().root + path


def memoised(draw: Callable[..., Markup], *arguments: Hashable) -> Markup:
    """Call a macro, or repeat what it gave before. For small parts of a result that hold no user's text."""
    return _drawn(draw, served_at.get().root, arguments)


@lru_cache(maxsize=2048)
def _drawn(draw: Callable[..., Markup], root: str, arguments: tuple[Hashable, ...]) -> Markup:
    return draw(*arguments)


@pass_context
def _style_sheet(page: Context) -> str:
    """The address of the styles of the page that is being drawn, and of its `widget_templates`."""
    sheets = styles.sheets_of(str(page.name), *page.get("widget_templates", ()))
    return url(assets.address_of(styles.joined_name(sheets)))


def _first_window(text: str) -> Window:
    return window(registry.get(registry.DEFAULT).tokenize(text), limits.NUMBERED_TOKENS)


@cache
def environment(language: Language) -> Environment:
    jinja = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    translating.install(jinja, language)
    jinja.globals.update(
        language=language,
        languages=languages().values(),
        is_english_only=english_only.is_english_tool,
        url=url,
        own_origin=lambda: served_at.get().origin,
        memoised=memoised,
        static=lambda name: url(assets.address_of(name)),
        style_sheet=_style_sheet,
        limits=limits,
        featured_models=FEATURED_MODELS,
        models_by_maker=MODELS_BY_MAKER,
        file_encodings=COMMON_ENCODINGS,
        flatten=textbox.flatten,
        has_joining_script=strip.has_joining_script,
        first_window=_first_window,
        strip_html=strip.strip_html,
        strip_and_ids=strip.strip_and_ids,
    )
    worded: dict[str, Callable[..., str]] = {
        "listing": listing,
        "series": series,
        "dollars": wording.dollars,
        "exact_dollars": wording.exact_dollars,
        "span": wording.span,
        "dollar_span": wording.dollar_span,
        "percent": wording.percent,
        "probability": wording.probability,
        "rounded_percent": wording.rounded_percent,
        "odds": wording.odds,
        "size": limits.describe_size,
    }
    jinja.filters.update(
        {name: partial(_said, language, write) for name, write in worded.items()},
        # The playground writes several numbers at every keystroke.
        number=lru_cache(maxsize=4096, typed=True)(partial(_said, language, numeral)),
        said=language.say,
        english=ENGLISH.say,
        counted=wording.counted,
        label=characters.label,
        colour=colour_of,
        colours=colours_of,
    )
    jinja.tests["inked"] = characters.has_ink
    jinja.tests["replayable"] = stages.is_replayable
    return jinja


def share(**names: object) -> None:
    """Give these to every template."""
    for language in languages().values():
        environment(language).globals.update(names)


def _said(language: Language, write: Callable[..., str], *arguments: object, **options: object) -> object:
    return language.say(write(*arguments, **options))


def render(template: str, language: Language, /, **context: Any) -> str:
    return with_links_marked(environment(language).get_template(template).render(context), language)


def with_links_marked(html: str, language: Language) -> str:
    return html if language.is_english else english_only.mark_links(html, served_at.get().root, language)


@cache
def macro(template: str, name: str, language: Language) -> Callable[..., Markup]:
    found: Callable[..., Markup] = getattr(environment(language).get_template(template).module, name)
    return found
