"""Finds the release that a check would use for a name, and reads what it says of it."""

import builtins
import keyword
from collections.abc import Sequence

from msgspec.structs import replace

from sayso.code.documentation import Documentation, Subject
from sayso.code.facts.apis import MissingName
from sayso.code.rules import RULES
from sayso.core.case import Case
from sayso.core.errors import InputError, UnavailableError
from sayso.core.report import CheckedPackage
from sayso.input.document import Input
from sayso.packages.pypi import names
from .. import stdlib
from ..conventional_imports import conventional_import
from ..inference.search_path import SearchPath
from ..project.parsed_unit import ParsedUnit
from ..reader import read_python
from ..resolver import ApiResolver
from ..symbols.entities import ClassRef, FunctionRef, ModuleRef, Unresolved
from .lookup import NameMatch, find
from .missing_names import missing_page
from .pages import page


class Documenter:
    """For one question. `project` gives the pins, and `releases` override them."""

    def __init__(
        self,
        resolver: ApiResolver,
        project: Case,
        releases: Sequence[CheckedPackage],
        python: str | None,
    ) -> None:
        self._resolver = resolver
        self._project = project
        self._pins = {names.canonical(each.name): each.version for each in releases}
        self._python = python

    def document(self, subject: Subject, with_members: bool) -> Documentation:
        path = _spelled_out(subject.path)
        if subject.version and stdlib.lifetime(path[0]):
            self._python = subject.version
        elif subject.version:
            distribution = names.candidates(".".join(path))[0][0]
            is_series = subject.version.count(".") < 2 and subject.version[-1].isdigit()
            self._pins[names.canonical(distribution)] = subject.version + ".*" * is_series
        parsed = self._parse(f"import {'.'.join(path)}")
        search_path = self._resolver.search_path_of(parsed)
        found = find(search_path, path)
        top = search_path.source.module(found.module)
        refusals = [finding for rule in RULES for finding in rule(parsed.result.facts)]
        if wrong := next((f for f in refusals if f.rule == "non-existent-version"), None):
            raise InputError(" ".join(filter(None, [f"{wrong.message}.", wrong.suggestion])))
        if top is Unresolved.ABSENT and not stdlib.lifetime(path[0]):
            if not refusals:
                reasons = (f"{each.what}: {each.reason}" for each in parsed.result.unchecked)
                raise UnavailableError(next(reasons, f"no release provides `{path[0]}`"))
            first = refusals[0]
            notes = tuple(filter(None, (first.message, *first.evidence, first.suggestion)))
            return Documentation(name=".".join(path), product=None, status="absent", notes=notes)
        product = search_path.product(top) if isinstance(top, ModuleRef) else None
        if found.is_missing or _is_tombstone(found):
            fact = self._missing(search_path, found)
            if fact or not _is_served(found):
                return missing_page(search_path, found, fact.product if fact else product, fact)
        return page(search_path, found, product, with_members)

    def _missing(self, search_path: SearchPath, found: NameMatch) -> MissingName | None:
        """The check's own verdict on a use of the name, so that the two never disagree."""
        lines = [f"import {found.module}", f"{found.name}()" if found.owner else ""]
        for end in range(2, len(found.path)):
            if isinstance(find(search_path, found.path[:end]).entity, ClassRef):
                cls, rest = ".".join(found.path[:end]), ".".join(found.path[end:])
                lines += [f"{cls}().{rest}()", f"def use(given: {cls}): given.{rest}()"]
        parsed = self._parse("\n".join(lines))
        self._resolver.resolve([parsed])
        if failed := next((each for each in parsed.result.unchecked if each.failed), None):
            raise UnavailableError(f"{failed.what}: {failed.reason}")
        return next((each for each in parsed.result.facts if isinstance(each, MissingName)), None)

    def _parse(self, code: str) -> ParsedUnit:
        pins = " ".join(f"'{name}=={version}'" for name, version in self._pins.items())
        install = f"```sh\npip install {pins}\n```\n" if pins else ""
        project = self._project
        case = Case(
            response=f"{install}```python\n{code}\n```",
            context={**project.context, **project.files},
            installed=[x for x in project.installed if names.canonical(x.name) not in self._pins],
        )
        [unit] = [each for each in read_python(Input(case), self._python).units if each.programs]
        return ParsedUnit(replace(unit, declares=False), "")


def _spelled_out(path: tuple[str, ...]) -> tuple[str, ...]:
    """`np.isin` is `numpy.isin`, and `str.split` is `builtins.str.split`."""
    if reserved := next(filter(keyword.iskeyword, path), None):
        raise InputError(f"`{reserved}` is a keyword of Python, so nothing has that name")
    match (conventional_import(path[0]) or "").split():
        case ["import", module, "as", _]:
            return (*module.split("."), *path[1:])
    return ("builtins", *path) if hasattr(builtins, path[0]) else path


def _is_tombstone(found: NameMatch) -> bool:
    return isinstance(found.entity, FunctionRef) and bool(found.entity.variants[0].tombstone)


def _is_served(found: NameMatch) -> bool:
    getattr_hook = found.owner.getattr_hook if found.owner else None
    return not found.is_missing or bool(getattr_hook and found.path[-1] in getattr_hook.served)
