"""The quality of the JavaScript and TypeScript in a case."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from sayso.code.language import LanguageResult
from sayso.code.tools.parse_timeout import parsing_within
from sayso.core.case import Case
from sayso.core.errors import UnavailableError
from sayso.core.unknowns import unchecked_after
from sayso.input.file_kinds import kind_of
from sayso.input.languages import language_of_file

if TYPE_CHECKING:
    from sayso.code.languages.javascript.parse.sources import Source

_LARGE = 100_000
"""Characters. A process takes longer to start than a smaller source takes to review."""
_QUICK_SECONDS = 0.25


class JavaScriptQualityInspector:
    def __init__(self, timeout: float) -> None:
        self._timeout = timeout

    def inspect(self, cases: Sequence[Case]) -> list[LanguageResult]:
        return [
            _inspect(case, self._timeout) if _may_have_any(case) else LanguageResult()
            for case in cases
        ]

    def close(self) -> None:
        pass


def _may_have_any(case: Case) -> bool:
    return bool(case.response) or any(
        language_of_file(path) in ("JavaScript", "TypeScript")
        or kind_of(path) in ("answer", "other")
        for path in case.files
    )


def _inspect(case: Case, timeout: float) -> LanguageResult:
    from sayso.code.languages.javascript.parse.sources import sources_of

    found, large, slow, prompt = LanguageResult(), [], [], case.prompt or ""
    for source in sources_of(case):
        if not source.lines or source.is_generated:
            continue
        if _may_be_slow(source):
            slow.append([source])
        elif len(source.text) > _LARGE:
            large.append(source)
        else:
            from sayso.code.languages.javascript.analyses.run_all import review

            found.facts += review(source, prompt)
    for together in filter(None, [large, *slow]):
        from sayso.code.languages.javascript.analyses.apart import review_apart

        try:
            found.facts += review_apart(together, prompt, timeout)
        except UnavailableError as error:
            names = dict.fromkeys(source.file or "the code" for source in together)
            found.unchecked += (unchecked_after(error, f"the security of {n}") for n in names)
    return found


def _may_be_slow(source: "Source") -> bool:
    """ast-grep has the same parser but no time limit, so ours tries first."""
    from sayso.code.languages.javascript.parse.limits import is_too_deep
    from sayso.code.languages.javascript.parse.parsing import parse

    data = source.text.encode(errors="replace")
    try:
        with parsing_within(_QUICK_SECONDS * max(1, len(data) / _LARGE)):
            return is_too_deep(parse(data, source.suffix))
    except UnavailableError:
        return True
