"""The next person at a school's computer finds nothing of the last one's."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser_actions import assert_accessible, paste
from tests.widgets.browser.support import box_of, change, tool

SECRET = "Dear diary, nobody must read this. "
# Every value in every database, with bytes read as text.
IN_DATABASES = """async () => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const found = [];
    for (const { name } of await indexedDB.databases()) {
        const database = await done(indexedDB.open(name));
        for (const store of database.objectStoreNames) {
            found.push(...await done(database.transaction(store).objectStore(store).getAll()));
        }
        database.close();
    }
    return found.map((each) => (each.buffer ? new TextDecoder().decode(each) : JSON.stringify(each)));
}"""
STORED_KEYS = "[...Object.keys(localStorage), ...Object.keys(sessionStorage)]"
# In one step, since a new result replaces the link.
RIGHT_CLICK = "link => (link.dispatchEvent(new MouseEvent('contextmenu', { bubbles: true })), link.href)"


@pytest.fixture
def page(open_page):
    """As on plain HTTP, there is no `crypto.subtle`."""
    page = open_page("/docs")
    page.context.add_init_script("delete Crypto.prototype.subtle")
    page.goto("/")
    tool(page)
    return page


def store_a_large_text(page):
    page.evaluate("sessionStorage.filler = ' '.repeat(5_100_000)")  # This leaves the text no room there.
    paste(box_of(page), SECRET * 100)
    for _ in range(200):
        if stored := page.evaluate(IN_DATABASES):
            return stored
        page.wait_for_timeout(100)
    raise AssertionError("Nothing was stored.")


def test_a_large_text_is_stored_encrypted_and_its_key_ends_with_the_browser(page):
    assert "diary" not in "".join(store_a_large_text(page))
    page.reload()
    expect(box_of(page)).to_have_value(SECRET * 100)
    assert page.evaluate("Object.keys(localStorage)") == []
    assert [cookie["expires"] for cookie in page.context.cookies()] == [-1]

    # So it is when a tab is reopened after a restart: its session is back, and session cookies are not.
    page.goto("/docs")
    page.context.clear_cookies()
    page.goto("/")
    tool(page)
    assert "diary" not in box_of(page).input_value()
    assert not re.search("diary|largeKey", page.evaluate("Object.values(sessionStorage).join()"))


def test_texts_that_version_1_left_are_wiped_by_any_page(page):
    page.evaluate(
        """(text) => new Promise((resolve) => {
            const opening = indexedDB.open("tokenglass", 1);
            opening.onupgradeneeded = () => opening.result.createObjectStore("large").put(text, Date.now());
            opening.onsuccess = () => resolve(opening.result.close());
        })""",
        SECRET,
    )
    assert page.evaluate(IN_DATABASES) == [f'"{SECRET}"']
    page.goto("/class/sets", wait_until="networkidle")
    assert page.evaluate(IN_DATABASES) == []


def test_a_text_goes_to_a_new_tab_without_entering_its_address(page):
    change(tool(page), ("text", SECRET))
    link = page.locator("a[data-carry][href^='/cost']:visible").first
    address = link.evaluate(RIGHT_CLICK)
    assert "#ticket=" in address
    assert "diary" not in address
    other = page.context.new_page()
    other.goto(address)
    expect(box_of(other)).to_have_value(SECRET)

    later = page.context.new_page()
    later.goto(address)
    expect(later.get_by_role("alert")).to_contain_text("did not come along")
    assert "diary" not in box_of(later).input_value()


def test_forgetting_asks_first_and_then_clears_every_tab(page):
    store_a_large_text(page)
    page.evaluate("sessionStorage.removeItem('filler'); localStorage['another program'] = 'stays'")
    teacher, student, editor = (page.context.new_page() for _ in range(3))
    room = page.request.post("/class/open").url
    teacher.goto(room)
    student.goto(room.removesuffix("/teach"))
    editor.goto("/class/sets")
    editor.evaluate("localStorage['tokenglass:1:question-set'] = '{}'")
    for each in (page, student, editor):
        expect(each.locator("[data-forget]")).to_be_visible()

    asked = []
    teacher.once("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    teacher.locator("[data-forget]").click()
    assert "question set" in asked[0]
    assert page.request.get(room).ok

    teacher.once("dialog", lambda dialog: dialog.accept())
    teacher.locator("[data-forget]").click()
    for each in (teacher, page, student, editor):
        expect(each.get_by_role("heading", name="Forgotten", exact=True)).to_be_visible()
        assert each.evaluate(STORED_KEYS) == ["another program"]
    assert page.evaluate(IN_DATABASES) == []
    assert page.context.cookies() == []
    assert page.request.get(room).status == 403
    assert_accessible(page)
