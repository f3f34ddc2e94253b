"""Gives each request its services, and ends it quietly when its sender has left."""

from asyncio import CancelledError
from dataclasses import replace

from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tokenglass.web.middleware.choosing_language import headers_for, language_of
from tokenglass.widgets.runner import Visitor
from tokenglass.widgets.services import Services


class GiveServices:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        visitor = Visitor(receive, has_body=scope["method"] not in ("GET", "HEAD"))
        services: Services = scope["app"].state.services
        request, runner = HTTPConnection(scope), services.runner.for_visitor(visitor)
        scope["services"] = replace(services, runner=runner, language=language_of(request))

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *headers_for(request)]
            await send(message)

        try:
            await self.app(scope, visitor.receive, send_with_headers)
        except CancelledError:
            if not visitor.left.is_set():
                raise
        finally:
            visitor.end()
            # The visitor leads back to the scope. A hall's worth of such cycles would stop the server for
            # half a second at a time, while the garbage collector looks for them.
            del scope["services"]
