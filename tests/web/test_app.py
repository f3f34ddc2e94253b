"""Two apps in one process share nothing that either can change, and an app leaves nothing behind."""

import asyncio
import gc
import sys
import weakref

import pytest
from fastapi.testclient import TestClient

from tests.open_models import saved, small_bert
from tokenglass.sources import registry
from tokenglass.web import create_app
from tokenglass.widgets.settings import Settings


def test_a_second_app_has_its_own_tokenizers_and_lessons(tmp_path):
    (tmp_path / "lessons").mkdir()
    (tmp_path / "lessons/13-ours.md").write_text("# Ours\n\nA summary.\n\n## Part\n\nText.\n")
    added = (f"mine={saved(small_bert(), tmp_path / 'bert')}",)
    first = Settings(data_dir=tmp_path, added_tokenizers=added, tokenizers_for=("in-house=mine",))
    with (
        TestClient(create_app(first)) as one,
        TestClient(create_app(Settings(data_dir=tmp_path / "b"))) as other,
    ):
        for client, count, lesson in ((one, 200, 200), (other, 400, 404), (one, 200, 200)):
            for name in ("mine", "in-house"):
                assert client.post("/api/count", json={"text": "go", "model": name}).status_code == count
            assert client.get("/lessons/ours").status_code == lesson
    assert registry.BUILT_IN.find("mine") is None


@pytest.mark.parametrize("path", ["/widgets/tokens", "/widgets/compare", "/lessons/what-a-model-reads"])
def test_a_request_leaves_nothing_for_the_garbage_collector(client, path):
    """A hall sends a thousand requests a second, and the collector stops the server while it works."""

    class Exchange:
        """As in uvicorn, the object that receives also holds the scope."""

        def __init__(self):
            self.scope = {"type": "http", "method": "GET", "scheme": "http", "path": path}
            self.scope |= {"query_string": b"", "headers": [(b"hx-request", b"true")]}

        async def receive(self):
            await asyncio.Future()

        async def send(self, message):
            assert message.get("status", 200) == 200

    async def is_freed():
        exchange = Exchange()
        await client.app(exchange.scope, exchange.receive, exchange.send)
        left = weakref.ref(exchange)
        del exchange
        for _ in range(100):  # A thread may take a moment to let go.
            await asyncio.sleep(0.01 if left() else 0)
        return left() is None

    client.get(path).raise_for_status()
    gc.disable()
    try:
        assert client.portal.call(is_freed)
    finally:
        gc.enable()


def test_an_app_leaves_the_interpreter_as_it_found_it(client):
    assert (sys.getswitchinterval(), gc.get_freeze_count() < 10_000) == (0.005, True)
