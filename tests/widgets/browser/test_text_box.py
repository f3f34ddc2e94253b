"""The text box takes any text, and never destroys one."""

import pytest
from playwright.sync_api import expect

from tests.browser_actions import assert_accessible, paste
from tests.support import reference_ids
from tests.widgets.browser.support import CLIPBOARD, box_of, change, choose_recent, tool
from tokenglass.sources import alice

WORDS = "mug 7\nmugs 4\nsmug 3"


def test_a_corpus_outlasts_a_word_on_another_page_and_every_box_offers_both(open_page):
    page = open_page("/merges?corpus=own&format=words", width=360, height=400)
    change(tool(page), ("text", WORDS))
    page.goto("/replay")
    expect(box_of(page)).to_have_value(WORDS)
    top = box_of(page).bounding_box()["y"]
    change(tool(page), ("text", "<b>owl"))
    expect(page.get_by_role("button", name="Recent")).to_be_visible()
    assert box_of(page).bounding_box()["y"] == pytest.approx(top, abs=1)
    page.goto("/merges")
    tool(page)
    expect(box_of(page)).to_have_value(WORDS)

    page.goto("/cost/diff")
    page.get_by_role("button", name="Recent").last.click()
    menu = page.get_by_role("group", name="Recent texts")
    expect(menu.locator("span")).to_have_text(["<b>owl", WORDS])
    expect(menu).to_be_in_viewport(ratio=1)
    assert_accessible(page)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Later request")).to_have_value(WORDS)


@pytest.mark.parametrize("taken", [0, 5_100_000])  # The second leaves sessionStorage no room for the text.
def test_a_large_text_outlasts_a_letter_on_another_page(open_page, taken):
    page, text = open_page("/"), alice.book()[:70_000]
    page.evaluate("taken => { sessionStorage.other = ' '.repeat(taken) }", taken)
    paste(box_of(page), text)
    page.wait_for_function("() => sessionStorage['tokenglass:1:recent']")
    assert page.evaluate("Object.values(sessionStorage).some(v => v.includes('largeKey'))") == bool(taken)
    page.evaluate(
        """async () => {
            const main = document.querySelector("[src$='/main.js']").src;
            const { load } = await import(new URL("storage.js", main));
            await load(JSON.parse(sessionStorage["tokenglass:1:recent"]).value[0].fields.text.name);
        }"""
    )  # Waits for the database.
    page.goto("/bytes")
    change(tool(page), ("text", "x"))
    page.goto("/")
    assert tool(page).evaluate("(form, text) => form.elements.text.value === text", text)


def test_texts_that_were_replaced_cleared_or_pushed_out_by_an_example_are_offered(open_page):
    page = open_page("/?text=from a link")
    tool(page)
    box_of(page).fill("typed over it")
    for _ in "typed over it":
        box_of(page).press("Backspace")
    box_of(page).press_sequentially("a third text")
    page.get_by_role("button", name="Code").click()
    page.get_by_role("button", name="Recent").click()
    expect(page.locator(".recent-texts span")).to_have_text(["a third text", "typed over it", "from a link"])
    page.keyboard.press("Escape")
    choose_recent(page, "from a link")
    expect(page.locator("[data-strip]")).to_have_text("from a link")


@pytest.mark.parametrize("is_cleared_first", [False, True])
def test_a_second_version_pasted_over_the_first_leaves_the_first_in_recent(open_page, is_cleared_first):
    first, second = "You are a patient tutor. Be brief.", "You are a patient tutor. Be thorough."
    page = open_page("/", **CLIPBOARD)
    tool(page)
    box_of(page).fill(first)
    page.evaluate("text => navigator.clipboard.writeText(text)", second)
    for key in ["Control+a", *["Delete"] * is_cleared_first, "Control+v", "Control+v", "!"]:
        box_of(page).press(key)
    page.get_by_role("button", name="Code").click()
    page.get_by_role("button", name="Recent").click()
    expect(page.locator(".recent-texts span")).to_have_text([f"{second}{second}!", first])


def test_many_lines_are_pasted_cut_and_typed_over_as_a_few_are(open_page):
    page, lines = open_page("/", **CLIPBOARD), "é\r\n" * 1000
    tool(page)
    box_of(page).fill("[]")
    page.evaluate("text => navigator.clipboard.writeText(text)", lines)
    for key in ("ArrowLeft", "Control+v", "x"):
        box_of(page).press(key)
    whole = "[" + "é\n" * 1000 + "x]"
    expect(box_of(page)).to_have_value(whole)
    count = str(len(reference_ids("o200k_base", whole)))
    expect(tool(page).locator("[data-count]")).to_have_attribute("data-count", count)
    for key in ("Control+a", "Control+x"):
        box_of(page).press(key)
    expect(box_of(page)).to_have_value("")
    box_of(page).press("Control+v")
    expect(box_of(page)).to_have_value(whole)
    for key in ("Control+a", "y", "z"):
        box_of(page).press(key)
    expect(box_of(page)).to_have_value("yz")


def test_the_box_takes_its_texts_direction_and_grows_up_to_a_point(open_page):
    page = open_page("/?text=1. שלום עולם!")
    box, heights = box_of(page), []
    expect(box).to_have_css("direction", "rtl")
    for lines in (1, 6, 60, 6000, 1):
        paste(box, "\n".join(["a line"] * lines))
        heights.append(box.bounding_box()["height"])
    expect(box).to_have_css("direction", "ltr")
    assert heights[4] == heights[0] < heights[1] < heights[2] == heights[3] < 720 / 2
