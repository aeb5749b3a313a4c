"""Runs the real `sayso serve` in a child process, on a free loopback port."""

import os
import re
import signal
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import requests
from command import COMMAND


def eventually(read, seconds=60):
    """The first value that is true."""
    deadline = time.monotonic() + seconds
    while not (value := read()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return value


class Server:
    def __init__(self, *arguments, **settings):
        """Keywords are settings, which it gets as variables."""
        variables = {f"SAYSO_{name.upper()}": str(value) for name, value in settings.items()}
        self._folder = tempfile.TemporaryDirectory(prefix="sayso-serve-")
        self._log = Path(self._folder.name) / "log"
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(
                [*COMMAND, "serve", "--port", "0", *map(str, arguments)],
                env={**os.environ, "no_proxy": "127.0.0.1", **variables},
                cwd=self._folder.name,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        self.url = eventually(self._address)
        self.session = requests.Session()
        self.session.trust_env = False
        self.get("/healthz")
        if link := re.search(r"Sign in: (\S+token=(\S+))\n", self.log):
            self.sign_in_link, self.token = link.groups()
            self.session.auth = self._as_the_owner

    @property
    def log(self):
        return self._log.read_text()

    def get(self, path, headers=None, **query):
        return self.session.get(self.url + path, params=query, headers=headers, timeout=90)

    def post(self, path, json=None, **options):
        return self.session.post(self.url + path, json=json, timeout=90, **options)

    def check(self, response=None, **fields):
        reply = self.post("/api/check", {"response": response, **fields})
        assert reply.status_code == 200, reply.text
        return reply.json()

    def finished(self, interaction):
        """Its record, once it is stored and no longer pending."""

        def read():
            record = self.get(f"/api/interactions/{interaction}").json()
            return record.get("interaction", {}).get("status", "pending") != "pending" and record

        return eventually(read)

    def kill(self):
        """As a crash would. Its own children go too, so that no test leaves any behind."""
        children = psutil.Process(self.process.pid).children(recursive=True)
        self.process.kill()
        self.process.wait()
        for child in children:
            with suppress(psutil.Error):
                child.kill()

    def stop(self):
        self.session.close()
        if self.process.poll() is None:
            self.process.send_signal(signal.SIGTERM)
        return self.process.wait(60)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
        self._folder.cleanup()

    def _as_the_owner(self, request):
        """Sends the generated token, except where the server must not need it."""
        if not request.path_url.startswith(("/api/check", "/proxy/", "/healthz")):
            request.headers["Authorization"] = f"Bearer {self.token}"
        return request

    def _address(self):
        assert self.process.poll() is None, self.log
        found = re.search(r"Serving on (\S+)\n", self.log)
        return found and found[1]
