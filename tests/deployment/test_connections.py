"""A real server with too many connections, silent ones, and ones that are open when it is stopped."""

import json
import signal
import socket
import sys
from contextlib import ExitStack
from http.client import HTTPResponse
from urllib.parse import urlsplit

import httpx2
import psutil
import pytest

from benchmarks.server import serve
from benchmarks.traffic import api, playground
from tests.widgets.test_pool import eventually

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads and sets Linux's limits")
HALF_AN_UPLOAD = playground("word " * 1000).on_the_wire()[:-2000]


def serve_after(statement):
    start = (
        f"import resource; from tokenglass.core import limits; {statement}; from tokenglass.cli import main"
    )
    return serve(command=[sys.executable, "-c", f"{start}; main()"])


def connect(server, stack, sent=b""):
    address = ("127.0.0.1", urlsplit(server.url).port)
    connection = stack.enter_context(socket.create_connection(address, timeout=60))
    connection.sendall(sent)
    return connection


def logged_since_start(server):
    address, hint, *later = server.log.read_text().splitlines()
    assert server.url in address
    assert "--gpt2" in hint
    return later


def answer_on(connection):
    response = HTTPResponse(connection)
    response.begin()
    return response


def test_the_soft_limit_on_files_is_raised():
    with serve_after("resource.setrlimit(resource.RLIMIT_NOFILE, (256, 4096))") as server:
        assert server.processes()[0].rlimit(psutil.RLIMIT_NOFILE) == (4096, 4096)


def test_out_of_files_it_refuses_newcomers_logs_one_line_and_recovers():
    with serve_after("resource.setrlimit(resource.RLIMIT_NOFILE, (128, 128))") as server:
        with ExitStack() as stack:
            early = connect(server, stack)
            for _ in range(200):
                connect(server, stack)
            refused = answer_on(connect(server, stack, api("count", {"text": "a"}).on_the_wire()))
            assert (refused.status, refused.headers["Retry-After"]) == (503, "2")
            assert "connections" in json.load(refused)["error"]
            early.sendall(b"GET /lessons/glitch-tokens HTTP/1.1\r\nHost: localhost\r\n\r\n")
            assert answer_on(early).status in (200, 503)
        chapter = f"{server.url}/lessons/glitch-tokens"
        eventually(lambda: httpx2.get(chapter, timeout=60, trust_env=False).status_code == 200)
        [warning] = logged_since_start(server)
        assert "out of open files" in warning


def test_out_of_files_a_language_that_is_not_loaded_yet_gets_the_refusal_in_english():
    with serve() as server, ExitStack() as stack:
        request = b"GET /bytes HTTP/1.1\r\nHost: a\r\nAccept: text/html\r\nAccept-Language: %s\r\n\r\n"
        early = connect(server, stack, request % b"en")
        answer_on(early).read()
        process = server.processes()[0]
        _, hard = process.rlimit(psutil.RLIMIT_NOFILE)
        process.rlimit(psutil.RLIMIT_NOFILE, (3, hard))
        early.sendall(request % b"de")
        refused = answer_on(early)
        assert (refused.status, b"as many connections" in refused.read()) == (503, True)
        process.rlimit(psutil.RLIMIT_NOFILE, (hard, hard))
        assert b'<html lang="de"' in answer_on(connect(server, stack, request % b"de")).read()


def test_silent_and_stalled_clients_are_closed_but_a_slow_answer_is_not():
    with serve_after("limits.STALLED_SECONDS = 0.3") as server, ExitStack() as stack:
        silent, half_a_head, stalled = (
            connect(server, stack, sent) for sent in (b"", b"GET / HT", HALF_AN_UPLOAD)
        )
        slow = connect(server, stack, b"GET /languages HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert (silent.recv(1), half_a_head.recv(1)) == (b"", b"")
        assert answer_on(stalled).status == 408
        assert answer_on(slow).status == 200
        assert logged_since_start(server) == []


@pytest.mark.parametrize("presses", [1, 2])
def test_ctrl_c_with_open_connections_prints_nothing(presses):
    long_job = api("chunk", {"text": "Some more words. " * 300_000, "size": 64, "overlap": 40}).on_the_wire()
    with serve() as server, ExitStack() as stack:
        for sent in (long_job, long_job, long_job, b"", *[HALF_AN_UPLOAD] * 20):
            connect(server, stack, sent)
        httpx2.get(f"{server.url}/healthz", timeout=60, trust_env=False)
        idle = connect(server, stack, b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n")
        answer_on(idle).read()
        for _ in range(presses):
            server.process.send_signal(signal.SIGINT)
            assert idle.recv(1) == b""  # The server has begun to stop.
        server.process.wait(30)
        assert logged_since_start(server) == []
