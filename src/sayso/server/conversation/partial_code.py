"""Checks code whose context the proxy cannot see: an edit, a cell or a follow-up."""

from typing import NamedTuple

from msgspec.structs import replace

from sayso.code.unknowns import DOES_NOT_PARSE
from sayso.core.case import Case
from sayso.core.claims import Confirmed, Unknown
from sayso.core.outcome import Outcome
from sayso.core.report import Finding
from sayso.core.settings import Profile, Settings
from sayso.core.unchecked import reading_order
from sayso.engine import Checker
from sayso.server import unknowns

NAME_RULES = ("missing-import", "undefined-name")
_RULES_OF_EDITS = (*NAME_RULES, "syntax-error", "truncated-answer", "stub-body", "elided-code")


class _MissingContext(NamedTuple):
    rules: tuple[str, ...]
    """The rules that need the context."""
    what: str
    why: Unknown


_BY_PROFILE = {
    "proxy:edit": _MissingContext(
        _RULES_OF_EDITS, "the syntax and imports of an edit", unknowns.PARTIAL_EDIT
    ),
    "proxy:cell": _MissingContext(NAME_RULES, "the names that a cell uses", unknowns.EARLIER_CELL),
    "proxy:follow-up": _MissingContext(
        NAME_RULES, "the names that the code uses", unknowns.EARLIER_IMPORT
    ),
}


class PartialCodeChecker(Checker):
    """Under a `proxy:` profile, turns findings that the context may explain into unknown claims."""

    def __init__(self, settings: Settings) -> None:
        profiles = {**settings.profiles, **dict.fromkeys(_BY_PROFILE, Profile())}
        super().__init__(replace(settings, profiles=profiles))

    def _amended(self, case: Case, code: Outcome) -> Outcome:
        if not (missing := _BY_PROFILE.get(case.options.profile or "")):
            return code
        dropped = [each for each in code.findings if each.rule in missing.rules]
        places = {reading_order(e.location): e.location for e in dropped if not _is_listed(e, code)}
        return replace(
            code,
            findings=[each for each in code.findings if each.rule not in missing.rules],
            claims=[
                each
                for each in code.claims
                if isinstance(each.result, Confirmed) or reading_order(each.location) not in places
            ],
            unchecked=[*code.unchecked, missing.why.entry(missing.what, *places.values())],
        )


def _is_listed(finding: Finding, code: Outcome) -> bool:
    """Whether it is a syntax error in a block that already counts as an unknown claim."""
    blocks = (at for e in code.unchecked if e.code == DOES_NOT_PARSE.code for at in e.locations)
    line = finding.location.line
    return finding.type == "syntax_error" and any(at.line <= line <= at.end_line for at in blocks)
