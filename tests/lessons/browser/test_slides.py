"""Presenting a deck, with a keyboard or only a clicker."""

import pytest
from playwright.sync_api import expect

from tokenglass import lessons
from tokenglass.core.language import languages
from tokenglass.lessons.slides import slides_of
from tokenglass.widgets.english_only import untranslated

FIRST = "/lessons/what-a-model-reads"
PATH = "/lessons/paths/50-minutes"
# Every slide in turn, with its longest feedback open. No box on it may hide part of what it holds, except a
# field that is typed in, and no figure may need shrinking below 85%.
MISFITS = """async () => {
    const hidesSome = (box) => box.checkVisibility() && getComputedStyle(box).overflow !== "visible"
        && !box.closest("textarea, input, select, .visually-hidden")
        && (box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1);
    await Promise.allSettled([...document.fonts].map((font) => font.load()));
    dispatchEvent(new Event("resize"));
    const misfits = [];
    for (const slide of document.querySelectorAll("[data-slide]")) {
        const answers = [...slide.querySelectorAll("[data-question] details")];
        answers.sort((a, b) => b.lastElementChild.textContent.length - a.lastElementChild.textContent.length);
        if (answers.length) {
            const toggled = new Promise((done) => answers[0].addEventListener("toggle", done));
            answers[0].open = true;
            await toggled;
        }
        const faults = [...slide.querySelectorAll("*")].filter(hidesSome).map((box) => `.${box.classList}`);
        const { scrollHeight, scrollWidth } = document.documentElement;
        if (scrollHeight > innerHeight || scrollWidth > innerWidth) faults.push("the page scrolls");
        if (slide.querySelector("[data-fit]").style.zoom < 0.85) faults.push("too small");
        if (!slide.checkVisibility()) faults.push("not shown");
        if (faults.length) misfits.push([slide.dataset.slide, ...faults]);
        document.querySelector("[data-act=next]").click();
    }
    return misfits;
}"""
ZOOM = "Number(document.querySelector('.current [data-fit]').style.zoom)"
DECKS = {**{slug: f"{slug}/slides" for slug in lessons.course().chapters}, "45-minutes": "paths/45-minutes"}


@pytest.mark.parametrize(
    ("code", "name"),
    [(code, name) for code, each in languages().items() for name in DECKS if name not in untranslated(each)],
)
def test_no_slide_is_clipped_on_a_projector(open_page, code, name):
    page = open_page(f"/lessons/{DECKS[name]}", locale=code)
    assert page.get_attribute("html", "lang") == code
    expect(page.locator("[data-waiting]")).to_have_count(0, timeout=60_000)
    assert page.evaluate(MISFITS) == []


def test_a_figure_that_shrank_for_a_long_text_grows_back_on_reset(open_page):
    page = open_page(f"{FIRST}/slides#first-cut")
    at_first = page.evaluate(ZOOM)
    page.locator(".current textarea").fill("Off with her head!\n" * 12)
    page.wait_for_function(f"() => {ZOOM} < {at_first}")
    page.get_by_role("button", name="Reset").click()
    page.wait_for_function(f"() => {ZOOM} === {at_first}")


def test_keys_turn_slides_but_typing_does_not(open_page):
    deck = [slide.id for slide in slides_of(lessons.course().chapter("what-a-model-reads"))]
    guess = deck.index("cut-flabbergasted") + 1
    page = open_page(f"{FIRST}/slides#{guess - 1}")
    position = page.locator("[data-slide-number]")
    for key, number in [
        ("ArrowRight", guess),
        ("Space", guess),
        ("PageDown", guess + 1),
        ("Space", guess + 2),
        ("ArrowDown", guess + 3),
        ("ArrowUp", guess + 2),
        ("ArrowLeft", guess + 1),
    ]:
        page.keyboard.press(key)
        expect(position).to_have_text(str(number))
    page.reload()
    page.locator(".current textarea").fill("")
    page.keyboard.type("a fan.")
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".current [data-strip]")).to_have_text("a fan.")
    assert page.url.endswith(f"#{guess + 1}")
    page.keyboard.press("PageDown")
    expect(position).to_have_text(str(guess + 2))


def test_a_clicker_steps_through_an_animation_and_then_turns(open_page):
    page = open_page(f"{PATH}#hug-pug")
    caption, slide = page.locator(".current [data-caption]"), page.locator(".slide.current")
    for said in ("Count every pair", "10 + 5 + 5 = 20 times", "ug is token 7"):
        page.keyboard.press("PageDown")
        expect(caption).to_contain_text(said)
    page.keyboard.press("PageUp")
    expect(caption).to_contain_text("wins")
    # Seven beats to the third merge, and one press for each of the other four.
    for _ in range(7 + 4):
        page.keyboard.press("PageDown")
    expect(slide.locator(".place")).to_have_text("Merge 7 of 7")
    for _ in range(1 + 9 + 7):
        page.keyboard.press("PageDown")
    expect(slide.locator("[data-vocabulary]")).to_have_text("1,056")
    page.keyboard.press("ArrowUp")
    expect(slide).to_have_attribute("data-slide", "hug-pug")
    page.keyboard.press("b")
    expect(slide.get_by_role("button", name="Pause")).to_be_visible()


