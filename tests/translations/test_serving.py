"""Which language a request gets, and that one language never leaks into another."""

import pickle
import re
from decimal import Decimal

import pytest

from tests.support import HTMX
from tokenglass import lessons
from tokenglass.core import wording
from tokenglass.core.errors import InputError
from tokenglass.core.language import languages
from tokenglass.core.messages import listing, ngettext, numeral

CODES = [code for code in languages() if code != "en"]
LINK = re.compile(r'<a\s[^>]*?href="(/[^"?#]*)[^>]*>')


def served(client, path, accepted="", **headers):
    response = client.get(path, headers={"Accept-Language": accepted, "Accept": "text/html", **headers})
    return re.search('<html lang="(.+?)"', response.text)[1]


@pytest.mark.parametrize(
    ("accepted", "code"),
    [
        ("", "en"),
        ("de-AT,de;q=0.9,en;q=0.8", "de"),
        ("fr, en;q=0.5, es-MX;q=0.7", "es"),
        ("zh-Hans-CN", "zh"),
        ("de;q=0, fr", "en"),
        ("en-GB, de;q=0.9", "en"),
        ("*;q=x,,;;", "en"),
    ],
)
def test_the_browser_chooses(client, accepted, code):
    assert served(client, "/bytes", accepted) == code


def test_a_link_overrules_the_browser_and_is_remembered(client):
    assert [
        served(client, path, "de") for path in ("/?lang=es", "/bytes", "/?lang=no", "/?lang=en", "/")
    ] == [
        *("es", "es", "es"),
        *("en", "en"),
    ]
    assert "Accept-Language" in client.get("/").headers["vary"]


def test_a_cached_chapter_keeps_its_language(client):
    asked = ["en", *CODES] * 2
    assert [served(client, "/lessons/letters-and-numbers", code) for code in asked] == asked


def test_a_figure_of_an_english_page_answers_in_english(client):
    def answer(**headers):
        return client.post("/widgets/tokens", data={"text": "Haus"}, headers={**HTMX, **headers}).text

    assert answer(**{"Accept-Language": "de", "X-Page-Language": "en"}) == answer()
    assert answer(**{"Accept-Language": "de"}) != answer()


def test_a_page_refuses_in_its_language_and_the_api_in_english(client):
    def refusals(code):
        headers = {"Accept-Language": code}
        page = client.post("/widgets/tokens", data={"tokenizer": "nonesuch"}, headers={**HTMX, **headers})
        api = client.post("/api/count", json={"text": "a", "tokenizer": "nonesuch"}, headers=headers)
        assert page.status_code == api.status_code == 400
        return page.text, api.json()["error"]

    (page, api), (english_page, english_api) = refusals("de"), refusals("en")
    assert api == english_api
    assert "„nonesuch“" in page
    assert "“nonesuch”" in english_page


@pytest.mark.slow
@pytest.mark.parametrize("code", CODES)
def test_every_link_arrives_and_says_if_it_leads_to_english(client, code):
    chapters = [f"/lessons/{each.slug}" for each in lessons.course().main_path]
    decks = ["/lessons/paths/45-minutes", *(f"{each}/slides" for each in chapters)]
    tools = ["/", "/bytes", "/merges", "/predict", "/languages", "/class", "/challenges", "/worksheet"]
    is_marked = {}
    for path in ("/lessons", "/lessons/guide", *chapters, *decks, *tools):
        response = client.get(path, headers={"Accept-Language": code})
        assert response.status_code == 200, path
        assert f'<html lang="{code}"' in response.text, path
        assert 'class="notice error" role="alert">' not in response.text, path
        is_marked |= {link[1]: 'hreflang="en"' in link[0] for link in LINK.finditer(response.text)}
    assert is_marked["/cost"]
    assert {path: served(client, path, code) == "en" for path in is_marked} == is_marked


# As CLDR's charts have them.
@pytest.mark.parametrize(
    ("words", "german", "spanish", "chinese"),
    [
        (numeral(1234), "1.234", "1234", "1,234"),
        (numeral(1234567.5, 2), "1.234.567,50", "1.234.567,50", "1,234,567.50"),
        (wording.percent(0.042), "4,2\xa0%", "4,2\xa0%", "4.2%"),
        (wording.probability(3.12e-9), "3,12 · 10⁻⁹", "3,12 × 10⁻⁹", "3.12 × 10⁻⁹"),
        (listing("abc"), "a, b und c", "a, b y c", "a、b和c"),
    ],
)
def test_numbers_are_written_as_the_language_writes_them(words, german, spanish, chinese):
    assert [languages()[code].say(words) for code in ("de", "es", "zh")] == [german, spanish, chinese]


def test_a_price_keeps_all_its_digits():
    assert "0,000002" in languages()["de"].say(wording.dollars(Decimal("0.000002")))


def test_a_refusal_from_a_worker_process_can_still_be_translated():
    errors = (InputError(ngettext("%(num)s token", "%(num)s tokens", number)) for number in (1, 20_000))
    said = [languages()["es"].say(str(pickle.loads(pickle.dumps(each)))) for each in errors]
    assert said == ["1 token", "20.000 tokens"]
