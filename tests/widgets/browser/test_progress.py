"""Steps, settings and scores outlast the browser. Typed text does not."""

import json

from playwright.sync_api import expect

from tests.widgets.browser.support import box_of, change, tool

SECRET = "nobodyreadsthis"


def after_a_restart(open_page, page, path):
    """A new browser that has only the old one's local storage."""
    page.goto("/docs")
    stored = {**page.context.storage_state(), "cookies": []}
    assert SECRET not in json.dumps(stored)
    return open_page(path, storage_state=stored, reduced_motion="reduce")


def test_a_step_a_corpus_and_a_score_come_back_until_they_are_cleared(open_page):
    page = open_page("/merges", reduced_motion="reduce")
    change(tool(page), "[name=corpus][value=low]")
    page.get_by_label("Let me guess").check()
    page.get_by_label("Your sentence").fill(SECRET)
    page.locator("[data-rank='0']").click()
    page.get_by_role("slider").fill("3")

    page = after_a_restart(open_page, page, "/merges")
    expect(page.locator("[data-stepper]")).to_have_attribute("data-position", "9")
    expect(page.get_by_label("low", exact=True)).to_be_checked()
    expect(page.get_by_label("Let me guess")).to_be_checked()
    expect(page.locator("[data-score]")).to_have_text("(1 of 1)")
    expect(page.get_by_label("Your sentence")).to_have_value("")

    page.get_by_role("button", name="Clear my guesses").click()
    expect(page.locator("[data-score]")).to_have_text("")
    assert page.evaluate("localStorage['tokenglass:1:guesses']") is None


def test_a_typed_text_and_the_step_in_it_go_but_the_tokenizer_stays(open_page):
    page = open_page("/replay", reduced_motion="reduce")
    form, example = tool(page), box_of(page).input_value()
    for step in (("text", SECRET), ("tokenizer", "r50k_base"), "[data-step=forward]"):
        change(form, step)
    page = after_a_restart(open_page, page, "/replay")
    expect(tool(page).locator("[name=tokenizer]")).to_have_value("r50k_base")
    expect(box_of(page)).to_have_value(example)
    expect(page.locator("[data-stepper]")).to_have_attribute("data-position", "0")


def test_settings_stored_by_the_first_version_open_but_not_over_a_link(open_page):
    page = open_page("/docs")
    page.evaluate("""localStorage["tokenglass:1:settings"] = '{"fields:/:tokens":{"marks":"1"}}'""")
    page.goto("/?text=a+link")
    expect(tool(page).get_by_label("Show whitespace")).not_to_be_checked()
    page = after_a_restart(open_page, page, "/")
    expect(page.locator("[data-strip].marks")).to_be_visible()


def test_forgetting_is_not_undone_as_the_page_is_left(open_page):
    page = open_page("/merges", reduced_motion="reduce")
    tool(page).locator("[data-rank='0']").click()
    page.wait_for_function("() => localStorage['tokenglass:1:settings']")
    page.once("dialog", lambda dialog: dialog.accept())
    page.evaluate("""() => {
        addEventListener("beforeunload", () => document.querySelector("[data-step=forward]").click());
        document.querySelector("[data-forget]").click();
    }""")
    expect(page.get_by_role("heading", name="Forgotten", exact=True)).to_be_visible()
    assert page.evaluate("Object.keys(localStorage)") == []
