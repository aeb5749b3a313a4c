"""Decides, for each criterion, whether the code meets it.

Shared words only say where to look. A criterion is implemented on the strength of a passing
test, or of the constructs that it asks for standing together in one function.
"""

import re
from collections.abc import Iterable, Sequence

from sayso.code.criteria.code_units import CodeLine, CodeUnit, with_callees
from sayso.code.criteria.expectations import Expectations, expectations_of, stems, telling_stems
from sayso.code.facts.criteria import UnmetCriterion
from sayso.code.facts.runs import TestRun
from sayso.core.code_results import Place, TracedRequirement

_GUARD_LINES = 2
"""How far a raise may stand below the test that leads to it."""
_MAX_CITED = 5


def match_criteria(
    asked: Sequence[str], units: list[CodeUnit], test_runs: Sequence[TestRun]
) -> tuple[list[TracedRequirement], list[UnmetCriterion]]:
    matcher, requirements, unmet = _Matcher(units), [], []
    criteria = list(dict.fromkeys(each.strip() for each in asked if each.strip()))
    subjects = {each: matcher.subject_of(each, criteria) for each in test_runs}
    for criterion in criteria:
        tests = [each for each in test_runs if subjects[each] == criterion]
        found = matcher.match(criterion, tests)
        if isinstance(found, UnmetCriterion):
            unmet.append(found)
            found = TracedRequirement(text=criterion, status="missing", reason=found.reason)
        requirements.append(found)
    return requirements, unmet


class _Matcher:
    def __init__(self, units: list[CodeUnit]) -> None:
        self._pieces = units
        self._lines = [line for unit in units for line in unit.lines]
        self._outside = [line for unit in units if not unit.name for line in unit.lines]
        self._own_words = stems(" ".join(unit.name for unit in units))

    def subject_of(self, test: TestRun, criteria: Sequence[str]) -> str | None:
        """The one criterion that a test's name describes, if any does."""
        words = telling_stems(re.sub(r"\[.*", "", test.about)) - {"test"}
        shared = {each: words & stems(each) for each in criteria}
        best = max(shared, key=lambda each: len(shared[each]), default=None)
        if best is None or sum(len(each) == len(shared[best]) for each in shared.values()) > 1:
            return None
        # A function's name alone says which function is tested, and not for what.
        is_specific = shared[best] - self._own_words or not telling_stems(best) - shared[best]
        return best if is_specific and 2 * len(shared[best]) > len(words) else None

    def match(self, criterion: str, tests: Sequence[TestRun]) -> TracedRequirement | UnmetCriterion:
        def traced(status: str, reason: str, lines: Iterable[CodeLine] = ()) -> TracedRequirement:
            return TracedRequirement(
                text=criterion,
                status="implemented" if status == "implemented" else "uncertain",
                reason=reason,
                code=places_of(lines),
                tests=tuple(each.name for each in tests if each.passed),
            )

        if not self._lines:
            return traced("uncertain", "there is no Python, JavaScript or TypeScript to trace")
        demands = expectations_of(criterion)
        named = [unit for unit in self._pieces if unit.name in demands.names]
        at = (named[0].lines if named else self._lines)[0].location
        covered = {place for each in tests for place in each.reached}
        ran = [line for line in self._lines if (line.location.file, line.location.line) in covered]
        if failed := next((each for each in tests if not each.passed), None):
            place = ran[0].location if ran else at
            return UnmetCriterion(criterion, f"its test fails: {failed.name}", place, True)
        if stub := next((unit for unit in named if unit.is_stub), None):
            return UnmetCriterion(criterion, f"`{stub.name}` has no body", at, True)
        absent = [name for name in demands.names if not _spelling(name, self._lines)]
        if absent and not ran:
            return UnmetCriterion(criterion, f"the code has no `{absent[0]}`", at, True)
        if ran and not absent:
            return traced("implemented", "a passing test covers it", _evidence(demands, ran) or ran)
        scope = self._scope(named) if named else self._lines
        if not ran and (lacking := _lacking(demands, scope)):
            where = f"`{named[0].name}`" if named else "the code"
            return UnmetCriterion(criterion, f"{where} shows no sign of {lacking}", at, False)
        if demands.forbids:
            used = [line for name in demands.forbidden for line in _spelling(name, self._lines)]
            if demands.forbidden and not (demands.words or demands.constructs or used):
                return traced("implemented", f"the code has no `{demands.forbidden[0]}`")
            return traced("uncertain", "only a test can show that something never happens", used)
        for unit in named or self._pieces:
            if proof := _proof(demands, unit, self._scope([unit]), self._scope([])):
                labels = ", ".join(each.label for each in demands.constructs)
                return traced("implemented", f"the code has {labels or 'the definition'}", proof)
        nearest = max(named or self._pieces, key=lambda each: len(stems(each.text) & demands.words))
        related = nearest.lines[:1] if named or stems(nearest.text) & demands.words else []
        return traced("uncertain", "no passing test or construct shows it", related)

    def _scope(self, units: Sequence[CodeUnit]) -> list[CodeLine]:
        """Their lines, those of what they call, and the definitions outside any function."""
        reached = {each: None for unit in units for each in with_callees(unit, self._pieces)}
        lines = [line for unit in reached for line in unit.lines]
        return list(dict.fromkeys(lines + self._outside))


