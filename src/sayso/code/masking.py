"""Keeps a secret that one finding hides from being shown by another on the same line."""

from collections.abc import Sequence

from msgspec.structs import replace

from sayso.core.report import Finding, Location, Unchecked

LineKey = tuple[str | None, int | None, int]


def line_key(place: Location) -> LineKey:
    return place.file, place.cell, place.line


def masked_lines(findings: Sequence[Finding]) -> dict[LineKey, str]:
    """Each line that holds a secret, as it may be shown."""
    places = (each.location for each in findings if each.rule == "hardcoded-secret")
    return {line_key(place): place.snippet for place in places}


def with_secrets_masked(
    findings: list[Finding], unchecked: list[Unchecked], every: Sequence[Finding]
) -> tuple[list[Finding], list[Unchecked]]:
    """Mask each line on which one of `every` finding, waived or not, saw a secret."""
    if not (lines := masked_lines(every)):
        return findings, unchecked

    def masked(place: Location) -> Location:
        return replace(place, snippet=lines.get(line_key(place), place.snippet))

    return (
        [replace(each, location=masked(each.location)) for each in findings],
        [replace(each, locations=tuple(map(masked, each.locations))) for each in unchecked],
    )
