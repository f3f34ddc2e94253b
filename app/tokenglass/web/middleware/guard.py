"""What every request passes through: the size limit, the path prefix, safe headers and the last resort."""

import re

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tokenglass.core import limits
from tokenglass.web.middleware import privacy
from tokenglass.widgets import errors
from tokenglass.widgets.rendering import Address, served_at
from tokenglass.widgets.services import keep_to_english

# Save as picture draws a figure as an image with a `data:` address.
_POLICY = (
    b"default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'; object-src 'none'; "
    b"frame-ancestors "
)
_HOST = re.compile(rb"[\w.:\[\]-]{1,260}")
_FRAMEABLE = "/embed/"
_HEADERS = ((b"x-content-type-options", b"nosniff"), (b"referrer-policy", b"same-origin"))


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        root = scope.get("root_path", "")
        served_at.set(Address(_origin(scope), root))
        path = scope["path"].removeprefix(root)
        started = False

        async def send_with_headers(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started = True
                policy = _POLICY + (b"*" if path.startswith(_FRAMEABLE) else b"'none'")
                message["headers"] = [*message["headers"], *_HEADERS]
                if not any(name == b"content-security-policy" for name, _ in message["headers"]):
                    message["headers"].append((b"content-security-policy", policy))
            await send(message)

        try:
            if _declared_length(scope) > limits.BODY_BYTES:
                await errors.refusal(Request(scope), errors.TOO_LARGE, 413)(scope, receive, send_with_headers)
            else:
                await self.app(scope, receive, send_with_headers)
        except ClientDisconnect:
            pass
        except Exception as error:
            if not (shortage := errors.shortage_behind(error)):
                privacy.log_fault(error)
            if not started:
                message, status = (shortage, 503) if shortage else (errors.OUR_FAULT, 500)
                await _last_resort(Request(scope), message, status)(scope, receive, send_with_headers)


def _last_resort(request: Request, message: str, status: int) -> Response:
    try:
        return errors.refusal(request, message, status)
    except OSError:  # With no files left, a language that nobody has used yet cannot be loaded.
        keep_to_english(request)
        return errors.refusal(request, message, status)


def _origin(scope: Scope) -> str:
    host = next((value for name, value in scope["headers"] if name == b"host"), b"")
    return f"{scope['scheme']}://{host.decode()}" if _HOST.fullmatch(host) else ""


def _declared_length(scope: Scope) -> int:
    return next((int(value) for name, value in scope["headers"] if name == b"content-length"), 0)
