"""The paths under which a report shows its files."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sayso.core.report import Location, Report


def relative_to_repository(shown: dict[str, str]) -> dict[str, str]:
    """Make paths relative to the repository's root, as annotation services expect."""
    from sayso.input.walk import repository_root

    top = repository_root(Path.cwd()) or Path.cwd()
    places = {name: Path(path).parent.resolve() / Path(path).name for name, path in shown.items()}
    return {
        name: (path.relative_to(top) if path.is_relative_to(top) else path).as_posix()
        for name, path in places.items()
    }


def with_shown_paths(report: "Report", shown: dict[str, str]) -> "Report":
    """Replace the report's project-relative paths with those that the user knows."""
    from msgspec.structs import replace

    from sayso.code.section.paths import with_paths

    def moved(place: "Location") -> "Location":
        return replace(place, file=shown[place.file]) if place.file in shown else place

    findings = tuple(replace(each, location=moved(each.location)) for each in report.findings)
    unchecked = tuple(
        replace(e, locations=tuple(map(moved, e.locations))) for e in report.unchecked
    )
    if cited := report.citations:
        works = tuple(replace(r, file=shown.get(r.file or "", r.file)) for r in cited.references)
        report = replace(report, citations=replace(cited, references=works))
    if section := report.grounding:
        claims = tuple(replace(c, file=shown.get(c.file or "", c.file)) for c in section.claims)
        report = replace(report, grounding=replace(section, claims=claims))
    code = with_paths(report.code, shown)
    return replace(report, findings=findings, unchecked=unchecked, code=code)
