"""Decides which dependencies a public registry may be asked about."""

import re

from msgspec.structs import replace

from sayso.code.dependencies.model import Dependency, DependencyList
from sayso.code.dependencies.placeholders import is_placeholder
from sayso.code.facts.packages import LocatedPackageFact, UnresolvedImport
from sayso.code.result import CodeResult
from sayso.code.unknowns import PRIVATE_PACKAGE, SKIPPED_FILE

_NOT_THE_PROJECTS = re.compile(r"(?:^|/)(?:vendor|testdata|(?:test[-_])?fixtures|__fixtures__)/")
_PLACEHOLDER = re.compile(
    r"(?i)(?:(?:your|my|some|other)[-_]?)?(?:crate|gem)(?:[-_]?name)?\d?|my[-_].*|my(?:app|lib)"
)
_PLACEHOLDER_VERSION = re.compile(r"(?i)^\D*$|\.[xyzn]\b|version|\.\.\.")


def public_dependencies(
    claimed: list[Dependency], reading: DependencyList, result: CodeResult
) -> list[Dependency]:
    """Return those that may be looked up, and add the facts and entries of the rest to `result`."""
    # A name that is private in one place is private wherever else it stands.
    declared = (each for each in reading.dependencies if each.role != "import")
    private = {each.name: each.why_private for each in declared if each.why_private}
    public = []
    for each in claimed:
        name, origin = each.name, each.origin
        is_vague = is_placeholder(name) or _PLACEHOLDER.fullmatch(name)
        if name in reading.own or (origin.is_answer and is_vague):
            continue
        closed = (why for at, why in reading.private_scopes.items() if origin.scope.startswith(at))
        if folder := _NOT_THE_PROJECTS.search(origin.scope):
            what = f"packages named under {origin.scope[: folder.end()]}"
            entry = SKIPPED_FILE.entry(what, each.location, reason="it holds copies or test data")
            result.unchecked.append(entry)
        elif reason := each.why_private or private.get(name) or next(closed, None):
            entry = PRIVATE_PACKAGE.entry(f"package {name}", each.location, reason=reason)
            result.unchecked.append(entry)
        elif each.must_be_declared:
            fact = UnresolvedImport((*each.candidates, name)[0])
            result.facts.append(LocatedPackageFact(fact, each.location))
        elif origin.is_answer and _PLACEHOLDER_VERSION.search(each.requirement):
            public.append(replace(each, requirement=""))
        else:
            public.append(each)
    return public
