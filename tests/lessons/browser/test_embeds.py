"""Embeds, in a page that another server on this machine serves."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

from tokenglass.lessons import course, paths

FIRST = "what-a-model-reads"
FITS = """() => {
    const { scrollHeight, scrollWidth } = document.documentElement;
    const spare = innerHeight - document.querySelector("main").getBoundingClientRect().bottom;
    const isDrawn = document.fonts.status === "loaded" && !document.querySelector("[data-waiting]");
    return isDrawn && scrollHeight <= innerHeight && scrollWidth <= innerWidth && spare < 2;
}"""


@pytest.fixture
def host(browser, tmp_path):
    """Opens a page of another origin that holds this HTML."""
    context = browser.new_context()

    def host(html, width):
        style = "body { margin: 0 } * { box-sizing: border-box }"
        # A new name, since a file that changes within a second would come from the cache.
        name = f"{len(list(tmp_path.iterdir()))}.html"
        (tmp_path / name).write_text(f"<!doctype html><style>{style}</style>{html}", "utf-8")
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(f"http://127.0.0.1:{site.server_port}/{name}", timeout=180_000)
        return page

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as site:
        Thread(target=site.serve_forever).start()
        yield host
        context.close()
        site.shutdown()


def assert_fits(frame):
    try:
        frame.wait_for_function(FITS, polling=50)
    except Exception as error:
        pytest.fail(f"{frame.url} does not fit: {error}")


def test_every_figure_and_each_other_kind_of_embed_fits_a_phone_and_a_column(host, server):
    chapters = course().chapters
    embeds = [f"{slug}/{name}" for slug, chapter in chapters.items() for name in chapter.figures]
    embeds += [f"{FIRST}/ids-across-models", f"{FIRST}/cut-flabbergasted", "tokens"]
    embeds += [f"lessons/{FIRST}", f"lessons/{FIRST}/slides", f"lessons/paths/{list(paths.plans())[-1]}"]
    # They lie on top of each other, because a browser lays out no frame that is out of sight.
    style = "position: absolute; top: 0; width: 100%; opacity: 0"
    frames = "".join(f'<iframe style="{style}" src="{server.url}/embed/{each}"></iframe>' for each in embeds)
    page = host(f'{frames}<script async src="{server.url}/static/js/fit-frames.js"></script>', 390)
    assert len(page.frames) == len(embeds) + 1
    for width in (390, 700):
        page.set_viewport_size({"width": width, "height": 800})
        for frame in page.frames[1:]:
            frame.wait_for_function(f"() => innerWidth === {width - 4}", polling=50)  # Less its border.
            assert_fits(frame)


def test_the_pasted_html_works_with_its_script_and_without(open_page, host):
    page = open_page(f"/lessons/{FIRST}")
    page.locator("#type-your-name").get_by_text("Share", exact=True).click()
    page.locator("#type-your-name").get_by_role("link", name="Embed").click()
    expect(page.locator("[data-embed-help=measured]")).to_be_visible()
    html = page.locator("pre").inner_text()
    long_text = "Off with her head! " * 30

    frame = host(html, 390).frames[1]
    frame.fill("textarea", long_text)
    expect(frame.locator("[data-strip]")).to_have_text(long_text)
    assert_fits(frame)
    expect(frame.locator("[data-embed-help]")).to_be_hidden()

    stripped = host(html.partition("<script")[0], 390)
    frame = stripped.frames[1]
    assert frame.evaluate("document.documentElement.scrollHeight <= innerHeight")
    frame.fill("textarea", long_text)
    frame.get_by_text("More below").click()
    frame.wait_for_function("() => scrollY > 0")


def test_a_link_takes_the_text_from_a_frame_to_a_new_tab(host, server):
    page = host(
        f'<iframe width="100%" height="700" src="{server.url}/embed/tokens?text=teapot"></iframe>', 700
    )
    frame, asked = page.frames[1], []
    frame.fill("textarea", "Llandudno & #1")
    expect(frame.locator("[data-strip]")).to_have_text("Llandudno & #1")
    frame.locator("[data-strip] span").filter(has_text="&").click()
    page.context.on("request", lambda request: asked.append(request.url))
    with page.context.expect_page() as opened:
        frame.get_by_role("link", name="Replay its merges").click()
    expect(opened.value.locator("textarea[name=text]")).to_have_value(" &")
    assert "#" not in opened.value.url
    assert not any("text=" in address for address in asked)
    opened.value.reload()
    expect(opened.value.locator("textarea[name=text]")).to_have_value(" &")
