"""The store, on a thread of its own, with a short memory so that polling seldom reaches it."""

import asyncio
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from cachetools import TTLCache
from fastapi import FastAPI, Request

from tokenglass.classroom.allowance import Allowance
from tokenglass.classroom.database import Database, StorageError
from tokenglass.classroom.room import Room
from tokenglass.classroom.store import Store
from tokenglass.core import limits
from tokenglass.core.errors import InputError

P = ParamSpec("P")
T = TypeVar("T")

POLL_SECONDS = 1
# The longest that this worker can be unaware of what a teacher did through another.
_FRESH_SECONDS = 0.1
_MOST_REMEMBERED = 200
_SWEEP_SECONDS = 600


class Rooms:
    def __init__(self, folder: Path | None) -> None:
        self.wrong_codes = Allowance(limits.WRONG_CODES, limits.WRONG_CODE_MINUTES * 60)
        self.openings = Allowance(limits.ROOMS_PER_ADDRESS_A_DAY, 24 * 60 * 60)
        self._database = Database(folder)
        self._store = Store(self._database)
        self._thread = ThreadPoolExecutor(1, "rooms")
        self._recent: TTLCache[str, asyncio.Future[Room]] = TTLCache(_MOST_REMEMBERED, _FRESH_SECONDS)

    async def run(self, method: Callable[Concatenate[Store, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await self._on_thread(partial(method, self._store, *args, **kwargs))

    async def recent(self, code: str) -> Room:
        """The room as it was a moment ago. Phones that ask at about the same time share one reading."""
        if (reading := self._recent.get(code)) is None:
            reading = self._recent[code] = self._on_thread(partial(self._store.room, code))
        try:
            return await asyncio.shield(reading)
        except InputError:
            self.forget(code)
            raise

    def forget(self, code: str) -> None:
        self._recent.pop(code, None)

    async def sweep(self) -> None:
        while True:
            # Whoever next uses a room is told what is wrong with the file.
            with suppress(StorageError):
                await self.run(Store.remove_expired)
            await asyncio.sleep(_SWEEP_SECONDS)

    async def close(self) -> None:
        await self._on_thread(self._database.close)
        self._thread.shutdown()

    def _on_thread(self, job: Callable[[], T]) -> asyncio.Future[T]:
        return asyncio.wrap_future(self._thread.submit(job))


def rooms_of(request: Request) -> Rooms:
    rooms: Rooms = request.app.state.rooms
    return rooms


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    rooms = app.state.rooms = Rooms(app.state.services.settings.data_dir)
    sweeping = asyncio.create_task(rooms.sweep())
    try:
        yield
    finally:
        sweeping.cancel()
        await rooms.close()
