"""Notices when the sender of a request has left, so that the work for that request can be dropped.

A browser closes the connection when its reader types again, reloads or goes elsewhere.
"""

import asyncio
from concurrent.futures import Future
from threading import Event
from typing import Any, TypeVar

from starlette.types import Message, Receive

T = TypeVar("T")


class Visitor:
    def __init__(self, receive: Receive, has_body: bool) -> None:
        self.left = Event()
        self.ended: Future[None] = Future()
        """Done when the request is over, answered or not. Any thread may add a callback, even afterwards."""
        self._receive = receive
        self._is_sending = has_body
        self._watcher: asyncio.Task[None] | None = None
        self._waits: list[asyncio.Future[Any]] = []

    async def receive(self) -> Message:
        message = await self._receive()
        self._is_sending = message.get("more_body", False)
        return message

    async def wait_for(self, work: asyncio.Future[T]) -> T:
        self._waits.append(work)
        if self.left.is_set():
            work.cancel()
        # Listening any earlier would take the request's body away from the route.
        elif not self._is_sending and not self._watcher:
            self._watcher = asyncio.create_task(self._wait_until_gone())
        return await work

    def end(self) -> None:
        if self._watcher:
            self._watcher.cancel()
            self._watcher = None
        self.ended.set_result(None)
        self._waits.clear()

    async def _wait_until_gone(self) -> None:
        while (await self._receive())["type"] != "http.disconnect":
            pass
        self.left.set()
        for work in self._waits:
            work.cancel()
