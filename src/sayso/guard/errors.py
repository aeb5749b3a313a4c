"""The exceptions that a guard raises."""

from sayso.core.errors import SaysoError


class Refused(SaysoError):
    """One action was refused. The task goes on, so tell the model why."""


class Paused(SaysoError):
    """The task has drifted, and waits until someone calls `resume`."""


class Stopped(SaysoError):
    """The task is over: it ended, ran out of time, drifted too far or met a critical injection."""
