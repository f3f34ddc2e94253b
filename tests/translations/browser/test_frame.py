"""The header, the footer and the parts that every widget shares, and what a change of language keeps."""

import json
import re
import time

from playwright.sync_api import expect

from tests.translations.pseudo import CODE, accented, untranslated_in
from tests.widgets.browser.support import tool

BOX = "[data-widget=tokens] textarea[name=text]"


def switch(page, code):
    page.focus("button.language")
    page.keyboard.press("Enter")
    with page.expect_event("load"):
        page.press(f"#languages [lang={code}]", "Enter")
    expect(page.locator("html")).to_have_attribute("lang", code)


def with_other_examples(page):
    """The pseudo-language keeps the English examples, so its pages get others on their way here."""

    def change(route):
        answer = route.fetch()
        html = answer.text()
        if f'<html lang="{CODE}"' in html:
            html = re.sub(r'(<textarea name="text"[^>]*>\n)[^<]*', r"\1saluton", html, count=1)
            html = html.replace("""data-preset='{"text": \"""", """data-preset='{"text": "ekzemplo """)
        route.fulfill(response=answer, body=html)

    page.route(re.compile(r"^http://[^/]+/(\?.*)?$"), change)


def test_the_frame_a_refusal_and_a_files_notices_are_translated(pseudo_page):
    page = pseudo_page("/nowhere")
    assert untranslated_in([("not found", page)]) == {}
    expect(page.locator("footer code")).to_have_text(f"app/tokenglass/translations/{CODE}/messages.po")

    page.goto("/")
    for content, shown, words in [
        (b"a\r\nb", "[data-file-notice] p", "are kept, not changed"),
        (b"%PDF-1.7 cut short", "[data-widget=tokens] [data-trouble]", "damaged or incomplete"),
    ]:
        page.set_input_files("input[type=file]", {"name": "a", "mimeType": "text/plain", "buffer": content})
        expect(page.locator(shown)).to_contain_text(accented(words))
    page.keyboard.press("Escape")
    page.locator("[data-ids]").first.click()
    details = page.locator("[data-token-details]").first
    expect(details).to_contain_text(accented("Look it up (in English)"))
    assert not re.search("[a-z]{2}", details.inner_text())


def test_an_example_changes_with_the_language(pseudo_page):
    page = pseudo_page("/?lang=en&tokenizer=r50k_base")
    with_other_examples(page)
    english = tool(page).locator("textarea[name=text]").input_value()
    page.check("[name=marks]")
    switch(page, CODE)
    expect(page.locator("[name=marks]")).to_be_checked()
    expect(page.locator("[data-widget=tokens] [name=tokenizer]")).to_have_value("r50k_base")
    expect(page.locator(BOX)).to_have_value("saluton")
    expect(page.locator("[data-recent]:visible, [data-own-text]:visible")).to_have_count(0)

    preset = page.locator("[data-preset]").nth(1)
    preset.click()
    switch(page, "en")
    expect(page.locator(BOX)).to_have_value(json.loads(preset.get_attribute("data-preset"))["text"])
    assert page.input_value(BOX) != english


def test_a_change_just_before_the_switch_survives_a_slow_reload(pseudo_page):
    page = pseudo_page("/?lang=en&tokenizer=r50k_base")
    tool(page)
    # The answer is held back until the page would have saved by itself.
    page.route(f"**/?*lang={CODE}*", lambda route: (time.sleep(1), route.continue_()))
    with page.expect_event("load"):
        page.evaluate(
            "all => all.forEach((each) => document.querySelector(each).click())",
            ["[name=marks]", f"#languages [lang={CODE}]"],
        )
    expect(page.locator("html")).to_have_attribute("lang", CODE)
    expect(page.locator("[name=marks]")).to_be_checked()
    expect(page.locator("[data-widget=tokens] [name=tokenizer]")).to_have_value("r50k_base")


def test_typed_text_and_the_choice_survive_reload_and_back(pseudo_page):
    page = pseudo_page("/?lang=en")
    page.fill(BOX, "my own words")
    switch(page, CODE)
    expect(page.locator(BOX)).to_have_value("my own words")
    page.reload()
    expect(page.locator(BOX)).to_have_value("my own words")
    page.goto("/bytes")
    switch(page, "en")
    page.go_back()
    expect(page.locator("html")).to_have_attribute("lang", "en")
    expect(page.locator(BOX)).to_have_value("my own words")


def test_only_a_group_without_a_translated_page_leads_to_english(pseudo_page):
    page = pseudo_page("/nowhere")
    assert [each.get_attribute("href") for each in page.locator(".menu-groups [hreflang]").all()] == ["/cost"]
