"""Everything that happens to a room. Each method is one transaction, so workers can share the file."""

import json
import secrets
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from sqlite3 import Connection
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from tokenglass.classroom import team_tables
from tokenglass.classroom.corrections import LoadedSet, corrected_set
from tokenglass.classroom.database import Database, StorageError
from tokenglass.classroom.question import DAMAGED, Answer, Question
from tokenglass.classroom.results import Result
from tokenglass.classroom.room import NoRoomError, Phase, Room, Round, hash_of, new_code
from tokenglass.classroom.teams import Score, Team
from tokenglass.core import limits
from tokenglass.core.errors import BusyError, InputError, NotFoundError, TooLargeError
from tokenglass.core.messages import _, sentences

_ROUNDS = """SELECT number, phase, question,
    (SELECT count(*) FROM answers WHERE answers.room = questions.room AND answers.number = questions.number)
    FROM questions WHERE room = ?"""
_STORED_ANSWER = TypeAdapter[Answer](Answer)
_NEXT_PHASE: dict[Phase, Phase] = {"open": "closed", "closed": "revealed"}


class Standing(NamedTuple):
    """One student's answer to the question on show, and their score on the questions revealed so far."""

    room: Room
    answer: Answer | None
    right: int
    answered: int
    team: Team | None

    @property
    def line_up(self) -> str:
        """Changes when the teams or this student's team do, so that the phone draws itself again."""
        return f"{len(self.room.teams)} {self.team.number if self.team else 0}"


class Overview(NamedTuple):
    room: Room
    rounds: list[Round]
    answers: Counter[Answer]
    """To the question on show, once it is closed."""


