"""Exit statuses."""

PASSED = 0
BLOCKED = 1
USAGE = 2
INCOMPLETE = 3
UNVERIFIED = 4
INTERRUPTED = 130
CLOSED_PIPE = 141


def status_of(decision: str) -> int:
    if decision == "incomplete":
        return INCOMPLETE
    if decision == "unverified":
        return UNVERIFIED
    return BLOCKED if decision in {"human_review_required", "auto_rejected"} else PASSED
