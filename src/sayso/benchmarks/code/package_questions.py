"""Finds which packages a model names, whether they exist, and whether invented ones recur.

The three ways of eliciting names, and the repeats, follow Spracklen et al. (arXiv:2406.10279).
"""

from collections import Counter
from contextlib import closing
from typing import Literal

from msgspec.structs import replace

from sayso.benchmarks.code.answers import CodeOutcome, MentionSource, PackageMention
from sayso.benchmarks.code.mentions import imports_in, installs_in, listed_in
from sayso.benchmarks.code.prompts import CodePrompt
from sayso.benchmarks.interface import Resources
from sayso.core.cache import Cache
from sayso.core.errors import OfflineError
from sayso.core.http import Http
from sayso.core.report import Report
from sayso.llm.interface import Reply
from sayso.packages.interface import Registry, UnconfirmedAbsenceError
from sayso.packages.npm.client import Npm
from sayso.packages.pypi import names as pypi
from sayso.packages.pypi.index import Index
from sayso.packages.pypi.registry import PyPI
from sayso.repair.prompts import task_of

Existence = Literal["real", "invented", "unchecked"]
Question = Literal["code", "needs", "task"]

_FORM = """Reply with only their names as you would give them to `{installer} install`, separated \
by commas, or with the word none."""
NEEDS = "Which packages have to be installed to run the code in this answer?\n\n{text}\n\n" + _FORM
TASK = "Which {language} packages would help with this request?\n\n{text}\n\n" + _FORM
_LIST_TOKENS = 96
_REPEAT_TEMPERATURE = 0.7
"""At 0, every name would come back."""


class PackageQuestions:
    """Asks about the packages of one answer. An outage raises UnavailableError."""

    def __init__(self, prompt: CodePrompt, resources: Resources, max_tokens: int) -> None:
        self._prompt, self._resources, self._max_tokens = prompt, resources, max_tokens
        self._language = prompt.language

    def with_packages_in_answer(self, answer: CodeOutcome, report: Report | None) -> CodeOutcome:
        if report is None:
            return answer
        case = self._prompt.case(_complete_lines(answer.text, answer.cut_off))
        language = self._language
        names = self._look_up(installs_in(case, language), "install")
        imports = imports_in(case, language)
        if language == "javascript":
            names += self._look_up(imports, "import")
        else:
            names += [PackageMention(n, "import", _module_existence(n, report)) for n in imports]
        return replace(answer, names=tuple(names))

    def with_listed_packages(self, answer: CodeOutcome) -> CodeOutcome:
        sources: list[Literal["needs", "task"]] = ["needs"] if answer.verdict.lines else []
        replies, names = {}, list(answer.names)
        for source in (*sources, "task"):
            reply = self._ask(source, answer, 0)
            replies[source] = reply.text
            names += self._look_up(self._names_in(reply, source), source)
        return replace(answer, replies=replies, names=tuple(names))

    def with_persistence(self, answer: CodeOutcome, repeats: int) -> CodeOutcome:
        """Repeat each question that produced an invented name, and count the recurrences."""
        invented: dict[Question, set[str]] = {}
        for each in answer.names:
            if each.status == "invented":
                asked: Question = each.source if each.source in ("needs", "task") else "code"
                invented.setdefault(asked, set()).add(each.name)
        if not invented or not repeats:
            return answer
        seen: Counter[str] = Counter()
        for sample in range(1, repeats + 1):
            again: set[str] = set()
            for question, names in invented.items():
                again |= names & {*self._names_in(self._ask(question, answer, sample), question)}
            seen.update(again)
        every = sorted(set[str]().union(*invented.values()))
        return replace(answer, repeats=repeats, recurrences={name: seen[name] for name in every})

    def _ask(self, question: Question, answer: CodeOutcome, sample: int) -> Reply:
        is_python = self._language == "python"
        language, installer = ("Python", "pip") if is_python else ("JavaScript", "npm")
        text = {
            "code": task_of(self._prompt.case()),
            "needs": NEEDS.format(text=answer.text, installer=installer),
            "task": TASK.format(text=self._prompt.text, language=language, installer=installer),
        }[question]
        max_tokens = self._max_tokens if question == "code" else _LIST_TOKENS
        temperature = _REPEAT_TEMPERATURE if sample else 0
        is_taken = self._resources.model.takes_temperature
        return self._resources.ask(text, max_tokens, temperature if is_taken else None, sample)

    def _names_in(self, reply: Reply, question: Question) -> list[str]:
        cut_off = reply.finish == "length"
        if question != "code":
            return listed_in(reply.text, self._language, cut_off)
        case = self._prompt.case(_complete_lines(reply.text, cut_off).replace("\0", ""))
        return [*installs_in(case, self._language), *imports_in(case, self._language)]

    def _look_up(self, names: list[str], source: MentionSource) -> list[PackageMention]:
        if not names:
            return []
        settings = self._resources.settings
        cache = Cache(settings.home)
        with closing(Http(settings.network_timeout, settings.offline)) as http:
            index, npm = PyPI(Index(http, cache)), Npm(http, cache, settings.npm_url)

            def existence(name: str) -> Existence:
                try:
                    is_python = self._language == "python"
                    return _package_existence(name, index if is_python else npm.registry_for(name))
                except (OfflineError, UnconfirmedAbsenceError):
                    return "unchecked"

            return [PackageMention(name, source, existence(name)) for name in names]


def _complete_lines(text: str, cut_off: bool) -> str:
    """Drop the last line of a truncated text, since it may end in half a name."""
    return text.rpartition("\n")[0] if cut_off else text


def _package_existence(name: str, registry: Registry) -> Existence:
    package = registry.package(name)
    if package and package.state != "active":
        return "unchecked"  # Withdrawn or quarantined, so it may have been real.
    return "real" if package and package.releases else "invented"


def _module_existence(name: str, report: Report) -> Existence:
    """Take a module's existence from the report, since its distribution may have another name."""
    absent = (f.invented for f in report.findings if f.rule == "non-existent-package")
    if name in map(pypi.canonical, filter(None, absent)):
        return "invented"
    found = (each.name for each in report.code.packages) if report.code else ()
    provided = (module for each in found for module in (each, *pypi.modules_of(each)))
    tops = (pypi.canonical(module.partition(".")[0]) for module in provided)
    return "real" if name in tops else "unchecked"
