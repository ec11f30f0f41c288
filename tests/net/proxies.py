"""A proxy on loopback. Whatever it is asked for, it connects to the one loopback port that it was given."""

import select
import socket
import socketserver
import ssl
import threading
from contextlib import suppress


class Relay(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, scheme, port, certificate=None, behaviour="relay"):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.scheme, self.port, self.certificate, self.behaviour = scheme, port, certificate, behaviour
        self.url = f"{scheme}://127.0.0.1:{self.server_address[1]}"
        self.asked = []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(socketserver.BaseRequestHandler):
    def handle(self):
        with suppress(OSError):
            if self.server.scheme != "https":
                self.serve(self.request)
                return
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(self.server.certificate)
            with context.wrap_socket(self.request, server_side=True) as client:
                self.serve(client)

    def serve(self, client):
        pending = client.recv(65536)
        if self.server.behaviour == "silence":
            self.server.asked.append("")
            client.recv(1)
            return
        refuses = self.server.behaviour == "refuse"
        if self.server.scheme == "socks5":
            client.sendall(b"\5\0")
            request = client.recv(300)
            self.server.asked.append(f"{request[5:-2].decode()}:{int.from_bytes(request[-2:])}")
            client.sendall(bytes([5, 2 * refuses, 0, 1]) + bytes(6))
            pending = b""
        else:
            verb, target, _ = pending.split(b" ", 2)
            self.server.asked.append(target.decode())
            if verb == b"CONNECT":
                client.sendall(
                    b"HTTP/1.1 407 No\r\nContent-Length: 0\r\n\r\n" if refuses else b"HTTP/1.1 200 OK\r\n\r\n"
                )
                pending = b""
            else:
                pending = pending.replace(b"/".join(target.split(b"/")[:3]), b"", 1)
        if not refuses:
            with socket.create_connection(("127.0.0.1", self.server.port)) as server:
                server.sendall(pending)
                _pump({client: server, server: client})


def _pump(others):
    while True:
        for sock in select.select(list(others), [], [])[0]:
            if not (piece := sock.recv(65536)):
                return
            others[sock].sendall(piece)