class Store:
    def __init__(self, database: Database) -> None:
        self._database = database

    def open(self, origin: str = "") -> tuple[Room, str]:
        """A new room, and the secret that controls it. Only the secret's hash is kept."""
        self.remove_expired()
        secret = secrets.token_urlsafe(24)
        with self._database.transaction(write=True) as sql:
            if sql.execute("SELECT count(*) FROM rooms").fetchone()[0] >= limits.ROOMS:
                raise BusyError(
                    _("This server has its limit of %(most)s rooms. Delete one, or wait.", most=limits.ROOMS)
                )
            while sql.execute("SELECT 1 FROM rooms WHERE code = ?", (code := new_code(),)).fetchone():
                pass
            expires_at = int(time.time()) + limits.ROOM_DAYS * 24 * 60 * 60
            sql.execute(
                "INSERT INTO rooms (code, secret_hash, seal, expires_at, origin) VALUES (?, ?, ?, ?, ?)",
                (code, hash_of(secret), secrets.token_bytes(16), expires_at, origin),
            )
            return _read_room(sql, code), secret

    def room(self, code: str) -> Room:
        with self._in_room(code) as (_sql, room):
            return room

    def join(self, code: str, ticket: str) -> int:
        """The number of the student with this ticket. Its first showing takes a seat."""
        with self._in_room(code, write=True) as (sql, room):
            query = "SELECT student FROM seats WHERE room = ? AND ticket = ?"
            if seat := sql.execute(query, (code, ticket)).fetchone():
                return int(seat[0])
            room.check_has_space()
            sql.execute("UPDATE rooms SET students = students + 1 WHERE code = ?", (code,))
            sql.execute("INSERT INTO seats VALUES (?, ?, ?)", (code, ticket, room.students + 1))
            return room.students + 1

    def answer(self, code: str, student: int, number: int, written: Sequence[str]) -> None:
        """A student has one answer to a question: a repeat changes nothing, and another replaces it."""
        with self._in_room(code, write=True) as (sql, room):
            is_showing = room.showing and room.showing.number == number
            asked = room.showing if is_showing else _read_round(sql, code, number)
            if asked is None or asked.phase == "waiting":
                raise NotFoundError(_("That question has not been asked. Wait for it to appear."))
            if asked.question is DAMAGED:
                raise InputError(DAMAGED.prompt)
            answer = asked.question.read_answer(written)
            earlier = _read_answer(sql, code, asked, student)
            if answer == earlier:
                return
            if room.stage != f"{number} open":
                outcome = _("Wait for the next one.") if earlier is None else _("Your earlier answer counts.")
                raise InputError(sentences(_("That question had closed when this answer arrived."), outcome))
            row = (code, number, student, json.dumps(answer), answer == asked.question.truth)
            sql.execute("INSERT OR REPLACE INTO answers VALUES (?, ?, ?, ?, ?, NULL, NULL)", row)

    def standing(self, code: str, student: int) -> Standing:
        with self._in_room(code) as (sql, room):
            right, answered = sql.execute(
                """SELECT total(is_right), count(*) FROM answers INDEXED BY answers_of_student
                JOIN questions USING (room, number) WHERE room = ? AND student = ? AND phase = 'revealed'""",
                (code, student),
            ).fetchone()
            answer = _read_answer(sql, code, room.showing, student) if room.showing else None
            return Standing(room, answer, int(right), answered, team_tables.team_of(sql, room, student))

    def overview(self, code: str) -> Overview:
        with self._in_room(code) as (sql, room):
            answers: Counter[Answer] = Counter()
            if room.showing and room.showing.phase != "open":
                answers.update(each for _student, each in _read_answers(sql, code, room.showing))
            return Overview(room, _read_rounds(sql, code), answers)

    def results(self, code: str) -> list[Result]:
        with self._in_room(code) as (sql, room):
            rounds = {each.number: each for each in _read_rounds(sql, code)}
            teams = team_tables.memberships(sql, room)
            query = "SELECT number, student, answer, team, game FROM answers WHERE room = ? ORDER BY 1, 2"
            return [
                Result(rounds[n], student, _as_answer(each, rounds[n]), team or teams.get(student), game)
                for n, student, each, team, game in sql.execute(query, (code,))
            ]

    def scores(self, code: str) -> list[Score]:
        with self._in_room(code) as (sql, room):
            return team_tables.scores(sql, room)

    def add(self, code: str, questions: Sequence[Question], ask: bool = True) -> None:
        """Put questions at the end of the room's list, and with `ask` show the first of them.

        If the same questions are already there and not all revealed, the class goes on with those.
        """
        with self._teaching(code) as (sql, _room):
            rounds = _read_rounds(sql, code)
            if not (first := _unfinished(rounds, questions)):
                first = _insert(sql, code, rounds, questions)[0]
            if ask:
                _show(sql, code, first)

    def load_set(self, code: str, title: str, questions: Sequence[Question]) -> None:
        """A set waits at the end of the list. A corrected one replaces what is waiting of its old version."""
        with self._teaching(code) as (sql, _room):
            rounds = _read_rounds(sql, code)
            loaded = _read_sets(sql, code, rounds)
            if earlier := corrected_set(loaded, title, questions):
                set_number = earlier.number
                freed = [each.number for each in earlier.rounds if each.phase == "waiting"]
                asked = [each.question for each in earlier.rounds if each.phase != "waiting"]
                query = "DELETE FROM questions WHERE room = ? AND set_number = ? AND phase = 'waiting'"
                sql.execute(query, (code, set_number))
                numbers = _insert(sql, code, rounds, [each for each in questions if each not in asked], freed)
                numbers += [each.number for each in earlier.rounds if each.phase != "waiting"]
            elif _unfinished(rounds, questions):
                return
            else:
                set_number = loaded[-1].number + 1 if loaded else 1
                numbers = _insert(sql, code, rounds, questions)
            query = "UPDATE questions SET set_number = ?, set_title = ? WHERE room = ? AND number = ?"
            sql.executemany(query, [(set_number, title, code, number) for number in numbers])

    def drop_waiting(self, code: str) -> None:
        with self._teaching(code) as (sql, _room):
            sql.execute("DELETE FROM questions WHERE room = ? AND phase = 'waiting'", (code,))

    def advance(self, code: str, stage: str) -> None:
        """Close, reveal, show any teams' scores, and go on. A press for another `stage` does nothing."""
        with self._teaching(code) as (sql, room):
            if stage != room.stage:
                return
            asked = room.showing
            if asked and asked.phase in _NEXT_PHASE:
                _set_phase(sql, code, asked.number, _NEXT_PHASE[asked.phase])
                if room.teams and asked.phase == "closed":
                    team_tables.score(sql, room, asked, _read_answers(sql, code, asked))
            elif asked and room.teams and not room.shows_scores:
                _show_scores(sql, code)
            else:
                upcoming = next_round(_read_rounds(sql, code), room)
                _show(sql, code, upcoming.number if upcoming else None)
                if asked and room.teams and not upcoming:
                    _show_scores(sql, code)
                    sql.execute("UPDATE rooms SET is_game_over = 1 WHERE code = ?", (code,))

    def reopen(self, code: str) -> None:
        with self._teaching(code) as (sql, room):
            if room.showing and room.showing.phase == "closed":
                _set_phase(sql, code, room.showing.number, "open")

    def show(self, code: str, number: int) -> None:
        with self._teaching(code) as (sql, _room):
            if _read_round(sql, code, number) is None:
                raise NotFoundError(
                    _("This room has no question %(number)s. Choose one from its list.", number=number)
                )
            _show(sql, code, number)

    def set_teams(self, code: str, count: int) -> None:
        """Members and points stay in the file when their team is left out, so a slip can be taken back."""
        with self._teaching(code) as (sql, _room):
            sql.execute("UPDATE rooms SET teams = ?, shows_scores = 0 WHERE code = ?", (count, code))

    def join_team(self, code: str, student: int, number: int) -> None:
        with self._in_room(code, write=True) as (sql, room):
            wanted, own = room.team(number), team_tables.team_of(sql, room, student)
            if own and own != wanted and room.stage != "lobby":
                raise InputError(
                    _("You are with the %(team)s. Teams can change only between games.", team=own.name)
                )
            sql.execute("INSERT OR REPLACE INTO members VALUES (?, ?, ?)", (code, student, number))

    def award(self, code: str, number: int, points: int) -> None:
        with self._teaching(code) as (sql, room):
            change = max(points, -room.team(number).points)
            team_tables.add_points(sql, code, room.game, number, team_tables.BY_HAND, change)

    def start_game(self, code: str) -> None:
        with self._teaching(code) as (sql, _room):
            team_tables.start_game(sql, code)

    def resume_game(self, code: str, game: int) -> None:
        """A press in another `game`, such as the second of a double click, does nothing."""
        with self._teaching(code) as (sql, room):
            if game == room.game > 1:
                team_tables.resume_game(sql, room)

    def set_origin(self, code: str, origin: str) -> None:
        with self._teaching(code) as (sql, _room):
            sql.execute("UPDATE rooms SET origin = ? WHERE code = ?", (origin, code))

    def delete(self, code: str) -> None:
        self._delete("code = ?", code)

    def remove_expired(self) -> None:
        if self._database.exists():
            self._delete("expires_at <= ?", time.time())

    def _delete(self, condition: str, value: object) -> None:
        with self._database.transaction(write=True) as sql:
            deleted = sql.execute(f"DELETE FROM rooms WHERE {condition}", (value,)).rowcount
        if deleted:
            with suppress(StorageError):
                self._database.wipe_log()

    @contextmanager
    def _in_room(self, code: str, write: bool = False) -> Iterator[tuple[Connection, Room]]:
        if not self._database.exists():
            raise NoRoomError(code)
        with self._database.transaction(write) as sql:
            yield sql, _read_room(sql, code)

    @contextmanager
    def _teaching(self, code: str) -> Iterator[tuple[Connection, Room]]:
        with self._in_room(code, write=True) as (sql, room):
            yield sql, room
            sql.execute("UPDATE rooms SET turn = turn + 1 WHERE code = ?", (code,))


