"""The server's token: the user's own, or one that is generated into a private file."""

import hmac
import os
import secrets
import sys
import time
from pathlib import Path
from typing import NamedTuple

from sayso.core.config import data_folder
from sayso.core.errors import InputError, cannot
from sayso.core.files import open_privately, try_lock
from sayso.core.settings import Settings

MIN_TOKEN_LENGTH = 16


class AccessToken(NamedTuple):
    value: str
    file: Path | None = None
    """Where a generated token is kept. It guards only the history, and only on loopback."""

    def matches(self, given: str | None) -> bool:
        return hmac.compare_digest((given or "").encode(errors="replace"), self.value.encode())


def token_for(settings: Settings) -> AccessToken:
    if settings.token is not None:
        if not _is_usable(settings.token):
            raise InputError(f"the token must have {MIN_TOKEN_LENGTH} ASCII characters or more")
        return AccessToken(settings.token)
    path = data_folder(settings) / "token"
    try:
        return AccessToken(_read_or_generate(path), path)
    except OSError as error:
        raise cannot("write", path, error) from error


def _read_or_generate(path: Path) -> str:
    """Return the token in the file, generating one if it is missing or readable by others."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "a+b", opener=open_privately) as file:
        while not try_lock(file):  # Several servers may start at once.
            time.sleep(0.01)
        file.seek(0)
        token = file.read(1000).decode(errors="replace").strip()
        if sys.platform != "win32":
            status = os.fstat(file.fileno())
            if status.st_uid != os.geteuid():
                raise InputError(f"{path} belongs to another user; remove it, or set SAYSO_TOKEN")
            if status.st_mode & 0o077:
                os.fchmod(file.fileno(), 0o600)
                token = ""
        if not _is_usable(token):
            token = secrets.token_hex(24)
            file.truncate(0)
            file.write(f"{token}\n".encode())
    return token


def _is_usable(token: str) -> bool:
    return len(token) >= MIN_TOKEN_LENGTH and token.isascii()
