"""The languages that pages are served in. Each is a folder of `translations/`, and needs no code."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, cached_property
from gettext import c2py
from pathlib import Path
from typing import Any

from babel import Locale
from babel.lists import format_list
from babel.messages.catalog import Catalog
from babel.messages.pofile import read_po
from babel.numbers import format_compact_decimal, format_decimal

from tokenglass.core.messages import Listing, Message, Numeral, RoundNumber, Words, numeral, pgettext

FOLDER = Path(__file__).parent.parent / "translations"

# Translators: not shown. The least number with a thousands separator: 10000 if you write 1234 without one.
_LEAST_GROUPED = pgettext("grouping", "1000")


@dataclass(frozen=True)
class Language:
    code: str
    """As in `<html lang>`, and its folder's name."""

    @property
    def is_english(self) -> bool:
        return self.code == "en"

    @property
    def folder(self) -> Path:
        return FOLDER / self.code

    @cached_property
    def locale(self) -> Locale:
        return Locale.parse(self.code, sep="-")

    @cached_property
    def name(self) -> str:
        """Its name in itself, such as `Deutsch`."""
        return str(self.locale.display_name).capitalize()

    @cached_property
    def catalogue(self) -> Catalog:
        if self.is_english:
            return Catalog("en")
        with (self.folder / "messages.po").open("rb") as file:
            return read_po(file)

    @cached_property
    def translated_files(self) -> set[str]:
        return {file for message in self.catalogue for file, _ in message.locations}

    @cached_property
    def form_for(self) -> Callable[[int], int]:
        """Which of the language's plural forms goes with a number."""
        return c2py(self.catalogue.plural_expr)

    def wording(self, context: str, singular: str, plural: str = "", num: int = 1) -> str:
        """A message as the catalogue has it, with its values still to be filled in. English stands in."""
        if forms := self.forms.get((context, singular)):
            return forms[self.form_for(num) if plural else 0]
        return singular if num == 1 else plural

    def say(self, value: Any) -> Any:
        """`Words` in this language, as a plain string. Anything else is left as it is."""
        if not isinstance(value, Words):
            return value
        if self.is_english:
            return str.__str__(value)
        if isinstance(value, Numeral):
            return self._digits(value)
        if isinstance(value, RoundNumber):
            if value.value < 1e6:
                return self.say(numeral(value.value))
            return format_compact_decimal(
                value.value, format_type="long", locale=self.locale, fraction_digits=1
            )
        if isinstance(value, Listing):
            items = list(map(self.say, value.items))
            return format_list(items, "or" if value.conjunction == "or" else "standard", self.locale)
        assert isinstance(value, Message)
        values: Mapping[str, Any] = value.values
        num = values["num"] if value.plural else 1
        return self.wording(value.context, value.singular, value.plural, num) % self.said(values)

    def said(self, values: Mapping[str, object]) -> dict[str, object]:
        """A message's values, ready to be filled in."""
        return {name: self.say(numeral(v) if type(v) is int else v) for name, v in values.items()}

    @cached_property
    def forms(self) -> dict[tuple[str, str], tuple[str, ...]]:
        """The finished translations, by context and English text."""
        found: dict[tuple[str, str], tuple[str, ...]] = {}
        for each in self.catalogue:
            forms = (each.string,) if isinstance(each.string, str) else tuple(each.string or ("",))
            if each.id and all(forms) and not each.fuzzy:
                found[each.context or "", each.id if isinstance(each.id, str) else each.id[0]] = forms
        return found

    def _digits(self, english: str) -> str:
        number = Decimal(english.replace(",", ""))
        whole = self.locale.decimal_formats[None].pattern.partition(".")[0]
        if abs(number) < int(self.say(_LEAST_GROUPED)):
            whole = "0"
        places = len(english.partition(".")[2])
        return format_decimal(number, f"{whole}.{'0' * places}" if places else whole, self.locale)


ENGLISH = Language("en")


@cache
def languages() -> dict[str, Language]:
    """All that are offered, by their codes in lower case."""
    codes = sorted(path.parent.name for path in FOLDER.glob("*/messages.po"))
    return {"en": ENGLISH} | {code.lower(): Language(code) for code in codes}
