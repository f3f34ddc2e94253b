import asyncio
import csv
import io
import re
from collections import Counter
from itertools import accumulate
from threading import Event

import pytest
from hypothesis import given, reject
from hypothesis import strategies as st

from tests.classroom.support import Student, attribute
from tests.lessons.support import course_questions
from tests.support import awkward_text, reference_encoding, reference_ids
from tokenglass.classroom import asking, results
from tokenglass.classroom.question import Question
from tokenglass.core import limits
from tokenglass.core.errors import InputError
from tokenglass.core.textbook import count_pairs, join


def rows_of(teacher):
    return list(csv.DictReader(io.StringIO(teacher.csv(), newline="")))


@given(awkward_text)
def test_cuts_and_counts_are_those_of_tiktoken(text):
    try:
        split = asking.split_question(text)
    except InputError:
        reject()
    ids = reference_ids("o200k_base", text)
    token_ends = set(accumulate(map(len, reference_encoding("o200k_base").decode_tokens_bytes(ids))))
    gaps = range(1, len(split.characters))
    assert "".join(split.characters) == text
    assert list(split.truth) == [
        gap for gap in gaps if len("".join(split.characters[:gap]).encode()) in token_ends
    ]
    assert asking.count_question(text).truth == (len(ids),)
    assert Question.from_json(split.to_json()) == split


@given(
    st.dictionaries(st.text("abé🙂", min_size=2, max_size=6), st.integers(1, 9), min_size=3, max_size=6),
    st.integers(0, 3),
)
def test_the_next_pair_is_that_of_a_naive_trainer(counts, made):
    words = [(list(word), count) for word, count in counts.items()]
    try:
        question = asking.pair_question(" ".join(f"{word}*{count}" for word, count in counts.items()), made)
    except InputError:
        reject()
    for _ in range(made):
        pair = count_pairs(words).most_common()[0][0]
        words = [(join(pieces, pair, "".join(pair)), count) for pieces, count in words]
    assert [(list(pieces), count) for pieces, count in question.words] == words
    assert tuple(question.options[question.truth[0]].split()) == count_pairs(words).most_common()[0][0]
    assert list(question.options) == sorted(question.options)


@pytest.mark.slow
def test_every_ready_and_course_question_can_be_asked_and_revealed(teacher, new_browser, monkeypatch):
    monkeypatch.setattr(limits, "ROOM_QUESTIONS", 10_000)
    student = Student(new_browser(), teacher.code)
    for name in asking.READY_SETS:
        teacher.do("ask", set=name, later="1")
    for name in course_questions():
        teacher.do("ask", question=name, later="1")
    for number in range(1, sum(map(len, asking.READY_SETS.values())) + len(course_questions()) + 1):
        teacher.do("show", number=number)
        assert student.answer(number, 1).status_code == 303
        for phase in ("open", "closed"):
            teacher.do("advance", stage=f"{number} {phase}")
        assert attribute(student.page(), "data-verdict") in ("right", "wrong")
        assert teacher.state()["stage"] == f"{number} revealed"


def test_a_student_is_counted_once_and_their_last_answer_stands(teacher, new_browser):
    ann, bob = Student(new_browser(), teacher.code), Student(new_browser(), teacher.code)
    teacher.do("ask", kind="count", text="Hello, world!")
    assert "Question 1" in ann.page()
    assert "Question 1" in bob.browser.get(bob.path.lower()).text
    for guess in (7, 7, 4):
        assert ann.answer(1, guess).status_code == 303
    assert (teacher.state()["students"], teacher.state()["answered"]) == (2, 1)

    teacher.advance()
    assert ann.answer(1, 4).status_code == 303, "a retry whose first try was saved is acknowledged"
    assert "had closed" in ann.answer(1, 5).text
    teacher.do("reopen")
    assert bob.answer(1, 6).status_code == 303
    teacher.advance(2)
    assert [(row["student"], row["answer"], row["right"]) for row in rows_of(teacher)] == [
        ("1", "4", "1"),
        ("2", "6", "0"),
    ]
    assert "1 of 1" in ann.page()
    assert "You said 6: 2 too many" in bob.page()


def test_a_press_that_arrives_twice_moves_once(teacher):
    name = next(iter(course_questions()))
    for _ in range(2):
        teacher.do("ask", question=name)
    for _ in range(2):
        teacher.do("advance", stage="1 open")
    assert teacher.state()["stage"] == "1 closed"
    teacher.advance(2)
    assert teacher.state()["stage"] == "lobby"


