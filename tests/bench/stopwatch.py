"""Both the model and the window, in one process outside Live, so that one clock times what passes between them."""

import http.client
import json
import queue
import random
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

TURNS, TOKENS = 8, 12
arrivals, spoken = queue.Queue(), {}


class Model(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        self.rfile.read(int(self.headers["content-length"]))
        arrivals.put(time.perf_counter())
        self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\n\r\n")
        for _ in range(TOKENS):
            time.sleep(random.uniform(0.04, 0.08))
            word = f"w{len(spoken)}x"
            spoken[word] = time.perf_counter()
            self.event(json.dumps({"choices": [{"delta": {"content": f"{word} "}}]}))
        self.event(json.dumps({"choices": [{"delta": {}, "finish_reason": "stop"}]}))
        self.event("[DONE]")
        self.wfile.write(b"0\r\n\r\n")

    def event(self, text):
        data = f"data: {text}\n\n".encode()
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))


def main(url, token):
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    commands, events = (http.client.HTTPConnection(urlsplit(url).netloc) for _ in range(2))

    def command(name, **body):
        commands.request("POST", f"/api/{name}", json.dumps(body).encode(), headers)
        answer = commands.getresponse()
        assert (text := answer.read()) and answer.status == 200, text

    server = ThreadingHTTPServer(("127.0.0.1", 0), Model)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    command(
        "profile/save", protocol="chat", base_url=f"http://127.0.0.1:{server.server_port}/v1", model="m", api_key=""
    )
    events.request("GET", "/api/events", headers=headers)
    stream, sends, tokens = events.getresponse(), [], []
    for _ in range(TURNS):
        time.sleep(random.uniform(0.5, 0.6))
        clicked = time.perf_counter()
        sending = threading.Thread(target=command, args=("send",), kwargs={"text": "Talk"})
        sending.start()
        for line in stream:
            now = time.perf_counter()
            if len(tokens) < len(spoken) and (word := f"w{len(tokens)}x").encode() in line:
                tokens.append(now - spoken[word])
                tokens += [now - spoken[each] for each in list(spoken)[len(tokens) :] if each.encode() in line]
            if len(tokens) == TOKENS * (len(sends) + 1) and b'"busy": false' in line:
                break
        sending.join()
        sends.append(arrivals.get() - clicked)
    print(json.dumps({"sends": sends, "tokens": tokens}))


if __name__ == "__main__":
    main(*sys.argv[1:])
