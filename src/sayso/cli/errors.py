"""How a command ends when it is interrupted or fails: with a status, and never a traceback."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

import click

from sayso.cli.output import note
from sayso.cli.status import INCOMPLETE, INTERRUPTED, USAGE
from sayso.core.errors import InputError, SaysoError, internal_error

_GRACE_SECONDS = 1


class _Terminated(SystemExit):
    """Raised by a signal, so that every `with` block tidies up."""


def status_after(command: Callable[[], int | None]) -> int | None:
    for name in ("SIGTERM", "SIGHUP"):
        # Windows has no SIGHUP, and nohup ignores it on purpose.
        if (number := getattr(signal, name, None)) and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, _terminate)
    try:
        return command()
    except click.ClickException as error:
        with suppress(OSError):
            error.show()
        return USAGE
    except (click.Abort, KeyboardInterrupt):
        return _hurried(INTERRUPTED)
    except _Terminated as error:
        return _hurried(error.args[0])
    except SaysoError as error:
        return _fail(str(error), USAGE if isinstance(error, InputError) else INCOMPLETE)
    except Exception as error:
        if os.environ.get("SAYSO_DEBUG"):
            raise
        # Python's own status for a crash is 1, which would read as a verdict on the input.
        return _fail(internal_error(error), INCOMPLETE)
    finally:
        _drop_what_cannot_be_written()


def _terminate(number: int, _: object) -> None:
    raise _Terminated(128 + number)


def _fail(message: str, status: int) -> int:
    with suppress(OSError):
        note(f"error: {message}")
    return status


def _hurried(status: int) -> int:
    """Python waits for every thread before it ends, and one may be waiting for a silent server."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Another Ctrl-C ends it at once.
    import psutil

    def leave() -> None:
        time.sleep(_GRACE_SECONDS)
        while psutil.Process().children():  # A thread that has a child will tidy up after it.
            time.sleep(_GRACE_SECONDS / 10)
        time.sleep(_GRACE_SECONDS)
        os._exit(status)

    threading.Thread(target=leave, daemon=True).start()
    return status


def _drop_what_cannot_be_written() -> None:
    """Or Python would try again as it ends, complain, and change the status."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        except ValueError:  # It is closed, as the MCP server leaves it.
            pass
