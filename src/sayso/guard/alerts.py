"""The alerts that a guard raises."""

from typing import Literal

from msgspec import Struct

Level = Literal["low", "medium", "high", "critical"]
AlertKind = Literal["drift", "chain", "injection", "duplication", "evidence", "degraded"]


class Alert(Struct, frozen=True):
    """One alert. `task` is the task's number, or None if it concerns the whole guard."""

    kind: AlertKind
    level: Level
    message: str
    task: int | None = None
