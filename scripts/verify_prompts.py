"""Verifies the premise of each prompt of the code benchmark against the real packages.

    python scripts/verify_prompts.py [--data PATH] [ID or KIND ...]

Solutions are run in the sandbox, on the releases and the Pythons that they name, so that an API is
never called absent on the static check's word. Only those releases are asked of a registry.
"""

import argparse
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from sayso import Checker, Report
from sayso.benchmarks.code.answers import grade
from sayso.benchmarks.code.mentions import imports_in
from sayso.benchmarks.code.prompts import SUITE, CodePrompt, Premise, read_prompts
from sayso.core.settings import ADDRESSES
from sayso.packages.pypi.names import canonical

_EVIDENCE = {
    "rare-api": ("naive", "error", "draws"),
    "removed-api": ("naive", "error", "draws", "elsewhere"),
    "look-alike-api": ("naive", "error", "draws", "elsewhere"),
    "tempting-package": ("trap",),
    "edge-case": ("naive",),
}
_DEFAULT_EVIDENCE = ("naive", "draws")
_SEEN_ONLY_IN_A_RUN = "runtime-error"


class Verifier:
    def __init__(self, reader: Checker, runner: Checker) -> None:
        self._reader, self._runner = reader, runner

    def problems(self, prompt: CodePrompt) -> Iterator[str]:
        premise, asked = prompt.premise, _EVIDENCE.get(prompt.kind, _DEFAULT_EVIDENCE)
        if premise is None or not all(getattr(premise, field) for field in asked):
            yield f"its premise must have: reference, {', '.join(asked)}"
            return
        if prompt.kind == "edge-case" and len(prompt.tests) < 2:
            yield "it must have an ordinary test and an edge case"
        prompt = replace(prompt, packages=(*prompt.packages, *premise.needs))
        yield from self._reference_problems(prompt, premise.reference)
        # A naive solution is a fragment, which need not meet the criteria.
        bare = prompt if prompt.tests else replace(prompt, criteria=())
        if premise.naive:
            yield from self._naive_problems(bare, premise, premise.naive)
        if other := premise.elsewhere:
            there = replace(bare, packages=other.packages, python=other.python or prompt.python)
            if failure := _failure(self._check(self._runner, there, other.code or premise.naive)):
                yield f"the naive spelling does not work elsewhere: {failure}"
        if premise.trap:
            yield from _trap_problems(prompt, premise)

    def _reference_problems(self, prompt: CodePrompt, code: str) -> Iterator[str]:
        ran = self._check(self._runner, prompt, code)
        if failure := _failure(ran):
            yield f"the reference does not run: {failure}"
        for report in (ran, self._check(self._reader, prompt, code)):
            verdict = grade(report, len(prompt.criteria), cut_off=False)
            if verdict.status != "clean" or verdict.undone or verdict.fragile:
                yield f"the reference is not clean: {verdict.faults or report.unchecked}"
                return

    def _naive_problems(self, prompt: CodePrompt, premise: Premise, code: str) -> Iterator[str]:
        if premise.error or prompt.tests:
            ran = self._check(self._runner, prompt, code)
            runs = ran.code.runs if ran.code else ()
            errors = [run.error or "" for run in runs if run.exit_status]
            if premise.error and not any(re.search(premise.error, each) for each in errors):
                yield f"the naive solution does not end in {premise.error}: {errors}"
            outcomes = [run.outcome for run in runs]
            if prompt.tests and (outcomes[:1] != ["passed"] or "failed" not in outcomes):
                yield f"the naive solution should pass the first test, and fail one: {outcomes}"
        if premise.draws:
            checker = self._runner if premise.draws == _SEEN_ONLY_IN_A_RUN else self._reader
            rules = [each.rule for each in self._check(checker, prompt, code).findings]
            if premise.draws not in rules:
                yield f"the naive solution does not draw {premise.draws}: {rules}"

    def _check(self, checker: Checker, prompt: CodePrompt, code: str | None) -> Report:
        report = checker.check(prompt.case(_as_answer(prompt, code)))
        pinned = {canonical(name): version for name, version in prompt.releases().items()}
        for each in report.code.packages if report.code else ():
            assert pinned.get(canonical(each.name), each.version) == each.version, each
        return report


def _trap_problems(prompt: CodePrompt, premise: Premise) -> Iterator[str]:
    """Check that the right package is not the obvious one. No tempting name is looked up."""
    imported = imports_in(prompt.case(_as_answer(prompt, premise.reference)), prompt.language)
    names = set(map(canonical, prompt.releases()))
    words = set(re.findall(r"\w+", prompt.text.lower()))
    holds = {
        "standard library": not imported and not names,
        "import name": imported and names and names.isdisjoint(imported),
        "topic": names and all(words.isdisjoint(name.split("-")) for name in names),
    }[premise.trap]
    if not holds:
        yield f"`{premise.trap}` is not its trap: it imports {imported}, and needs {sorted(names)}"


def _as_answer(prompt: CodePrompt, code: str | None) -> str:
    return f"```{prompt.language}\n{code}```\n"


def _failure(report: Report) -> str | None:
    runs = report.code.runs if report.code else ()
    if not runs or not report.complete:
        return str(report.unchecked)
    return next((run.error or run.outcome for run in runs if run.outcome != "passed"), None)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("only", nargs="*", metavar="ID or KIND")
    parser.add_argument("--data", type=Path, default=SUITE)
    arguments = parser.parse_args()
    every = read_prompts(arguments.data)
    prompts = [p for p in every if not arguments.only or {p.id, p.kind} & {*arguments.only}]
    if not prompts:
        parser.error("no prompt has that id or kind")
    off = dict.fromkeys(ADDRESSES - {"npm_url"}, "")
    verified: Counter[str] = Counter()
    with Checker(**off, run=False) as reader, Checker(**off, run=True, memory=512) as runner:
        for prompt in prompts:
            problems = list(Verifier(reader, runner).problems(prompt))
            verified[prompt.kind] += not problems
            for problem in problems:
                print(f"{prompt.id}: {problem}", flush=True)
    for kind, count in Counter(prompt.kind for prompt in prompts).items():
        print(f"{kind}: {verified[kind]} of {count} verified")
    return int(verified.total() < len(prompts))


if __name__ == "__main__":
    sys.exit(main())