def next_round(rounds: Sequence[Round], room: Room) -> Round | None:
    """The first question not yet asked after the one on show, or else before it.

    A game then goes back to any that was answered but not scored, since it could change the winner.
    """
    here = room.showing.number if room.showing else 0
    waiting = (each for each in rounds if each.phase == "waiting")
    unscored = (
        each
        for each in rounds
        if room.teams and each.answered and each.phase != "revealed" and each.number != here
    )
    return min(waiting, key=lambda each: (each.number < here, each.number), default=next(unscored, None))


def _unfinished(rounds: Sequence[Round], questions: Sequence[Question]) -> int | None:
    """Where the room already has these questions in a row, the number of the first that is not revealed."""
    for start in range(len(rounds)):
        run = rounds[start : start + len(questions)]
        left = [each.number for each in run if each.phase != "revealed"]
        if left and [each.question for each in run] == list(questions):
            return left[0]
    return None


def _insert(
    sql: Connection,
    code: str,
    rounds: Sequence[Round],
    questions: Sequence[Question],
    freed: Sequence[int] = (),
) -> list[int]:
    """The questions take the `freed` numbers, and then those after the last of `rounds`."""
    if len(rounds) - len(freed) + len(questions) > limits.ROOM_QUESTIONS:
        raise TooLargeError(
            _("A room holds %(most)s questions. Open another for more.", most=limits.ROOM_QUESTIONS)
        )
    end = rounds[-1].number + 1 if rounds else 1
    numbers = [*freed, *range(end, end + len(questions))][: len(questions)]
    rows = [(code, number, each.to_json()) for number, each in zip(numbers, questions, strict=True)]
    sql.executemany("INSERT INTO questions (room, number, question) VALUES (?, ?, ?)", rows)
    return numbers


