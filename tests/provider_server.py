"""A scripted model server on loopback. It speaks OpenAI chat, Responses, Anthropic and Gemini.

    with Provider(["first reply", Failure(429), Answer("cut", finish="length")]) as server:
        server.use(monkeypatch)  # Now `gpt-4o`, `claude-x` and `ollama:x` reach it.
        ...
        assert server.requests[0].prompt == "..."

The script is a list of steps, whose last one repeats, or a function from `Received` to a step.
A step is a string, an `Answer`, a `Failure`, a `Stall` or `Raw` bytes.
"""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from provider_formats import Answer, Received, error_for, render

__all__ = ["KEY", "Answer", "Failure", "Provider", "Raw", "Received", "Stall"]

KEY = "sk-loopback-0123456789abcdef"


@dataclass
class Failure:
    """An error in the provider's shape. Throttle with `Failure(429, retry_after=1)`."""

    status: int = 500
    message: str = "the scripted server failed"
    retry_after: float | None = None
    headers: dict = field(default_factory=dict)


@dataclass
class Stall:
    """Says nothing for so many seconds, or until an event is set, and then takes the step."""

    until: float | threading.Event = 3600
    then: object = "late"


@dataclass
class Raw:
    """Exactly these bytes. A list is written piece by piece, and waits at each event in it."""

    body: bytes | str | list
    content_type: str = "text/event-stream"
    status: int = 200
    headers: dict = field(default_factory=dict)
    bytes_per_write: int | None = None
    pause: float = 0
    """Seconds between writes."""
    break_off: bool = False
    """Close the connection without ending the body."""


class Provider:
    def __init__(self, script=("Hello.",)):
        self.script = script
        self.requests = []
        self.sent = []
        """The body of each reply, whole, in the order in which they began."""
        self.most_at_once = 0
        self._active = 0
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.provider = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def script(self):
        return self._script

    @script.setter
    def script(self, script):
        is_one_step = not callable(script) and not isinstance(script, list | tuple)
        self._script, self._taken = [script] if is_one_step else script, 0

    @property
    def environment(self):
        """The variables that point every built-in provider here."""
        hosted = ("OPENAI", "ANTHROPIC", "GEMINI", "MISTRAL")
        compatible = ("OPENAI", "MISTRAL", "VLLM", "LLAMACPP")
        at_root = ("ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL", "OLLAMA_HOST")
        return {
            **{f"{name}_API_KEY": KEY for name in hosted},
            **{f"{name}_BASE_URL": f"{self.url}/v1" for name in compatible},
            **dict.fromkeys(at_root, self.url),
        }

    @property
    def fixed_address(self):
        """Variables that reach it by way of a proxy, so that its address is the same each time."""
        through = {"http_proxy": self.url, "no_proxy": "", "NO_PROXY": ""}
        return {"OPENAI_API_KEY": KEY, "OPENAI_BASE_URL": "http://models.invalid/v1", **through}

    def use(self, monkeypatch):
        for name, value in self.environment.items():
            monkeypatch.setenv(name, value)
        return self

    def close(self):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def _reply_to(self, request):
        with self._lock:
            self.requests.append(request)
            self._active += 1
            self.most_at_once = max(self.most_at_once, self._active)
            script, turn = self._script, self._taken
            self._taken += 1
        try:
            step = script(request) if callable(script) else script[min(turn, len(script) - 1)]
            while isinstance(step, Stall):
                self._wait(step.until)
                step = step.then
            return _as_raw(step, request)
        finally:
            with self._lock:
                self._active -= 1

    def _wait(self, until):
        if isinstance(until, threading.Event):
            while not until.wait(0.02) and not self._closing.is_set():
                pass
        elif until:
            self._closing.wait(until)


def _as_raw(step, request):
    if isinstance(step, Raw):
        return step
    if isinstance(step, Failure):
        wait = {} if step.retry_after is None else {"Retry-After": f"{step.retry_after:g}"}
        body = json.dumps(error_for(request, step.status, step.message))
        return Raw(body, "application/json", step.status, {**wait, **step.headers})
    return Raw(*render(Answer(step) if isinstance(step, str) else step, request))


class _Server(ThreadingHTTPServer):
    request_queue_size = 1024
    block_on_close = False


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_POST(self):
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Received(self.command, self.path, headers, self._read_body())
        self._write(self.server.provider._reply_to(request))

    do_GET = do_PUT = do_PATCH = do_DELETE = do_POST

    def _read_body(self):
        if self.headers.get("Transfer-Encoding") != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = b""
        while size := int(self.rfile.readline(), 16):
            body += self.rfile.read(size + 2)[:-2]
        self.rfile.readline()
        return body

    def _write(self, raw):
        provider = self.server.provider
        pieces = raw.body if isinstance(raw.body, list) else [raw.body]
        pieces = [each.encode() if isinstance(each, str) else each for each in pieces]
        whole = b"".join(each for each in pieces if isinstance(each, bytes))
        provider.sent.append(whole)
        is_chunked = isinstance(raw.body, list) or raw.break_off or "stream" in raw.content_type
        size = {"Transfer-Encoding": "chunked"} if is_chunked else {"Content-Length": len(whole)}
        self.send_response(raw.status)
        for name, value in {"Content-Type": raw.content_type, **size, **raw.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        for piece in pieces:
            if isinstance(piece, threading.Event):
                provider._wait(piece)
                continue
            step = raw.bytes_per_write or len(piece) or 1
            for data in (piece[at : at + step] for at in range(0, len(piece), step)):
                self.wfile.write(b"%x\r\n%b\r\n" % (len(data), data) if is_chunked else data)
                provider._wait(raw.pause)
        if raw.break_off:
            self.close_connection = True
        elif is_chunked:
            self.wfile.write(b"0\r\n\r\n")

    def log_message(self, *_):
        pass