def test_a_clicker_shows_the_answer_before_it_turns(open_page):
    page = open_page(f"{PATH}#first-merge")
    answer = page.locator("[data-slide=first-merge] [data-right] p")
    page.keyboard.press("PageDown")
    expect(answer).to_be_visible()
    page.keyboard.press("PageUp")
    expect(answer).to_be_hidden()
    page.keyboard.press("PageDown")
    page.keyboard.press("PageDown")
    expect(page.locator(".slide.current")).to_have_attribute("data-slide", "hug-pug")


def test_notes_stay_off_the_projector(open_page):
    page = open_page(f"{PATH}#first-merge")
    with page.expect_popup() as opened:
        page.keyboard.press("n")
    notes = opened.value
    expect(notes.locator("main")).to_contain_text("Answer: B")
    expect(notes.locator("main")).to_contain_text("Minutes 13 to 24.")
    expect(page.locator(".current .notes")).to_be_hidden()
    notes.keyboard.press("ArrowDown")
    expect(page.locator(".slide.current")).to_have_attribute("data-slide", "hug-pug")
    expect(notes.locator("h1")).to_have_text(page.locator(".current h2").inner_text())


def test_notes_open_under_the_slide_on_a_phone(open_page):
    page = open_page(PATH, width=360, height=740)
    page.get_by_role("button", name="Notes").click()
    expect(page.locator(".current").get_by_text("Minutes 0 to 8.")).to_be_visible()


def test_answers_wait_until_asked_for(open_page):
    page = open_page("/lessons/paths/50-minutes#first-merge")
    answer = page.locator(".current").get_by_text("20 times in all")
    expect(answer).to_be_hidden()
    page.keyboard.press("a")
    expect(answer).to_be_visible()
    expect(page.get_by_role("link", name="Ask the class")).to_have_attribute(
        "href", "/class?question=first-merge"
    )
    for key in ["Home", *["ArrowDown"] * 4]:
        page.keyboard.press(key)
    page.locator(".slide.current").get_by_label("Cut after fl", exact=True).check()
    page.keyboard.press("a")
    expect(page.get_by_text("You found 1 of 3 cuts.")).to_be_visible()


def test_a_clicker_alone_asks_the_class_and_comes_back(open_page):
    page = open_page(f"{PATH}#first-merge")
    with page.context.expect_page() as opened:
        page.keyboard.press(".")
    room = opened.value
    room.wait_for_load_state()
    for move in ("Open a room for it", "Ask question 1", "Show the guesses", "Reveal the answer"):
        expect(room.get_by_role("button", name=move)).to_be_visible()
        room.wait_for_load_state()
        room.keyboard.press("PageDown")
    expect(room.locator(".moves .primary")).to_have_text("Back to the slide")
    # By script, because Playwright would wait for the closed tab to acknowledge a key.
    press = "document.body.dispatchEvent(new KeyboardEvent('keydown', {key: 'PageDown', bubbles: true}))"
    with room.expect_event("close"):
        room.evaluate(f"setTimeout(() => {press})")
    expect(page.locator(".slide.current")).to_have_attribute("data-slide", "first-merge")


def test_an_animation_prints_a_telling_step_and_is_put_back(open_page):
    page = open_page("/lessons/learning-merges")
    caption = "document.querySelector('#hug-pug [data-caption]').textContent"
    page.evaluate(f"addEventListener('beforeprint', () => (window.printed = {caption}))")
    page.pdf()
    assert page.evaluate("printed").startswith("hug is token 9.")
    expect(page.locator("#hug-pug .place")).to_have_text("Merge 0 of 7")


def test_a_slide_refits_when_its_figure_grows_by_itself_and_raises_small_print(open_page):
    page = open_page(f"{FIRST}/slides#first-cut")
    at_first = page.evaluate(ZOOM)
    page.evaluate("""() => {
        const note = Object.assign(document.createElement("small"), { id: "note", textContent: "a note" });
        Object.assign(note.style, { display: "block", height: "20rem" });
        document.querySelector(".current [data-result]").append(note);
    }""")
    page.wait_for_function(f"() => {ZOOM} < {at_first}")
    assert page.locator(".current .stage").evaluate("stage => stage.scrollHeight <= stage.clientHeight")
    size = page.locator("#note").evaluate("note => parseFloat(getComputedStyle(note).fontSize)")
    assert size * page.evaluate(ZOOM) >= 15.9
