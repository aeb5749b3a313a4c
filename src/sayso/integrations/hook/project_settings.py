"""The folder and the settings of a session, as they were before the agent could change them."""

import os
import re
from contextlib import suppress
from datetime import datetime
from itertools import islice
from pathlib import Path

from sayso.agents.sources import opened
from sayso.code.diff.base import Base
from sayso.core.config import load_settings
from sayso.core.errors import InputError
from sayso.core.settings import Settings
from sayso.integrations.hook.protocol import Event, text_at
from sayso.integrations.safe_settings import safe_settings

_TIMESTAMP = re.compile(r'"timestamp": ?"(\d{4}-[\d-]{5}T[\d:.]{8,15}(?:Z|[+-]\d\d:\d\d))"')
_FIRST_ROWS = 50


def enter_project(event: Event) -> Settings:
    """Change to the agent's folder, and load the settings committed when the session began."""
    folder = text_at(event, "cwd") or "."
    try:
        os.chdir(folder)
    except OSError as error:
        raise InputError(f"cannot enter {folder}: {error.strerror}") from error
    # With no repository, no commit or a broken config, the check goes on without the config.
    with suppress(InputError):
        base = Base(_starting_commit(event), Path.cwd())
        return safe_settings(load_settings({}, base.named_text))
    return safe_settings(load_settings({}, lambda _: ""))


def _starting_commit(event: Event) -> str:
    """Return HEAD as of the log's first entry, so that the agent's own commits do not count."""
    log = text_at(event, "transcript_path")
    with suppress(InputError, ValueError), opened(Path(log or "").expanduser()) as rows:
        if stamp := next(filter(None, map(_TIMESTAMP.search, islice(rows, _FIRST_ROWS))), None):
            return f"HEAD@{{{datetime.fromisoformat(stamp[1]):%Y-%m-%d %H:%M:%S %z}}}"
    return "HEAD"
