"""A hall's first minute, on a cold server with one worker that starts with the usual limit on open files."""

import asyncio
import csv
import io
import json
import random
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager
from statistics import quantiles
from time import perf_counter
from urllib.parse import urlencode

from benchmarks.harness import Row, prose
from benchmarks.phones import Phone, record
from benchmarks.server import Server, serve
from benchmarks.traffic import Call, connect
from tokenglass.core.limits import KB, MB
from tokenglass.web.connections import raise_file_limit
from tokenglass.widgets.assets import address_of

PHONES = 1000
ARRIVAL_SECONDS = 30
CHAPTER = "/lessons/what-a-model-reads"
_PATIENCE_SECONDS = 150
_FORM = "application/x-www-form-urlencoded"


def cold_server() -> AbstractContextManager[Server]:
    start = "from resource import *; setrlimit(RLIMIT_NOFILE, (1024, getrlimit(RLIMIT_NOFILE)[1]))"
    return serve(command=[sys.executable, "-c", f"{start}; from tokenglass.cli import main; main()"])


def run() -> Iterator[Row]:
    raise_file_limit()  # For the phones' ends of the connections.
    with serve() as server:
        room = asyncio.run(_open_room(Phone(server)))
        chapter_calls, room_calls = record(server, [CHAPTER, room])
    with cold_server() as server:
        yield from asyncio.run(_first_minute(server, chapter_calls, room_calls))
    with cold_server() as server:
        yield asyncio.run(_static_cost(server))
    with cold_server() as server:
        yield asyncio.run(_teacher_under_load(server))
    with cold_server() as server:
        for gap in (0.05, 0.25):
            yield asyncio.run(_superseded(server, gap))


async def _open_room(teacher: Phone) -> str:
    opened = json.loads(await teacher.request("/class/open", question=""))
    teacher.close()
    return str(opened["go"]).removesuffix("/teach")


async def _first_minute(server: Server, chapter: list[Call], joining: list[Call]) -> list[Row]:
    teacher, phones = Phone(server), [Phone(server) for _ in range(PHONES)]
    room = await _open_room(teacher)
    waits: list[float] = []
    start, everyone_is_in = perf_counter(), asyncio.Event()

    async def student(number: int, phone: Phone) -> None:
        due = start + random.Random(number).uniform(0, ARRIVAL_SECONDS)
        await asyncio.sleep(due - perf_counter())
        await phone.open(CHAPTER, chapter)
        waits.append(perf_counter() - due)
        await phone.open(room, joining)
        polling = asyncio.create_task(phone.follow(room))
        try:
            await everyone_is_in.wait()
            while phone.stage != "1 open" and not polling.done():
                await asyncio.sleep(0.2)
            for _ in range(2 if number % 10 == 0 else 1):  # As a phone does when the reply is lost.
                await phone.request(f"{room}/answer", number=1, answer=number)
            if polling.done():
                polling.result()
        finally:
            polling.cancel()
            phone.close()

    async with asyncio.timeout(_PATIENCE_SECONDS):
        students = asyncio.gather(*map(student, range(PHONES), phones), return_exceptions=True)
        await asyncio.sleep(ARRIVAL_SECONDS + 3)
        asked_at = perf_counter()
        await teacher.request(f"{room}/teach/ask", kind="count", text="How many tokens?")
        everyone_is_in.set()
        failures = [each for each in await students if each]
    answered_in = perf_counter() - asked_at
    table = (await teacher.request(f"{room}/teach/results.csv")).decode("utf-8-sig")
    teacher.close()
    stored = [int(row["answer"]) for row in csv.DictReader(io.StringIO(table))]
    faults = len(set(stored) ^ set(range(PHONES))) + len(stored) - len(set(stored))
    work = f"{PHONES:,} phones in {ARRIVAL_SECONDS} s"
    requests = f"{len(chapter) + 1} requests for the chapter and {len(joining) + 1} for the room"
    return [
        Row(
            f"{work}: phones that met an error",
            len(failures),
            0,
            "",
            repr(failures[0]) if failures else requests,
        ),
        Row(
            f"{work}: answers lost or doubled",
            faults,
            0,
            "",
            f"all in {answered_in:.1f} s after the question",
        ),
        Row(f"{work}: p99 for the chapter with its assets", quantiles(waits, n=100)[-1] * 1000, 3000, " ms"),
    ]


