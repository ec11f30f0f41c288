import http.client
import json
import random
import selectors
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from LiveSmith.host.tasks import SLICE, Future
from LiveSmith.net.server import Limits, Response, Server, Stream, listener
from tests.loop import Loop


async def echo(request):
    return Response(200, request.body or f"{request.method} {request.path} {request.query}".encode(), "text/plain")


class Served(Loop):
    def __init__(self, handler, check, limits):
        super().__init__()
        self.requests, self.sockets = [], []

        async def record(request):
            self.requests.append(request)
            return await handler(request)

        self.server = Server(self.scheduler, record, check, Limits(**limits))
        self.port = self.server.listen(0)

    def tick(self):
        deadline = time.perf_counter() + SLICE
        self.server.pump(deadline)
        super().tick()
        self.server.flush(deadline)

    def meanwhile(self, blocking):
        with ThreadPoolExecutor(1) as pool:
            future = pool.submit(blocking)
            self.until(future.done)
        return future.result()

    def client(self):
        self.sockets.append(http.client.HTTPConnection("127.0.0.1", self.port, timeout=10))
        return self.sockets[-1]

    def ask(self, method="GET", path="/", body=None, headers=None, client=None):
        def exchange():
            connection = client or self.client()
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            return response.status, response.read()

        return self.meanwhile(exchange)

    def head(self, line="GET /", *headers):
        return "\r\n".join([f"{line} HTTP/1.1", f"Host: 127.0.0.1:{self.port}", *headers, "", ""]).encode()

    def connect(self, data=b""):
        self.sockets.append(socket.create_connection(("127.0.0.1", self.port), timeout=10))
        self.sockets[-1].sendall(data)
        return self.sockets[-1]

    def read_all(self, client):
        return self.meanwhile(lambda: b"".join(iter(lambda: client.recv(65536), b"")))


@pytest.fixture
def serve():
    started = []

    def start(handler=echo, check=None, **limits):
        started.append(Served(handler, check, limits))
        return started[-1]

    yield start
    for served in started:
        for opened in (*served.sockets, served.server):
            opened.close()


def answering(answer):
    async def handler(request):
        return await answer if isinstance(answer, Future) else answer

    return handler


def test_one_connection_serves_many_requests(serve):
    served = serve()
    client = served.client()
    assert served.ask("GET", "/a?b=1", headers={"X-Mixed-Case": "v"}, client=client) == (200, b"GET /a b=1")
    first_socket = client.sock
    assert served.ask("HEAD", client=client) == (200, b"")
    assert served.ask("POST", body="Café".encode(), client=client) == (200, "Café".encode())
    assert client.sock is first_socket
    assert served.requests[0].headers["x-mixed-case"] == "v"


def test_a_request_is_answered_in_the_tick_that_reads_it(serve):
    served = serve()
    client = served.connect(served.head())
    served.server.pump(time.perf_counter() + 5)
    served.scheduler.run(time.perf_counter() + 5)
    served.server.flush(0)
    assert client.recv(1000).endswith(b"\r\n\r\nGET / ")


def test_a_quiet_server_seldom_looks_at_its_sockets(serve, monkeypatch):
    looks, clock = [], iter(range(1000, 2000))
    monkeypatch.setattr(selectors.DefaultSelector, "select", lambda *_: looks.append(1))
    monkeypatch.setattr(listener, "perf_counter", lambda: next(clock) / 100)
    served = serve()
    for _ in range(100):
        served.tick()
    assert 20 <= len(looks) <= 25


@pytest.mark.parametrize("piece", [1, 7, 1000])
def test_pipelined_requests_are_answered_in_order_however_they_are_cut(serve, piece):
    served = serve()
    data = served.head("POST /", "Content-Length: 3") + b"one" + served.head("GET /two", "Connection: close")
    client = served.connect()
    for start in range(0, len(data), piece):
        client.sendall(data[start : start + piece])
        served.tick()
    assert [part.split(b"\r\n\r\n")[1] for part in served.read_all(client).split(b"HTTP/1.1 200")[1:]] == [
        b"one",
        b"GET /two ",
    ]


def test_a_large_body_moves_in_pieces_and_arrives_whole(serve):
    served, body = serve(), random.Random(1).randbytes(12_000_000)
    assert served.ask("POST", body=body) == (200, body)


