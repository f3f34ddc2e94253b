"""The application factory."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from anyio import to_thread
from cachetools import LRUCache
from fastapi import FastAPI
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from tokenglass.classroom.web import student
from tokenglass.core import limits
from tokenglass.core.language import ENGLISH
from tokenglass.sources import additions, gpt2, gpt2_recording
from tokenglass.sources.tokenizer_choice import choose
from tokenglass.tools.playground.totals import overview
from tokenglass.web import pages, reference
from tokenglass.web.middleware import privacy
from tokenglass.web.middleware.compression import Compression
from tokenglass.web.middleware.guard import Guard
from tokenglass.web.middleware.json_bodies import CountJsonValues
from tokenglass.web.middleware.serving import GiveServices
from tokenglass.web.middleware.static_files import StaticFiles
from tokenglass.widgets import errors
from tokenglass.widgets.drawing import widget_alone
from tokenglass.widgets.rendering import render
from tokenglass.widgets.runner import Runner
from tokenglass.widgets.schemas import REFUSALS
from tokenglass.widgets.services import Services
from tokenglass.widgets.settings import Settings
from tokenglass.widgets.subjects import found_in_subjects


def create_app(settings: Settings | None = None) -> FastAPI:
    """With no settings given, they are read from the `TOKENGLASS_*` variables."""
    privacy.keep_queries_out_of_logs()
    app = FastAPI(
        title="tokenglass",
        version=version("tokenglass"),
        lifespan=_lifespan,
        # These two load their scripts from another origin; `/docs` is our own page.
        docs_url=None,
        redoc_url=None,
        # A trace would record the query, and so a copied link's text.
        telemetry={"tracing": False, "metrics": False, "logs": False},
    )
    app.state.services = _services(settings or Settings.from_environment())
    app.state.lesson_pages = LRUCache(limits.LESSON_CACHE_BYTES, len)

    @app.api_route("/healthz", methods=["GET", "HEAD"], include_in_schema=False)
    async def healthz() -> dict[str, str]:
        return {"status": "ok"}

    # A hall sends these a thousand times a second. Finding a route among the subjects' routers, and
    # FastAPI's parameter handling, would take longer than answering a poll.
    app.add_route("/widgets/{name}", widget_alone, ["GET", "POST"], include_in_schema=False)
    app.add_route("/class/{code}/state", student.state, ["GET"], include_in_schema=False)
    app.add_route("/class/{code}/answer", student.answer, ["POST"], include_in_schema=False)
    app.include_router(pages.router, include_in_schema=False)
    app.include_router(reference.router, include_in_schema=False)
    for found in found_in_subjects("router"):
        app.include_router(found.value, include_in_schema=False)
    for found in found_in_subjects("api"):
        app.include_router(found.value, prefix="/api", responses=REFUSALS)

    errors.install(app)
    # A request meets these from the last to the first.
    app.add_middleware(CountJsonValues)
    app.add_middleware(Compression)
    # Inside the guard, which words the refusal; `FastAPI(max_body_size=)` would answer first, in plain text.
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=limits.BODY_BYTES)
    app.add_middleware(Guard)
    app.add_middleware(GiveServices)
    app.add_middleware(StaticFiles)
    return app


def warm_up() -> None:
    """Load what the first page needs, and what a refusal needs when no more files can be opened."""
    overview("", choose())
    render("widgets/error.html", ENGLISH, message="", status=503)
    errors.as_notice("", ENGLISH)


def _services(settings: Settings) -> Services:
    runner = Runner()
    live = gpt2.LiveGpt2(gpt2.locate(settings.gpt2), runner.wait_for_gpt2) if settings.gpt2 else None
    return Services(
        settings, additions.load(settings.added_tokenizers, settings.tokenizers_for), runner, live
    )


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    services: Services = app.state.services
    await to_thread.run_sync(warm_up)
    try:
        if services.gpt2:
            await to_thread.run_sync(services.gpt2.warm_up)
            await to_thread.run_sync(gpt2_recording.load)
        yield
    finally:
        await to_thread.run_sync(services.runner.close)
