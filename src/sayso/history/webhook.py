"""Sends stored events to the user's webhook, at least once each."""

import hmac
import time
from typing import Any
from urllib.parse import urlsplit

import msgspec
from sqlalchemy import Row, select, update

from sayso.core.errors import InputError, UnavailableError
from sayso.core.http import Http
from sayso.history.database import HistoryStore
from sayso.history.queries import event_of
from sayso.history.schema import events

_RETRY_DELAYS = (2, 10, 60, 300, 1800, 3600, 6 * 3600, 24 * 3600)
"""Seconds before each new attempt. After the last, the event is marked as failed."""
_TIMEOUT = 10


class Webhook:
    def __init__(self, history: HistoryStore) -> None:
        self._history = history
        self._secret = history.settings.webhook_secret
        self._http = Http(_TIMEOUT, history.settings.offline)
        address = history.settings.webhook_url or ""
        if address and not _is_web_address(address):
            raise InputError("webhook_url must be an address that starts with http:// or https://")
        self._url = address and self._http.extract_credentials(address)

    def deliver_due(self, max_seconds: float) -> None:
        """Send the events that are due. Stop at the first failure, as the next would fail too."""
        deadline = time.monotonic() + max_seconds
        while self._url and not self._http.offline and time.monotonic() < deadline:
            if (row := self._claim()) is None:
                return
            is_delivered = self._send(row)
            outcome: dict[str, Any] = {"delivery": "delivered", "due_at": None}
            if not is_delivered and row.attempts > len(_RETRY_DELAYS):
                outcome["delivery"] = "failed"
            elif not is_delivered:
                outcome = {"due_at": time.time() + _RETRY_DELAYS[row.attempts - 1]}
            with self._history.writing() as connection:
                connection.execute(update(events).where(events.c.id == row.id).values(outcome))
            if not is_delivered:
                return

    def close(self) -> None:
        self._http.close()

    def _claim(self) -> Row[Any] | None:
        """Take the next due event, and postpone it so that no other server sends it too."""
        is_due = events.c.due_at <= time.time()
        oldest = select(events.c.id).where(is_due).order_by(events.c.due_at).limit(1)
        with self._history.reading() as connection:
            first = connection.scalar(oldest)
        if first is None:
            return None
        later = {"due_at": time.time() + 3 * _TIMEOUT, "attempts": events.c.attempts + 1}
        claim = update(events).where(events.c.id == first, is_due).values(later)
        with self._history.writing() as connection:
            return connection.execute(claim.returning(events)).first()

    def _send(self, row: Row[Any]) -> bool:
        body = msgspec.json.encode(msgspec.structs.replace(event_of(row), delivery=None))
        headers = {"Content-Type": "application/json", "X-Sayso-Event": row.name}
        if self._secret:
            signature = hmac.digest(self._secret.encode(), body, "sha256")
            headers["X-Sayso-Signature"] = f"sha256={signature.hex()}"
        try:
            return 200 <= self._http.post(self._url, body, headers, attempts=1).status < 300
        except UnavailableError:
            return False


def _is_web_address(address: str) -> bool:
    try:
        parts = urlsplit(address)
    except ValueError:
        return False
    return parts.scheme in ("http", "https") and bool(parts.hostname)