def _lacking(demands: Expectations, scope: Sequence[CodeLine]) -> str | None:
    for construct in filter(demands.needs, demands.constructs):
        if not any(construct.code.search(line.text) for line in scope):
            return construct.label
    # A literal may be computed, so its absence counts only when the words around it are gone too.
    known = stems("\n".join(line.text for line in scope))
    if demands.words and demands.words.isdisjoint(known):
        absent = (each for each in demands.literals if not _spelling(each, scope))
        return next((f"`{each}`" for each in absent if each not in ("0", "1", "2")), None)
    return None


def _proof(
    demands: Expectations, unit: CodeUnit, scope: Sequence[CodeLine], outside: Sequence[CodeLine]
) -> list[CodeLine]:
    if unit.is_stub or not all(_spelling(each, scope) for each in demands.names + demands.literals):
        return []
    if not demands.constructs:
        defines = unit.name in demands.names or any(name[0] in "-/" for name in demands.names)
        is_all = defines and not demands.words and not demands.literals
        return _evidence(demands, unit.lines)[:1] if is_all else []
    # An import of `json` or `logging` is not a use of it.
    shared = set(outside) - set(unit.lines)
    own = [x for x in scope if x not in shared and not re.match("import |from ", x.text)]
    size = _GUARD_LINES + 1 if demands.asks_for_error else len(own)
    errors = [name for name in demands.names if name.endswith(("Error", "Exception"))]
    for start in range(max(1, len(own) - size + 1)):
        window = own[start : start + size]
        if not all(any(c.code.search(line.text) for line in window) for c in demands.constructs):
            continue
        text = "\n".join(line.text for line in window)
        if any(name not in text for name in errors):
            continue
        nearby = stems(f"{unit.name}\n{text}")
        if 3 * len(demands.words - nearby) <= len(demands.words) + len(demands.constructs):
            return _evidence(demands, window)
    return []


def _evidence(demands: Expectations, lines: Sequence[CodeLine]) -> list[CodeLine]:
    shown = [line for line in lines if any(c.code.search(line.text) for c in demands.constructs)]
    return shown or [line for name in demands.names for line in _spelling(name, lines)]


def _spelling(name: str, lines: Sequence[CodeLine]) -> list[CodeLine]:
    """A flag may be declared by its bare name, and a route under a prefix."""
    core = re.escape(name.lstrip("-/") or name).replace(r"\-", "[-_]?")
    flags = re.IGNORECASE if name[0] in "-/" or " " in name else 0
    before = r"(?<![A-Za-z\d])" * name.lstrip("-/")[:1].isalnum()
    after = r"(?![A-Za-z\d])" * name[-1].isalnum()
    pattern = re.compile(before + core + after, flags)
    return [line for line in lines if pattern.search(line.text)]


def places_of(lines: Iterable[CodeLine]) -> tuple[Place, ...]:
    places: list[Place] = []
    for at in dict.fromkeys(line.location for line in lines):
        last = places[-1] if places else None
        if last and (last.file, last.cell, last.end_line + 1) == (at.file, at.cell, at.line):
            places[-1] = Place(at.file, last.line, at.line, at.cell)
        else:
            places.append(Place(at.file, at.line, at.line, at.cell))
    return tuple(places[:_MAX_CITED])
