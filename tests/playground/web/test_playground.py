import re
from urllib.parse import quote_plus, unquote_plus

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import HTMX, OPENAI_CASES, Drawn, awkward_text, by_name, reference_ids
from tokenglass.sources import alice
from tokenglass.widgets import forms, textbox


def live(client, widget="tokens", **fields):
    return client.post(f"/widgets/{widget}", data=fields, headers=HTMX)


def without_script(client, file=None, **fields):
    """As a browser posts the form: multipart, with CRLF for each line end."""
    data = {name: value.replace("\n", "\r\n") for name, value in fields.items()}
    return client.post("/", data=data, files={"file": ("a.txt", file) if file else ("", b"")})


@by_name([case for case in OPENAI_CASES if case["kind"] != "surrogate"])
def test_known_cases_without_script(client, case):
    fields = {"tokenizer": case.get("model", case["tokenizer"]), "special": "1" * case.get("special", False)}
    if "file_hex" in case:
        page = without_script(client, bytes.fromhex(case["file_hex"]), **fields)
    else:
        page = without_script(client, text=case["text"], **fields)
    drawn = Drawn(page.text)
    assert (drawn.ids, drawn.count) == (case["ids"], len(case["ids"]))
    assert drawn.text == case["text"].replace("\0", "␀")
    again = without_script(client, **fields, text=drawn.fields["text"], original=drawn.fields["original"])
    assert Drawn(again.text).ids == case["ids"]


@pytest.mark.parametrize("marks", ["", "1"])
@given(text=awkward_text)
def test_the_strip_is_the_text(client, marks, text):
    query = {"text": text, "tokenizer": "cl100k_base", "marks": marks}
    drawn = Drawn(client.get("/", params=query, headers=HTMX).text)
    assert drawn.ids == reference_ids("cl100k_base", text)
    assert drawn.text == text.replace("\0", "␀")
    assert drawn.count == len(reference_ids("cl100k_base", text))


def test_every_part_of_a_book_can_be_reached(client):
    text = alice.book()[:60_000] + "नमस्ते 👩🏽‍🚀 " * 500
    expected = reference_ids("o200k_base", text)
    parts = [
        Drawn(live(client, text=text, turn_to=number + 1).text) for number in range(len(expected) // 5000 + 1)
    ]
    assert "".join(part.text for part in parts) == text
    assert [token_id for part in parts for token_id in part.ids] == expected
    assert {part.count for part in parts} == {len(expected)}


@pytest.mark.slow
def test_three_megabytes_of_chinese_pass_percent_encoded(client):
    text = "今天天气很好，我们去公园散步吧。" * 65_000
    assert Drawn(live(client, text=text).text).count == len(reference_ids("o200k_base", text))


def test_totals_and_price(client):
    html = live(client, text="one two three 🦉", tokenizer="gpt-4o").text
    count = len(reference_ids("o200k_base", "one two three 🦉"))
    assert count == 6
    for expected in ("<dd>15</dd>", "<dd>4</dd>", "<dd>18</dd>", "<dd>2.50</dd>", "$0.000015", "128,000"):
        assert expected in html


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("今天天气很好，我们用 GPT 聊天。", None),
        ("สวัสดีชาวโลก", None),
        ("今天天气很好。" * 1000, None),
        ("Beijing is written 北京 in Chinese.", "6"),
        ("안녕하세요 세계", "2"),
        ("🦉 🦉", "2"),
    ],
    ids=["Chinese", "Thai", "long", "mostly English", "Korean", "no letters"],
)
def test_words_are_counted_only_where_spaces_part_them(client, text, words):
    shown = re.search(r"between spaces.*?<dd>(.*?)</dd>", live(client, text=text).text)
    assert (shown and shown[1]) == words


def test_a_fine_tune_is_held_against_its_bases_context(client):
    assert "128,000-token input limit" in live(client, text="a", tokenizer="ft:gpt-4o-mini:acme").text


def test_a_text_is_held_against_the_part_of_the_context_that_input_may_fill(client):
    assert "272,000-token input limit" in live(client, text="a", tokenizer="gpt-5").text


def test_an_estimate_draws_no_tokens(client):
    response = client.get("/", params={"text": "hello there", "model": "claude-sonnet-4-5"})
    result = response.text.partition("And back again")[0]
    assert (Drawn(result).count, Drawn(result).ids) == (2, [])
    assert "estimate" in result
    assert "The real count should be" in result


def test_special_text_gets_a_hint_until_the_switch_is_on(client):
    assert "is counted as plain text" in live(client, text="a<|endoftext|>").text
    assert "is counted as plain text" not in live(client, text="a<|endoftext|>", special="1").text
    assert "is counted as plain text" not in live(client, text="a<|im_start|>").text


def test_a_refusal_keeps_the_text(client):
    for page, status, cause in [
        (without_script(client, text="\nmine", tokenizer="nope"), 400, "no tokenizer or model called “nope”"),
        (without_script(client, b"%PDF-1.4", text="\nmine"), 400, "This PDF file is damaged"),
    ]:
        assert (page.status_code, Drawn(page.text).fields["text"]) == (status, "\nmine")
        assert cause in page.text
    too_long = without_script(client, text="word " * 2_200_000)
    assert (too_long.status_code, len(Drawn(too_long.text).fields["text"])) == (413, 11_000_000)


def test_editing_a_files_text_makes_it_typed_text(client):
    fields = Drawn(without_script(client, b"a\r\nb").text).fields
    edited = live(client, text=fields["text"] + "c", original=fields["original"], tokenizer="bytes")
    assert Drawn(edited.text).ids == list(b"a\nbc")


@given(text=awkward_text, key=st.text())
def test_exact_text_survives_the_box(text, key):
    shown, original = textbox.flatten(text)
    assert "\r" not in shown
    assert "\0" not in shown
    assert textbox.restore(shown, original) == text
    assert textbox.restore(shown, f"{original.partition('.')[0]}.{key}") == shown


@given(st.text().map(quote_plus) | st.text("%=+_ \n\rA4gé"))
def test_form_values_are_read_as_urllib_reads_them(written):
    for padded in (written, "a" * (forms._SLICE - 4) + written):
        assert forms._unquote(padded.encode()) == unquote_plus(padded)


def test_decoding_never_draws_a_replacement_character(client):
    html = live(client, "decode", ids="[64, 8582]", tokenizer="r50k_base").text
    assert Drawn(html.replace('class="strip', 'data-strip class="strip')).text == "aF09F"
    assert "Id 50257 (item 2) does not exist" in live(client, "decode", ids="1 50257", tokenizer="gpt2").text


def test_the_inspector_says_what_it_sees(client):
    def said(**fields):
        return " ".join(
            live(client, "inspector", **fields).text.replace("<b>", "").replace("</b>", "").split()
        )

    assert "1 visible character, 2 code points, 8 bytes and 4 tokens" in said(text="👋🏽")
    assert "Invisible here: zero width space" in said(text="a\u200bb")
    assert "As it is: 2 code points, 3 bytes" in said(text="e\u0301")
    assert "looks the same and is 1 code point, 2 bytes" in said(text="e\u0301")
    assert "At byte 1: F0 9F starts a character of 4 bytes" in said(text="41 f0 9f", mode="hex")
    assert "Item 2, “zz”, is not hex" in said(text="41 zz", mode="hex")


def test_each_hook_for_other_programs_is_on_the_page_once(client):
    page = client.get("/", params={"text": "hi"}).text
    assert [page.count(hook) for hook in (" data-strip", " data-count=", '<textarea name="text"')] == [
        1,
        1,
        1,
    ]
