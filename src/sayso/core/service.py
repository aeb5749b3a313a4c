"""The settings of the service and of its history."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Hours = Annotated[float, Meta(ge=0, le=10_000)]


class Impact(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The `[impact]` table: what a fault is assumed to cost when nobody catches it."""

    critical_hours: Hours = 4
    high_hours: Hours = 1
    medium_hours: Hours = 0.25
    low_hours: Hours = 0
    hourly_rate: Annotated[float, Meta(ge=0, le=1e9)] = 100
    currency: Annotated[str, Meta(min_length=1, max_length=8)] = "USD"


class ServerSettings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The `[server]` table. docs/service.md describes it."""

    workers: Annotated[int, Meta(ge=1, le=64)] = 4
    queue: Annotated[int, Meta(ge=1)] = 256
    body_mb: Annotated[int, Meta(ge=1, le=1024)] = 32
    gate_timeout: Annotated[float, Meta(gt=0, le=3600)] = 30
    gate_failure: Literal["hold", "pass"] = "hold"


USER_ONLY = frozenset(
    {"store_text", "retention_days", "webhook_secret", "webhook_events", "token", "server"}
)
"""A project's config may not hold a secret, nor decide what the user's history keeps."""
