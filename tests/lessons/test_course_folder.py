"""Pictures, formulas and plans in a teacher's folder, starting from the examples in the manual."""

import os
import re
from xml.etree.ElementTree import fromstring

import pytest
from fastapi.testclient import TestClient
from markdown_it import MarkdownIt
from PIL import Image

from tests.lessons.test_authoring import EXAMPLE, MANUAL
from tokenglass.core.errors import InputError
from tokenglass.lessons.chapter import read_chapter
from tokenglass.lessons.prose import Prose
from tokenglass.lessons.slides import slides_of
from tokenglass.web import create_app
from tokenglass.widgets.settings import Settings

PLAN = re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1]


@pytest.fixture
def teacher(tmp_path):
    for folder in ("lessons/maps", "plans"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "lessons/13-our-town.md").write_text(EXAMPLE, "utf-8")
    with TestClient(create_app(Settings(data_dir=tmp_path))) as client:
        yield client


def test_a_picture_beside_a_chapter_is_served_under_the_prefix(teacher, tmp_path):
    picture = tmp_path / "lessons/maps/old pier é.JPG"
    Image.new("RGB", (900, 900)).save(picture)
    (tmp_path / "lessons/14-pier.md").write_text(
        "# A\n\nB\n\n## C\n\n![Pier](<./maps/old pier é.JPG>)", "utf-8"
    )
    behind_a_proxy = TestClient(teacher.app, root_path="/tg")
    for page in ("/tg/lessons/pier", "/tg/lessons/pier/slides", "/tg/embed/lessons/pier"):
        address = re.search('<img src="(/tg/.*?)" alt="Pier"', behind_a_proxy.get(page).text)[1]
        response = behind_a_proxy.get(address)
        assert (response.headers["content-type"], response.content) == ("image/jpeg", picture.read_bytes())
    assert behind_a_proxy.get(address, headers={"If-None-Match": response.headers["etag"]}).status_code == 304


def test_only_pictures_are_served_and_only_from_that_folder(teacher, tmp_path):
    for name in ("outside.png", "lessons/.hidden.png", "lessons/picture.txt", "lessons/fine.png"):
        Image.new("RGB", (2, 2)).save(tmp_path / name, "PNG")
    for name in ("marks.png", "marks.svg"):
        (tmp_path / "lessons" / name).write_text("<html>The class's marks")
    (tmp_path / "lessons/link.png").symlink_to(tmp_path / "outside.png")
    (tmp_path / "lessons/loop.png").symlink_to(tmp_path / "lessons/loop.png")
    assert teacher.get("/lessons/pictures/fine.png").status_code == 200
    for name in (
        *("13-our-town.md", ".hidden.png", "picture.txt", "marks.png", "marks.svg", "link.png", "loop.png"),
        *("%2e%2e/outside.png", "maps/..%2f..%2foutside.png", f"{tmp_path}/outside.png", "maps", "%00.png"),
    ):
        assert "There is no picture called" in teacher.get(f"/lessons/pictures/{name}").json()["error"], name


def formula(source):
    return fromstring(re.search("<math.*</math>", Prose().html(source), re.DOTALL)[0])


def test_a_formula_becomes_mathml_with_its_computed_values():
    drawn = formula("$$\n\\frac{a_1 * b_2}{ {{ 6 * 7 }} } < \\alpha\n$$")
    above, below = drawn.find(".//{*}mfrac")
    assert drawn.get("display") == "block"
    assert (len(above.findall("{*}msub")), "".join(below.itertext())) == (2, "42")
    assert "".join(drawn.itertext()).endswith("<α")
    assert "".join(formula("It costs $5, so $2n$ cost more.").itertext()) == "2n"
    assert Prose().plain("Is $n^2 = {{ 3 * 3 }}$?") == "Is n^2 = 9?"


@pytest.mark.parametrize(
    "text",
    [
        *("From $5 to $10.", "$5–$10, or $5/$10", "$.50/$.75", "5$ or 10$, 5$/10$", "US$5 and CA$7"),
        *("$5 (in US$)", "Input ($) and output ($)", "$2.50 a million,\nand *$10* out", "$$ or $$$"),
        *("**$3** + **$4** = **$7**", "`$x$`", r"\$x\$", "$HOME/$USER", "$5 for `a$`", "$5, or 4$."),
    ],
)
def test_dollar_signs_that_are_no_formula_read_as_before(text):
    assert Prose().html(text) == MarkdownIt().render(text)