@pytest.mark.parametrize("kind", ["split", "count", "pair"])
def test_students_can_send_nothing_but_choices_and_numbers(teacher, new_browser, kind):
    student = Student(new_browser(), teacher.code)
    teacher.do("ask", kind=kind, text="hug hug pug")
    for answer in ("<b>rude</b>", "-1", "1.5", "NaN", "10000", "9" * 500, "²", "\0"):
        assert student.answer(1, answer).status_code == 400
    for number in (2, "x", "9" * 30):
        assert student.answer(number, 1).status_code == 404
    assert rows_of(teacher) == []


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"kind": "count", "text": ""}, "no text"),
        ({"kind": "count", "text": "a" * 281}, "can have 280"),
        ({"kind": "split", "text": "👩🏽‍🚀"}, "this has 1"),
        ({"kind": "split", "text": "a" * 41}, "this has 41"),
        ({"kind": "split", "text": "ab", "tokenizer": "o200k"}, "Did you mean"),
        ({"kind": "pair", "text": "abc"}, "allow 0 merges"),
        ({"kind": "pair", "text": " "}, "no words"),
        ({"kind": "pair", "text": "word,count\nice cream,3"}, "has a space"),
        ({"kind": "pair", "text": "ab ab"}, "Only one pair"),
        ({"kind": "pair", "text": "a b c d e f g h i"}, "8 different words"),
        ({"kind": "pair", "text": "hug hug", "merges": "1e9"}, "whole number"),
        ({"question": "nothing"}, "no question called"),
        ({"set": "nothing"}, "no set called"),
        ({"chapter": "nothing"}, "no chapter called"),
        ({}, "nothing to ask"),
    ],
)
def test_a_question_that_cannot_be_asked_is_refused_with_its_cause(teacher, fields, cause):
    response = teacher.post("ask", **fields)
    assert 400 <= response.status_code < 500
    assert cause in response.json()["error"]
    assert teacher.state()["stage"] == "lobby"


@pytest.mark.parametrize("kind", ["split", "count", "pair"])
def test_the_teachers_text_stays_text(teacher, new_browser, kind):
    student = Student(new_browser(), teacher.code)
    teacher.do("ask", kind=kind, text='"><xmp>\0 "><xmp>')
    for _ in range(3):
        assert "<xmp" not in teacher.page() + student.page()
        teacher.advance()


def test_csv_cells_stay_text_in_a_spreadsheet(teacher, new_browser):
    student = Student(new_browser(), teacher.code)
    texts = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "＝1", "007", "a;=1+1;", 'a\n"=1']
    for number, text in enumerate(texts, 1):
        teacher.do("ask", kind="split", text=text)
        student.answer(number)
    rows = rows_of(teacher)
    assert [row["text"].replace("'", "") for row in rows] == texts
    assert all(row[column][0] in "'a" for row in rows for column in ("text", "answer", "truth"))
    for delimiter in ",;\t":
        cells = [cell for row in csv.reader(io.StringIO(teacher.csv()), delimiter=delimiter) for cell in row]
        assert not any(re.match(r"\s*[-=+@]", cell) for cell in cells)


@given(
    st.lists(st.integers(0, 30) | st.integers(0, 9999), min_size=1, max_size=60),
    st.none() | st.integers(0, 300),
)
def test_a_histogram_holds_every_guess_once_and_marks_the_truth(guesses, truth):
    bins = results.histogram(Counter(guesses), truth)
    assert sum(each.students for each in bins) == len(guesses)
    assert sum(each.has_truth for each in bins) == (truth is not None)
    assert len(bins) <= 14


def test_one_wild_guess_does_not_flatten_the_histogram():
    bins = results.histogram(Counter({9: 4, 10: 8, 11: 5, 9999: 1}))
    assert [each[:2] for each in bins if each.students] == [("9", 4), ("10", 8), ("11", 5), ("14+", 1)]


def test_phones_that_poll_together_share_one_reading_of_the_room(teacher, app):
    rooms, unblocked = app.state.rooms, Event()

    async def polls():
        rooms.forget(teacher.code)
        busy = asyncio.ensure_future(rooms.run(lambda _store: unblocked.wait(60)))
        await asyncio.sleep(0)
        waiting = asyncio.gather(*(rooms.recent(teacher.code) for _ in range(3)))
        leaving = asyncio.ensure_future(rooms.recent(teacher.code))
        await asyncio.sleep(0)
        leaving.cancel()
        await asyncio.sleep(0)
        unblocked.set()
        await busy
        return await waiting

    first, *others = teacher.browser.portal.call(polls)
    assert first.code == teacher.code
    assert [each is first for each in others] == [True, True]
