"""The dashboard's sessions, stored in the database so that all servers share them."""

import hmac
import secrets
import time

from sqlalchemy import delete, insert, select

from sayso.history.database import HistoryStore, retrying
from sayso.history.schema import sessions

SESSION_SECONDS = 12 * 3600


class Sessions:
    """Stores each session as a digest keyed with the token, so a new token ends them all."""

    def __init__(self, history: HistoryStore, token: str) -> None:
        self._history = history
        self._token = token

    @retrying
    def start(self) -> str:
        """Return the secret for the new session's cookie."""
        secret, now = secrets.token_urlsafe(32), time.time()
        row = {"digest": self._digest(secret), "expires_at": now + SESSION_SECONDS}
        with self._history.writing() as connection:
            connection.execute(delete(sessions).where(sessions.c.expires_at <= now))
            connection.execute(insert(sessions), row)
        return secret

    def is_live(self, secret: str) -> bool:
        query = select(sessions.c.expires_at).where(sessions.c.digest == self._digest(secret))
        with self._history.reading() as connection:
            return bool((connection.scalar(query) or 0) > time.time())

    def end(self, secret: str) -> None:
        with self._history.writing() as connection:
            connection.execute(delete(sessions).where(sessions.c.digest == self._digest(secret)))

    def _digest(self, secret: str) -> str:
        return hmac.digest(self._token.encode(), secret.encode(errors="replace"), "sha256").hex()