async def _static_cost(server: Server, times: int = 5000) -> Row:
    spent = dict.fromkeys((address_of("vendor/htmx.min.js"), "/healthz"), 0.0)
    async with connect(server) as connection:
        for path in [*spent] * 3:
            request, before = Call(path).on_the_wire(), server.cpu_seconds()
            for _ in range(times):
                if await connection.exchange(request) != 200:
                    raise RuntimeError(f"{path} failed")
            spent[path] += (server.cpu_seconds() - before) / (3 * times)
    static, health = spent.values()
    measured = f"{static * 1e6:.0f} µs against {health * 1e6:.0f} µs"
    return Row("CPU for the largest script, against /healthz", static / health, 1.5, measured=measured)


async def _teacher_under_load(server: Server, students: int = 200, questions: int = 5) -> Row:
    teacher, compared = Phone(server), 0
    teach = f"{await _open_room(teacher)}/teach"
    await teacher.request(teach)  # The page with the buttons.

    async def compare(number: int) -> None:
        nonlocal compared
        fields = {"text": prose(KB + number)[number:], "tokenizers": "r50k_base,cl100k_base,o200k_base"}
        request = Call("/widgets/compare", urlencode(fields).encode(), _FORM).on_the_wire()
        async with connect(server) as connection:
            while await connection.exchange(request) == 200:
                compared += 1
        raise RuntimeError("A comparison failed")

    async def move(action: str, **fields: object) -> float:
        """From the press until the projector has its new picture."""
        start = perf_counter()
        await teacher.request(f"{teach}/{action}", **fields)
        await teacher.request(f"{teach}/state?turn=0")
        return perf_counter() - start

    moves = []
    async with asyncio.timeout(_PATIENCE_SECONDS), asyncio.TaskGroup() as group:
        busy = [group.create_task(compare(number)) for number in range(students)]
        for number in range(1, questions + 1):
            await asyncio.sleep(2)
            moves.append(await move("ask", kind="split", text=f"unbelievable {number}"))
            moves += [await move("advance", stage=f"{number} {phase}") for phase in ("open", "closed")]
        for task in busy:
            task.cancel()
    teacher.close()
    work = f"The teacher's slowest move while {students} students use /compare without pause"
    return Row(work, max(moves) * 1000, 500, " ms", f"{len(moves)} moves, {compared:,} comparisons")


async def _superseded(server: Server, gap: float, rounds: int = 5) -> Row:
    """Each press of ↑ in `/split`'s size closes the connection of the press before it."""
    text = prose(2 * MB)
    forms = (urlencode({"text": text, "size": size, "overlap": 0}).encode() for size in range(128, 138))
    requests = [Call("/widgets/chunker", form, _FORM).on_the_wire() for form in forms]

    async def cpu_for(presses: list[bytes]) -> float:
        before = server.cpu_seconds()
        for request in presses[:-1]:
            async with connect(server) as connection:
                connection.writer.write(request)
                await asyncio.sleep(gap)
        async with connect(server) as connection:
            if await connection.exchange(presses[-1]) != 200:
                raise RuntimeError("The last press failed")
        await asyncio.sleep(0.5)
        return server.cpu_seconds() - before

    pairs = [(await cpu_for(requests), await cpu_for(requests[-1:])) for _ in range(rounds)]
    ten, one = sorted(pairs, key=lambda pair: pair[0] / pair[1])[rounds // 2]
    work = f"CPU for ten presses {gap * 1000:.0f} ms apart on 2 MB in /split, against one"
    return Row(work, ten / one, 2.5, measured=f"{ten:.2f} s against {one:.2f} s")