def test_a_client_that_asks_leave_to_send_gets_it(serve):
    served = serve()
    client = served.connect(served.head("POST /", "Content-Length: 2", "Expect: 100-continue"))
    assert served.meanwhile(lambda: client.recv(100)).startswith(b"HTTP/1.1 100")


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:{port}", "Origin": "http://localhost:{port}"}, 200),
        ({"Origin": "http://127.0.0.1:{port}"}, 200),
        ({"Host": "rebound.test:{port}", "Origin": "http://rebound.test:{port}"}, 403),
        ({"Host": "127.0.0.1"}, 403),
        ({"Origin": "http://127.0.0.1:{port}0"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_only_its_own_host_and_origin_are_served(serve, headers, status):
    served = serve()
    assert served.ask(headers={name: value.format(port=served.port) for name, value in headers.items()})[0] == status
    assert len(served.requests) == (status == 200)


def test_the_head_check_refuses_before_the_body_is_sent(serve):
    served = serve(check=lambda request: None if "authorization" in request.headers else Response.error(401, "No."))
    assert served.read_all(served.connect(served.head("POST /", "Content-Length: 99"))).startswith(b"HTTP/1.1 401")
    assert served.ask(headers={"Authorization": "Bearer x"})[0] == 200


@pytest.mark.parametrize(
    ("request_", "status"),
    [
        ({"body": bytes(5_000_000)}, 413),
        ({"body": [bytes(600)] * 2}, 413),
        ({"headers": {"Cookie": "x" * 2000}}, 431),
        ({"headers": {"Cookie": "x" * 600_000}}, 431),
    ],
    ids=["declared body", "chunked body", "whole head", "unfinished head"],
)
def test_a_request_past_a_limit_is_told_the_limit(serve, request_, status):
    served = serve(body=1000, head=1000)
    got, body = served.ask("POST", **request_)
    assert (got, served.requests) == (status, [])
    assert "at most 1,000 bytes" in json.loads(body)["error"]
    assert served.ask("POST", body=bytes(1000)) == (200, bytes(1000))


@pytest.mark.parametrize("data", [b"\x16\x03\x01\x02\x00", b"hello\r\n\r\n", b"GET / HTTP/1.1\r\nsecret\r\n\r\n"])
def test_what_is_not_http_is_refused_without_being_quoted(serve, data):
    served = serve()
    answer = served.read_all(served.connect(data))
    assert answer.startswith(b"HTTP/1.1 400")
    assert b"secret" not in answer


def test_idle_clients_are_let_go_but_slow_handlers_are_not(serve):
    answer = Future()
    served = serve(answering(answer), idle=0.1)
    waiting = served.connect(served.head("GET /", "Connection: close"))
    silent, stalled = served.connect(), served.connect(served.head("POST /", "Content-Length: 9"))
    assert served.read_all(silent) == b""
    assert served.read_all(stalled).startswith(b"HTTP/1.1 408")
    answer.resolve(Response(body=b"late"))
    assert served.read_all(waiting).endswith(b"late")


def test_spare_connections_give_way_and_busy_ones_do_not(serve):
    served = serve(answering(Future()), connections=2)
    spare = served.connect()
    served.connect(served.head())
    served.until(lambda: served.requests)
    served.connect(served.head())
    assert served.read_all(spare) == b""
    served.until(lambda: len(served.requests) == 2)
    assert served.ask()[0] == 503
    assert not any(request.client_left() for request in served.requests)


def test_a_failing_handler_is_a_500_and_is_reported(serve):
    async def fail(request):
        raise KeyError("secret")

    served = serve(fail)
    status, body = served.ask()
    assert (status, b"secret" in body) == (500, False)
    assert [type(error) for error in served.errors] == [KeyError]


def test_a_failing_check_is_a_500_and_is_reported(serve):
    served = serve(check=lambda request: 1 / 0)
    assert served.ask()[0] == 500
    assert ([type(error) for error in served.errors], served.requests) == ([ZeroDivisionError], [])


def test_a_header_cannot_smuggle_in_another(serve):
    served = serve(answering(Response(headers={"X-Name": "Bass\r\nSet-Cookie: a=b"})))
    assert served.ask()[0] == 500


def test_a_handler_goes_on_and_can_see_that_its_client_left(serve):
    gate, seen = Future(), []

    async def handler(request):
        await gate
        seen.append(request.client_left())
        return Response()

    served = serve(handler)
    served.connect(served.head()).close()
    served.until(lambda: served.requests and served.requests[0].client_left())
    gate.resolve(None)
    served.until(lambda: seen)
    assert (seen, served.errors) == ([True], [])


def test_a_stream_delivers_events_as_they_come_and_then_ends(serve):
    stream = Stream()
    stream.send(b"data: 1\n")
    served = serve(answering(stream))
    client = served.client()
    client.request("GET", "/")
    response = served.meanwhile(client.getresponse)
    assert response.getheader("Content-Type") == "text/event-stream"
    assert served.meanwhile(response.readline) == b"data: 1\n"
    stream.send(b"")
    served.tick()
    stream.send(b"data: 2\n")
    stream.close()
    stream.send(b"too late")
    assert served.meanwhile(response.read) == b"data: 2\n"


def test_a_stream_closes_when_its_client_leaves(serve):
    stream = Stream()
    served = serve(answering(stream))
    client = served.connect(served.head())
    served.meanwhile(lambda: client.recv(1))
    assert not stream.closed
    client.close()
    served.until(lambda: stream.closed)


def test_an_unread_stream_is_closed_before_it_fills_memory(serve):
    stream = Stream()
    served = serve(answering(stream), backlog=100_000)
    served.connect(served.head())
    served.until(lambda: served.requests)
    for _ in range(500):
        stream.send(bytes(100_000))
        served.tick()
    assert stream.closed


def test_a_taken_port_makes_it_move(serve):
    holder, served = serve(), serve()
    served.port = served.server.listen(holder.port)
    assert served.port != holder.port
    assert served.ask()[0] == holder.ask()[0] == 200


def test_a_restart_gets_the_same_port_back(serve):
    served = serve()
    served.ask()
    served.server.close()
    assert served.server.listen(served.port) == served.port
    assert served.ask()[0] == 200
