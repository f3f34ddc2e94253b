"""Names for characters, and visible marks for the invisible ones, such as `·` for a space."""

import regex
import unicodedata2

from tokenglass.core.messages import _

INVISIBLE = regex.compile(r"[\p{Cc}\p{Z}\p{Default_Ignorable_Code_Point}]")
# The scripts that put no spaces between words, for use inside a pattern's square brackets.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"

_C0_NAMES = (
    "NULL,START OF HEADING,START OF TEXT,END OF TEXT,END OF TRANSMISSION,ENQUIRY,ACKNOWLEDGE,BELL,BACKSPACE,"
    "CHARACTER TABULATION,LINE FEED,LINE TABULATION,FORM FEED,CARRIAGE RETURN,SHIFT OUT,SHIFT IN,"
    "DATA LINK ESCAPE,DEVICE CONTROL ONE,DEVICE CONTROL TWO,DEVICE CONTROL THREE,DEVICE CONTROL FOUR,"
    "NEGATIVE ACKNOWLEDGE,SYNCHRONOUS IDLE,END OF TRANSMISSION BLOCK,CANCEL,END OF MEDIUM,SUBSTITUTE,ESCAPE,"
    "FILE SEPARATOR,GROUP SEPARATOR,RECORD SEPARATOR,UNIT SEPARATOR"
)
# Unicode gives control characters no name, only aliases.
_CONTROL_NAMES = {**dict(enumerate(_C0_NAMES.split(","))), 0x7F: "DELETE", 0x85: "NEXT LINE"}
_UNNAMED = {
    # Translators: the kind of a character that has no name. Write it without the capitals.
    "Cc": _("CONTROL CHARACTER"),
    # Translators: the kind of a character that has no name. Write it without the capitals.
    "Co": _("PRIVATE USE"),
    # Translators: a code point that Unicode has given no character. Write it without the capitals.
    "Cn": _("UNASSIGNED"),
}
_MARKS = {
    " ": "·",
    "\n": "↵",
    "\t": "⇥",
    "\r": "␍",
    "\0": "␀",
    "\x1b": "ESC",
    "\u00a0": "NBSP",
    "\u00ad": "SHY",
    "\u200b": "ZWSP",
    "\u200c": "ZWNJ",
    "\u200d": "ZWJ",
    "\u200e": "LRM",
    "\u200f": "RLM",
    "\u202f": "NNBSP",
    "\u2060": "WJ",
    "\ufe0f": "VS16",
    "\ufeff": "BOM",
}


def name_of(character: str) -> str:
    """A character's Unicode name, such as "LINE FEED". One that has no name is called by its kind."""
    name: str = unicodedata2.name(character, "") or _CONTROL_NAMES.get(ord(character), "")
    return name or _UNNAMED.get(unicodedata2.category(character), _("UNNAMED"))


def code_of(character: str) -> str:
    """A character's code point as Unicode writes it: "U+00E9" for "é"."""
    return f"U+{ord(character):04X}"


def mark_for(character: str) -> str:
    """What to draw in place of an invisible character."""
    return _MARKS.get(character) or code_of(character)


def label(data: bytes) -> str:
    r"""Write a token's bytes so that nothing in them is hidden from the reader.

    Invisible characters get marks. Bytes that are only part of a character are written in hexadecimal.

    >>> label(b" the"), label(b"\n\n"), label(b"\xf0\x9f")
    ('·the', '↵↵', '‹F0›‹9F›')
    """

    def show(character: str) -> str:
        if is_stray_byte(character):
            return f"‹{stray_byte_hex(character)}›"
        if not INVISIBLE.match(character):
            return character
        mark = mark_for(character)
        return mark if len(mark) == 1 else f"‹{mark}›"

    return "".join(map(show, data.decode(errors="surrogateescape")))


def has_ink(text: str) -> bool:
    """Whether a text has at least one character that can be seen."""
    return bool(INVISIBLE.sub("", text))


def is_stray_byte(character: str) -> bool:
    """Whether this character is Python's placeholder for a byte that is not valid UTF-8.

    Decoding with `errors="surrogateescape"` turns such a byte, say F0, into the code point U+DCF0.
    """
    return "\udc80" <= character <= "\udcff"


def stray_byte_hex(character: str) -> str:
    """The byte that such a placeholder stands for, in hexadecimal: "F0" for U+DCF0."""
    return f"{ord(character) - 0xDC00:02X}"
