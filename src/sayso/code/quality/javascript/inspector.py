"""The quality of the JavaScript and TypeScript in a case."""

from collections.abc import Sequence

from sayso.code.inspection import Inspection
from sayso.code.languages import language_of_file
from sayso.code.python.reading.kinds import kind_of
from sayso.core.case import Case
from sayso.core.errors import UnavailableError
from sayso.core.unknowns import unchecked_after

_LARGE = 100_000
"""Characters. A process takes longer to start than a smaller source takes to review."""


class JavaScriptQualityInspector:
    def __init__(self, timeout: float) -> None:
        self._timeout = timeout

    def inspect(self, cases: Sequence[Case]) -> list[Inspection]:
        return [
            _inspect(case, self._timeout) if _may_have_any(case) else Inspection() for case in cases
        ]

    def close(self) -> None:
        pass


def _may_have_any(case: Case) -> bool:
    return bool(case.response) or any(
        language_of_file(path) in ("JavaScript", "TypeScript")
        or kind_of(path) in ("answer", "other")
        for path in case.files
    )


def _inspect(case: Case, timeout: float) -> Inspection:
    from sayso.code.javascript.sources import sources_of

    found, large, prompt = Inspection(), [], case.prompt or ""
    for source in sources_of(case):
        if not source.lines or source.is_generated:
            continue
        if len(source.text) > _LARGE:
            large.append(source)
        else:
            from sayso.code.quality.javascript.review import review

            found.facts += review(source, prompt)
    if large:
        from sayso.code.quality.javascript.apart import review_apart

        try:
            found.facts += review_apart(large, prompt, timeout)
        except UnavailableError as error:
            names = dict.fromkeys(source.file or "the code" for source in large)
            found.unchecked += (unchecked_after(error, f"the security of {n}") for n in names)
    return found