def test_a_models_name_is_kept_whole_in_prose_and_left_alone_in_a_formula():
    assert Prose().html("GPT-4 < <b>", inline=True) == '<span class="one-word">GPT-4</span> &lt; &lt;b&gt;'
    assert Prose().plain("Ask GPT-4o.") == "Ask GPT-4o."
    assert "".join(formula(r"$\text{GPT-4}$").itertext()) == "GPT-4"


def test_computed_prices_read_as_before():
    assert Prose().html("${{ 2 }}–${{ 3 }}, or $1–${{ 4 }}", inline=True) == "$2–$3, or $1–$4"


def test_a_formula_holds_no_html_link_or_style():
    drawn = formula(r"$\text{<img/src=x>&lt;b&gt;} \href{//example.org}{a} \style{color:red}{b}$")
    assert "<img/src=x>" in "".join(drawn.itertext())
    assert {part.tag.partition("}")[2] for part in drawn.iter()} <= {"math", "mrow", "mtext", "mi"}
    assert [part.attrib for part in drawn.iter()][1:] == [{}] * (len(list(drawn.iter())) - 1)


@pytest.mark.parametrize(("source", "said"), [(r"$\left( a$", "cannot be read"), (r"$2\oops$", "uses")])
def test_a_slip_in_a_formula_is_named(source, said):
    with pytest.raises(InputError, match=f"The formula .* {said}"):
        Prose().html(source)


def test_a_picture_or_a_formula_goes_on_the_slide_of_its_idea():
    source = "# A\n\nB\n\n## C\n\n**One.**\n\n![Pier](pier.png)\n\n**Two.**\n\n$$x^2$$\n"
    slides = slides_of(read_chapter("a", 1, source))[1:]
    assert [slide.blocks[-1].source for slide in slides] == ["![Pier](pier.png)", "$$x^2$$"]


def test_the_manuals_plan_is_a_deck_that_follows_its_file(teacher, tmp_path):
    file = tmp_path / "plans/monday.toml"
    file.write_text(PLAN, "utf-8-sig")
    deck = teacher.get("/lessons/paths/monday").text
    assert re.findall('data-slide="(.*?)"', deck) == ["the-puzzle", "town"]
    assert deck.count("Type slowly") == 1
    pages = ("/lessons", "/lessons/guide", "/lessons/paths/monday", "/embed/lessons/paths/monday")
    assert all("Monday" in teacher.get(page).text for page in pages)
    file.write_text(PLAN.replace("Monday", "Tuesday"))
    os.utime(file, (1, 1))
    assert all("Tuesday" in teacher.get(page).text for page in pages)


def test_a_mistake_in_a_plan_is_named_and_spoils_nothing_else(teacher, tmp_path):
    mistakes = {
        "slide": ("our-town#town", "our-town", "one of these: cover, rare-names-go-to, town"),
        "chapter": ("our-town#", "my-town#", "step 1, “The puzzle”. There is no chapter called “my-town”"),
        "say": ("say.town", "say.twon", "`say.twon` is for none of its slides"),
        "toml": ('"The puzzle"', "The puzzle", "not valid TOML"),
        "minutes": ("minutes = 5", 'minutes = "five"', "minutes”"),
        "value": ("Take the", "{{ oops }}", "cannot be computed"),
    }
    for name, (right, wrong, _) in mistakes.items():
        (tmp_path / f"plans/{name}.toml").write_text(PLAN.replace(right, wrong))
    contents = teacher.get("/lessons").text
    for name, (*_, said) in mistakes.items():
        assert said in teacher.get(f"/lessons/paths/{name}").json()["error"]
        assert f"plans/{name}.toml is left out" in contents
    assert teacher.get("/lessons/guide").status_code == 200


def test_an_older_copy_of_a_chapter_leaves_the_rest_of_the_course_open(teacher, tmp_path):
    for name in ("01-what-a-model-reads", "03-learning-merges", "07-letters-and-numbers"):
        (tmp_path / f"lessons/{name}.md").write_text("# Mine\n\nWith no figures.\n\n## One\n\nText.", "utf-8")
    for page in ("/lessons/guide", "/lessons/check-yourself"):
        assert teacher.get(page).status_code == 200
