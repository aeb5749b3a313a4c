"""Compares static findings with a run, which can confirm or withdraw them."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from sayso.code.execution.events import Error, RunEvents
from sayso.code.execution.task import RunScript, RunTask
from sayso.code.taxonomy import classify, subtype_of_error
from sayso.core.code_results import Place, Subtype, Withdrawn
from sayso.core.report import Finding

_ABOUT_A_NAME = "non_existent_api similar_but_wrong_api version_incompatibility undefined_name"
_PREDICT_AN_ERROR = {*_ABOUT_A_NAME.split(), "incorrect_parameters", "runtime_error"}
_NAMING = {"identity", "external_source"}


class StaticFindings:
    def __init__(self, findings: list[Finding]) -> None:
        self._findings = list(findings)
        self._disproved: set[str] = set()
        self._raised: set[str] = set()

    def confirm(self, error: Error, task: RunTask, subtype: Subtype | None = None) -> bool:
        """Confirm the findings that predicted an error, and return whether there were any."""
        subtype = subtype or subtype_of_error(error.kinds, error.message)
        predicted = list(self._predicting(error, task, subtype))
        for at in predicted:
            finding = self._confirmed(at, f"the run stopped here with {error.summary}")
            severity = "high" if finding.severity == "medium" else finding.severity
            self._findings[at] = replace(finding, severity=severity, subtype=subtype)
        return bool(predicted)

    def compare(self, task: RunTask, events: RunEvents, finished: bool) -> None:
        """Confirm findings by the errors that were caught, and disprove them by clean lines."""
        for error in events.raised:
            for at in self._predicting(error, task, subtype_of_error(error.kinds, error.message)):
                self._findings[at] = self._confirmed(at, f"the run raised {error.summary} here")
        errors = [*events.raised, *events.errors, *(test.error for test in events.tests)]
        raised = {frame for error in errors if error for frame in error.frames}
        can_disprove = finished and task.as_checked and not events.partial
        for finding in self._findings:
            if finding.type not in _PREDICT_AN_ERROR or finding.severity in ("low", "info"):
                continue
            for path, script in task.scripts.items():
                for line in script.lines_at(finding.location)[:1]:
                    lines, reached = script.statement(line), events.reached.get(path, set())
                    if any((path, each) in raised for each in lines):
                        self._raised.add(finding.id)
                    elif can_disprove and _ran(script, lines, reached, finding):
                        self._disproved.add(finding.id)

    def results(self) -> tuple[list[Finding], list[Withdrawn]]:
        """Return the findings that remain, and those that were withdrawn."""
        gone = self._disproved - self._raised
        kept = [x for x in self._findings if x.id not in gone or x.method == "execution"]
        withdrawn = [
            Withdrawn(each.rule, each.message, Place(at.file, at.line, at.end_line, at.cell))
            for each in self._findings
            if each not in kept and (at := each.location)
        ]
        return kept, withdrawn

    def _confirmed(self, at: int, proof: str) -> Finding:
        finding = self._findings[at]
        if finding.method == "execution":
            return finding
        evidence = (*finding.evidence, proof)
        return replace(finding, method="execution", confidence=1.0, evidence=evidence)

    def _predicting(self, error: Error, task: RunTask, subtype: Subtype | None) -> Iterator[int]:
        for at, finding in enumerate(self._findings):
            if finding.severity in ("low", "info") or not _fits(finding, error, subtype):
                continue
            for path, line in error.frames:
                script = task.scripts.get(path)
                if script and set(script.statement(line)) & set(script.lines_at(finding.location)):
                    yield at
                    break


def _fits(finding: Finding, error: Error, subtype: Subtype | None) -> bool:
    predicted = classify(finding).subtype
    if not predicted or not subtype:
        return False
    if predicted not in _NAMING:
        return predicted == subtype
    place = finding.location
    flagged = re.findall(r"\w+", place.snippet[place.column - 1 : place.end_column - 1])
    return subtype in _NAMING and not set(flagged).isdisjoint(re.findall(r"\w+", error.message))


def _ran(script: RunScript, lines: range, reached: set[int], finding: Finding) -> bool:
    """Whether the flagged code surely ran."""
    if reached.isdisjoint(lines):
        return False
    # A run that caught the overflow, or ended a loop by a signal, disproves nothing.
    if finding.type == "runtime_error" and finding.rule != "out-of-range":
        return False
    return script.runs_whole(lines)
