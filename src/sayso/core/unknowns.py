"""Reasons for an unknown claim that any subject may give."""

from sayso.core.claims import Unknown
from sayso.core.errors import OfflineError, UnavailableError
from sayso.core.report import Location, Unchecked

OFFLINE = Unknown(
    "offline",
    "the look-up needs a service that is turned off, and its answer is not in the cache",
    "Check once with the network, and with the service turned on.",
)
OUTAGE = Unknown(
    "outage",
    "a registry, service or tool that the check needs failed",
    "Check again when it is back.",
    failed=True,
)
NO_SOURCE = Unknown(
    "no-source",
    "no source was given to check it against",
    "Give the documents that it should rest on, with --source or `sources`.",
)
MASKED = Unknown(
    "masked",
    "a credential was masked when the text was stored, so its line and any run cannot be judged",
    "Check the original text.",
)


def unknown_after(error: UnavailableError) -> Unknown:
    """The result of a claim whose look-up raised this error."""
    return (OFFLINE if isinstance(error, OfflineError) else OUTAGE).because(str(error))


def unchecked_after(error: UnavailableError, what: str, *locations: Location) -> Unchecked:
    return unknown_after(error).entry(what, *locations)
