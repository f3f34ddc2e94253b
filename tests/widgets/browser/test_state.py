"""Reload, Back, Copy link and Embed give back what was on screen."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser_actions import paste
from tests.cost.support import DAY
from tests.support import reference_ids
from tests.widgets.browser.support import CLIPBOARD, box_of, change, choose_recent, tool
from tokenglass.sources import alice

WORDS = "mug 7\nmugs 4\nsmug 3"
LONG = " ".join(map(str, range(1000, 1400)))
# What the reader sees, read without the help of the code under test.
ON_SCREEN = """(form) => ({
    result: form.querySelector("[data-result]").innerText.replace(/(Copied|Copy).*/g, ""),
    controls: [...form.querySelectorAll("[name]:is(textarea, select, input:not([type=hidden]))")]
        .map((each) => [each.name, each.value, each.checked]),
    position: form.querySelector("[data-stepper]")?.dataset.position,
})"""

# For each tool: the link by which it is opened, and each change, as a field's new value or a click.
TOOLS = {
    "playground": (
        "/?tokenizer=gpt-4",
        [("text", "mine 🦉\n&x="), ("tokenizer", "r50k_base"), ("marks", True), ("special", True)],
    ),
    "bytes": ("/bytes", [("text", "C3 A9"), ("tokenizer", "r50k_base"), "[name=mode][value=hex]"]),
    "merges": (
        "/merges?step=2",
        [
            "[name=corpus][value=own]",
            "[name=format][value=words]",
            ("text", WORDS),
            ("end_of_word", True),
            ("alphabet", "characters"),
            ("merges", "4"),
            *["[data-step=forward]"] * 5,
            "[data-guess]",
        ],
    ),
    "wordpiece": (
        "/merges/wordpiece?step=2",
        ["[name=corpus][value=low]", ("merges", "6"), *["[data-step=forward]"] * 4, "[data-guess]"],
    ),
    "unigram": (
        "/merges/unigram?position=3",
        [
            "[name=corpus][value=own]",
            "[name=format][value=words]",
            ("text", WORDS),
            "[name=show][value=pruning]",
            ("word", "smugs"),
            *["[data-step=forward]"] * 3,
            "[data-guess]",
        ],
    ),
    "replay": (
        "/replay?tokenizer=cl100k_base",
        [
            ("text", "wonderful"),
            ("tokenizer", "r50k_base"),
            *["[data-step=forward]"] * 3,
            "[data-stage] button.tile >> nth=0",
        ],
    ),
    "predict": (
        "/predict?temperature=0.5",
        [
            ("text", "said the"),
            "[name=predictor][value=alice]",
            ("temperature", "1.5"),
            ".odds button >> nth=2",
            *["[value=draw]"] * 2,
        ],
    ),
    "vocabulary": (
        "/vocabulary?token=5",
        [
            ("q", "tion"),
            ("tokenizer", "r50k_base"),
            "[name=turn_to] >> nth=1",
            ".listing [name=pick] >> nth=7",
        ],
    ),
    "compare": (
        "/compare",
        [("text", "mine 1234567"), ".controls summary", ("marks", True), ("tokenizers", "gpt-4,bytes")],
    ),
    "languages": ("/languages", [("tokenizer", "cl100k_base"), "button[name=language] >> nth=2"]),
    "cost": (f"/cost?date={DAY}&calls=2", [("text", "one two three"), ("calls", "1000"), ("model", "gpt-4")]),
    "chat": (
        "/chat?model=qwen3-32b",
        [
            "[data-add-message]",
            "[data-add-tool]",
            "[name=purpose][value=training]",
            ("model", "mistral-nemo"),
            ("ids_apart", True),
        ],
    ),
    "split": ("/split", [("text", LONG), ("size", "5"), ("overlap", "1"), "[name=turn_to] >> nth=1"]),
}


def on_screen(page):
    return tool(page).evaluate(ON_SCREEN)


def copied_by(page, button):
    button.click()
    expect(page.get_by_role("button", name="Copied").first).to_be_visible()
    return page.evaluate("navigator.clipboard.readText()")


@pytest.mark.parametrize("name", TOOLS)
def test_reload_back_and_a_link_give_back_what_was_on_screen(open_page, name):
    path, steps = TOOLS[name]
    page = open_page(path, **CLIPBOARD)
    form, at_first = tool(page), on_screen(page)
    for step in steps:
        change(form, step)
    if name == "replay":
        expect(form.locator("[data-family] .member")).to_have_count(1)
    changed = on_screen(page)
    assert changed["result"] != at_first["result"]
    link = copied_by(page, form.locator("[data-copy-link]"))

    page.reload()
    assert on_screen(page) == changed
    assert "text=" not in page.url

    page.goto(path)
    if "?" in path:
        assert on_screen(page) == at_first, "Old settings leaked into a link."
    page.goto("/widgets/tokens")
    change(tool(page), ("text", "typed elsewhere"))
    page.go_back()
    if "?" in path:
        page.go_back()
    assert on_screen(page) == changed

    assert on_screen(open_page(link, **CLIPBOARD)) == changed


def test_a_changed_figure_is_reloaded_embedded_and_reset(open_page):
    page = open_page("/lessons/learning-merges", **CLIPBOARD)
    figure = page.locator("#predict")
    stepper = figure.locator("[data-stepper]")
    figure.get_by_label("Let me guess").uncheck()
    figure.get_by_label("Your sentence").fill("slowest")
    figure.get_by_role("slider").fill("4")
    page.reload()
    expect(stepper).to_have_attribute("data-position", "12")

    figure.get_by_text("Share", exact=True).click()
    figure.get_by_role("link", name="Embed").click()
    page.wait_for_url("**/embed/merges?*")
    expect(page.locator("[data-stepper]")).to_have_attribute("data-position", "12")
    expect(page.get_by_label("Your sentence")).to_have_value("slowest")
    expect(page.get_by_label("Let me guess")).not_to_be_checked()
    page.get_by_role("slider").fill("6")
    expect(page.locator("pre")).to_contain_text("step=6")

    page.go_back()
    figure.get_by_role("button", name="Reset").click()
    expect(stepper).to_have_attribute("data-position", "0")
    expect(figure.get_by_label("Let me guess")).to_be_checked()
    expect(figure.get_by_role("button", name="Reset")).to_be_hidden()


def test_hex_bytes_come_back_as_hex_and_a_newer_text_is_read_as_text(open_page):
    page = open_page("/bytes")
    change(tool(page), ("text", "C3 A9"))
    change(tool(page), "[name=mode][value=hex]")
    page.goto("/")
    change(tool(page), ("text", "plain words"))
    page.goto("/bytes")
    expect(box_of(page)).to_have_value("plain words")
    expect(page.locator("[name=mode][value=text]")).to_be_checked()
    choose_recent(page, "C3 A9")
    expect(page.locator("[name=mode][value=hex]")).to_be_checked()


def test_copied_ids_decode_on_the_same_page_and_the_text_can_be_taken_away(open_page):
    text = "Grüße, 世界"
    page = open_page(f"/?tokenizer=gpt-4&text={text}", **CLIPBOARD)
    ids = copied_by(page, tool(page).get_by_role("button", name="Copy ids"))
    assert json.loads(ids) == reference_ids("cl100k_base", text)
    decoder = page.locator("[data-widget=decode]")
    decoder.get_by_label("Token ids", exact=True).fill(ids)
    expect(decoder.locator(".strip")).to_have_text(text)
    decoder.get_by_role("button", name="Copy the text").click()
    expect(decoder.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == text
    with page.expect_download() as download:
        decoder.get_by_role("button", name="Save as a file").click()
    assert Path(download.value.path()).read_bytes() == text.encode()

    decoder.locator("[name=tokenizer]").select_option("o200k_base")
    page.reload()
    tool(page)
    expect(decoder.locator(".summary code")).to_have_text("o200k_base")


def test_offline_no_stale_ids_are_copied(open_page):
    page = open_page("/", **CLIPBOARD)
    form = tool(page)
    page.evaluate("navigator.clipboard.writeText('before')")
    page.context.set_offline(True)
    box_of(page).fill("typed offline")
    form.get_by_role("button", name="Copy ids").click()
    expect(form.get_by_role("alert")).to_contain_text("Nothing was copied")
    assert page.evaluate("navigator.clipboard.readText()") == "before"


def test_a_new_text_opens_at_its_start_but_an_edit_keeps_the_place(open_page):
    page = open_page("/compare")
    form, part = tool(page), page.locator("[name=part]")
    paste(box_of(page), alice.book()[:30_000])
    change(form, "[name=turn_to] >> nth=1")
    paste(box_of(page), alice.book()[:30_000] + "!")
    expect(tool(page).locator("[name=part]")).to_have_value("2")
    paste(box_of(page), alice.book()[30_000:60_000])
    expect(part).to_have_value("1")


def test_refusals_open_in_view_beside_what_was_touched(open_page):
    page = open_page("/", width=360, height=400)
    form = tool(page)
    paste(box_of(page), alice.book()[:9000])
    button, alert = tool(page).get_by_role("button", name="Copy link"), form.get_by_role("alert")
    button.click()
    expect(alert).to_contain_text("8 KB")
    expect(alert).to_be_in_viewport(ratio=1)
    assert abs(alert.bounding_box()["y"] - button.bounding_box()["y"]) < 120
    page.keyboard.press("Escape")
    expect(alert).to_be_hidden()

    page.goto("/merges?corpus=own")
    page.get_by_label("Merges, at most").fill("many")
    expect(page.get_by_role("alert")).to_be_in_viewport(ratio=1)


def test_an_error_is_not_put_into_the_page_again_at_each_keystroke(open_page):
    page = open_page("/widgets/decode")
    change(tool(page), ("ids", "x 1"))
    alert = page.get_by_role("alert").element_handle()
    for ids in ("x 12", "xy 12"):
        change(tool(page), ("ids", ids))
    assert alert.evaluate("alert => [alert.isConnected, alert.ariaLive]") == [True, "off"]
    expect(page.locator("[data-announcer]")).to_contain_text("“xy”")
    change(tool(page), ("ids", "12"))
    expect(page.get_by_role("alert")).to_have_count(0)
