"""Starts the server, and refuses an address that would be unsafe."""

import logging
import socket
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

import uvicorn

from sayso.core.errors import InputError
from sayso.core.settings import Settings
from sayso.server.access import is_loopback
from sayso.server.app import create_app
from sayso.server.memory import limit_memory_growth
from sayso.server.proxy.upstreams import read_upstreams
from sayso.server.service import CheckService
from sayso.server.tokens import token_for

_BACKLOG = 4096
_SECONDS_FOR_OPEN_REQUESTS = 10


def serve(
    settings: Settings,
    host: str,
    port: int,
    upstreams: Sequence[str],
    gate: bool,
    results: Path,
    announce: Callable[[str], None],
) -> None:
    """Serve until the server is told to stop."""
    relayed = read_upstreams(upstreams)
    if not settings.token and not is_loopback(host):
        raise InputError(f"others can reach {host}, so it needs a token: set SAYSO_TOKEN")
    if gate and not relayed:
        raise InputError("--gate is for the proxy, so it needs an --upstream")
    token = token_for(settings)
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", level=logging.WARNING)
    logging.getLogger("sayso").setLevel(logging.INFO)
    # The proxy drops a connection on purpose when its upstream does.
    logging.getLogger("uvicorn.error").addFilter(
        lambda line: "without completing" not in str(line.msg)
    )
    _allow_many_connections()
    limit_memory_growth()
    # After each read or write, the proxy waits this long for a busy check to release the GIL.
    sys.setswitchinterval(0.0003)
    with _listening(host, port) as listener:
        shown = f"[{host}]" if ":" in host else host
        address = f"http://{shown}:{listener.getsockname()[1]}"
        service = CheckService(settings, address)
        config = uvicorn.Config(
            create_app(service, relayed, gate, results, token),
            access_log=False,  # Gemini's clients may put the key in the address.
            log_config=None,
            server_header=False,
            date_header=False,
            ws="none",
            backlog=_BACKLOG,
            timeout_keep_alive=75,
            timeout_graceful_shutdown=_SECONDS_FOR_OPEN_REQUESTS,
        )
        announce(f"Serving on {address}")
        if token.file:  # The user's own token is not printed, since such a server's log is kept.
            announce(f"Sign in: {address}/login?token={quote(token.value, safe='')}")
            announce(f"Token: in {token.file}")
        announce(f"History: {service.history.name}")
        for name, upstream in relayed.items():
            mode = "gates" if gate else "observes"
            announce(f"Proxy: {address}/proxy/{name} {mode} {upstream.url}")
        if settings.run:
            announce("Code in requests and answers is run, in the sandbox.")
        uvicorn.Server(config).run([listener])


def _listening(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=_BACKLOG)
    except OSError as error:
        cause = (error.strerror or "failed").partition(" (while")[0].lower()
        raise InputError(f"cannot listen on {host}:{port}: {cause}") from error
    # Connections inherit it. Without it, the second write of a reply waits 40 ms for an answer.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _allow_many_connections() -> None:
    """Raise the limit on open files, since one burst uses up the default 1,024 or 256."""
    with suppress(ImportError, OSError, ValueError):
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 2 * _BACKLOG if most == resource.RLIM_INFINITY else min(2 * _BACKLOG, most)
        if 0 <= allowed < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))