def _read_sets(sql: Connection, code: str, rounds: Sequence[Round]) -> list[LoadedSet]:
    by_number, found = {each.number: each for each in rounds}, dict[int, LoadedSet]()
    query = "SELECT set_number, set_title, number FROM questions WHERE room = ? AND set_number ORDER BY 1, 3"
    for set_number, title, number in sql.execute(query, (code,)):
        found.setdefault(set_number, LoadedSet(set_number, title, [])).rounds.append(by_number[number])
    return list(found.values())


def _read_room(sql: Connection, code: str) -> Room:
    row = sql.execute(
        """SELECT code, secret_hash, seal, expires_at, origin, students, turn, showing, teams, shows_scores,
        game FROM rooms WHERE code = ? AND expires_at > ?""",
        (code, time.time()),
    ).fetchone()
    if row is None:
        raise NoRoomError(code)
    showing, teams, shows_scores, game = row[-4:]
    return replace(
        Room(*row),
        showing=showing and _read_round(sql, code, showing),
        teams=team_tables.read_teams(sql, code, game, teams, showing),
        shows_scores=bool(shows_scores),
    )


def _read_rounds(sql: Connection, code: str, condition: str = "ORDER BY number", *values: int) -> list[Round]:
    rows = sql.execute(f"{_ROUNDS} {condition}", (code, *values))
    return [Round(number, phase, Question.from_json(stored), count) for number, phase, stored, count in rows]


def _read_round(sql: Connection, code: str, number: int) -> Round | None:
    return next(iter(_read_rounds(sql, code, "AND number = ?", number)), None)


def _read_answer(sql: Connection, code: str, asked: Round, student: int) -> Answer | None:
    query = "SELECT answer FROM answers WHERE room = ? AND number = ? AND student = ?"
    row = sql.execute(query, (code, asked.number, student)).fetchone()
    return _as_answer(row[0], asked) if row else None


def _read_answers(sql: Connection, code: str, asked: Round) -> list[tuple[int, Answer]]:
    """Each student's answer, without those that are damaged."""
    rows = sql.execute(
        "SELECT student, answer FROM answers WHERE room = ? AND number = ?", (code, asked.number)
    )
    given = ((student, _as_answer(each, asked)) for student, each in rows)
    return [(student, each) for student, each in given if each is not None]


def _as_answer(stored: str, asked: Round) -> Answer | None:
    """None if the answer or its question is damaged."""
    try:
        answer = _STORED_ANSWER.validate_json(stored)
    except ValidationError:
        return None
    return answer if asked.question is not DAMAGED and asked.question.fits(answer) else None


def _set_phase(sql: Connection, code: str, number: int, phase: Phase) -> None:
    sql.execute("UPDATE questions SET phase = ? WHERE room = ? AND number = ?", (phase, code, number))


def _show_scores(sql: Connection, code: str) -> None:
    sql.execute("UPDATE rooms SET shows_scores = 1 WHERE code = ?", (code,))


def _show(sql: Connection, code: str, number: int | None) -> None:
    sql.execute("UPDATE rooms SET showing = ?, shows_scores = 0 WHERE code = ?", (number, code))
    query = "UPDATE questions SET phase = 'open' WHERE room = ? AND number = ? AND phase = 'waiting'"
    is_new = sql.execute(query, (code, number)).rowcount
    if is_new and sql.execute("SELECT is_game_over FROM rooms WHERE code = ?", (code,)).fetchone()[0]:
        team_tables.start_game(sql, code)
