"""The text of a report's code section: runs, requirements and risk."""

from collections.abc import Iterator

from sayso.core.code_results import Place, Run
from sayso.core.report import CodeSection

_MAX_FLAGS = 5


def code_lines(section: CodeSection) -> Iterator[str]:
    if flags := section.security_flags:
        noted = [f"{each.operation} ({_at(each.place)})" for each in flags[:_MAX_FLAGS]]
        more = f"; and {len(flags) - _MAX_FLAGS} more" if flags[_MAX_FLAGS:] else ""
        yield f"Risky operations: {'; '.join(noted)}{more}."
    yield from map(_run, section.runs)
    for each in section.withdrawn:
        yield f"Withdrawn, since the line ran: {each.message} ({_at(each.place)})."
    if section.requirements:
        yield "Requirements:"
    for requirement in section.requirements:
        cited = ", ".join([*map(_at, requirement.code), *requirement.tests])
        yield f"  {requirement.status:12}{requirement.text}"
        yield f"  {'':12}{requirement.reason}" + (f": {cited}" if cited else "")
    if section.risk.level != "unknown":
        reasons = "".join(f"; {reason}" for reason in section.risk.reasons)
        yield f"Risk: {section.risk.level}{reasons}."


def _run(run: Run) -> str:
    results = [
        f"{counts.kind} tests "
        + ", ".join(
            f"{number} {name}"
            for name in ("passed", "failed", "skipped", "unchecked")
            if (number := getattr(counts, name))
        )
        for counts in run.tests
    ] or [run.outcome]
    if run.coverage is not None:
        results.append(f"coverage {run.coverage:.1%}")
    used = f"{run.seconds:.2f} s, {run.peak_memory_mb:.0f} MB"
    return f"Ran {run.name} on {run.runtime}: {'; '.join(results)} ({used})."


def _at(place: Place) -> str:
    cell = f":cell {place.cell}" if place.cell else ""
    last = f"-{place.end_line}" if place.end_line > place.line else ""
    return f"{place.file or '<input>'}{cell}:{place.line}{last}"
