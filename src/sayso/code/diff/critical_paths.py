"""Finds changes to the paths that the settings mark as critical."""

from collections.abc import Iterator, Sequence

from sayso.core.case import Case
from sayso.core.errors import InputError


def critical_changes(case: Case, patterns: Sequence[str]) -> Iterator[str]:
    """Yield the reason to ask for a review, if there is one."""
    if not patterns:
        return
    from pathspec import GitIgnoreSpec

    try:
        critical = GitIgnoreSpec.from_lines(patterns)
    except ValueError as error:
        raise InputError(f"`critical_paths` is not valid: {error}") from error
    before = case.before or {}
    edited = (path for path, text in case.files.items() if before.get(path) != text)
    if changed := [path for path in edited if critical.match_file(path)]:
        more = f" and {len(changed) - 1} more" if changed[1:] else ""
        yield f"a critical path holds {changed[0]}{more}"
