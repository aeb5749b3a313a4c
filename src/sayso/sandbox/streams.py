"""The pipes to and from a running job."""

import os
import selectors
import socket
import subprocess
import time
from contextlib import suppress

from sayso.core.limits import MEGABYTE
from sayso.sandbox.interface import Limits
from sayso.sandbox.watchdog import INTERVAL

_CHANNEL_BYTES = 32 * MEGABYTE
_DRAIN_SECONDS = 5


class Streams:
    """Writes standard input and reads the other streams, without ever blocking on the job."""

    def __init__(
        self, process: "subprocess.Popen[bytes]", channel: socket.socket, stdin: str, limits: Limits
    ) -> None:
        assert process.stdin and process.stdout and process.stderr
        self.overflowed = False
        self._channel = channel
        self._stdin = process.stdin
        self._unsent = memoryview(stdin.encode(errors="replace"))
        self._selector = selectors.DefaultSelector()
        self._received = [bytearray(), bytearray(), bytearray()]
        sizes = (limits.output * MEGABYTE, limits.output * MEGABYTE, _CHANNEL_BYTES)
        sources = (process.stdout.fileno(), process.stderr.fileno(), channel.fileno())
        for source, buffer, size in zip(sources, self._received, sizes, strict=True):
            self._selector.register(source, selectors.EVENT_READ, (buffer, size))
        os.set_blocking(self._stdin.fileno(), False)
        self._selector.register(self._stdin, selectors.EVENT_WRITE)
        # Without this, the exit of a job whose children live on is noticed only at the next poll.
        self._exit = None
        with suppress(AttributeError, OSError):
            self._exit = os.pidfd_open(process.pid)
            self._selector.register(self._exit, selectors.EVENT_READ, (bytearray(), 0))

    def __enter__(self) -> "Streams":
        return self

    def __exit__(self, *_: object) -> None:
        self._selector.close()
        if self._exit is not None:
            os.close(self._exit)

    @property
    def is_ready(self) -> bool:
        return bool(self._received[2])

    def acknowledge(self) -> None:
        with suppress(OSError):
            self._channel.send(b"\n")

    def pump(self, timeout: float) -> None:
        for key, _ in self._selector.select(timeout):
            if key.data is None:
                self._feed()
                continue
            buffer, size = key.data
            chunk = b""
            with suppress(OSError):
                chunk = os.read(key.fd, 1 << 16)
            if not chunk:
                self._selector.unregister(key.fileobj)
            self.overflowed |= len(buffer) + len(chunk) > size
            buffer += chunk[: size - len(buffer)]

    def drain(self) -> None:
        """Read until the streams close, which they do when the job's last process is gone."""
        deadline = time.monotonic() + _DRAIN_SECONDS
        while self._selector.get_map() and time.monotonic() < deadline:
            self.pump(INTERVAL)

    def texts(self) -> list[str]:
        return [each.decode(errors="replace") for each in self._received]

    def _feed(self) -> None:
        try:
            self._unsent = self._unsent[os.write(self._stdin.fileno(), self._unsent[: 1 << 16]) :]
        except BlockingIOError:
            return
        except OSError:
            self._unsent = self._unsent[:0]
        if not self._unsent:
            self._selector.unregister(self._stdin)
            self._stdin.close()
