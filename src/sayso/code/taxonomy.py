"""Gives an exception or a finding its CodeHalu class (Tian et al., arXiv:2405.00253)."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from sayso.core.code_results import Category, Subtype
from sayso.core.report import Finding

CATEGORIES: dict[Subtype, Category] = {
    "data_compliance": "mapping",
    "structure_access": "mapping",
    "identity": "naming",
    "external_source": "naming",
    "physical_constraint": "resource",
    "computational_boundary": "resource",
    "logic_deviation": "logic",
    "logic_breakdown": "logic",
}
_BY_EXCEPTION: dict[str, Subtype] = {
    "TypeError": "data_compliance",
    "ValueError": "data_compliance",
    "ZeroDivisionError": "data_compliance",
    "RangeError": "data_compliance",
    "IndexError": "structure_access",
    "KeyError": "structure_access",
    "NameError": "identity",
    "AttributeError": "identity",
    "ReferenceError": "identity",
    "ImportError": "external_source",
    "MemoryError": "physical_constraint",
    "RecursionError": "physical_constraint",
    "OverflowError": "computational_boundary",
    "StopIteration": "computational_boundary",
    "AssertionError": "logic_deviation",
}
# JavaScript has few kinds of error, so there the message decides.
_BY_MESSAGE: dict[str, Subtype] = {
    r"is not a (?:function|constructor)$": "identity",
    r"^Cannot (?:read|set|destructure) propert": "structure_access",
    r"^Cannot find (?:module|package)|export named|^Named export": "external_source",
    r"^Maximum call stack|^Invalid string length|allocation failed": "physical_constraint",
    r"^(?:generator|coroutine) raised StopIteration": "computational_boundary",
}
_BY_TYPE: dict[str, Subtype] = {
    "non_existent_package": "external_source",
    "non_existent_api": "identity",
    "similar_but_wrong_api": "identity",
    "version_incompatibility": "identity",
    "undefined_name": "identity",
    "incorrect_parameters": "data_compliance",
    "type_error": "data_compliance",
    "wrong_output": "logic_deviation",
}
_BY_RULE: dict[str, Subtype | None] = {
    "absurd-allocation": "physical_constraint",
    "endless-loop": "computational_boundary",
    "endless-recursion": "physical_constraint",
    "out-of-range": "structure_access",
    "repeating-generation": "logic_breakdown",
    "truncated-answer": "logic_breakdown",
    "module-called": "data_compliance",
    "non-existent-extra": "external_source",
    "non-existent-version": "external_source",
    "python-2-module": "external_source",
    "wrong-import-name": "external_source",
    "yanked-release": None,
}
_IMPORT = re.compile(r"[\s>]*(?:import|from)\s")


def subtype_of_error(kinds: Sequence[str], message: str) -> Subtype | None:
    """`kinds` holds the error's class and then its bases."""
    by_message = (each for words, each in _BY_MESSAGE.items() if re.search(words, message))
    by_kind = (_BY_EXCEPTION[kind] for kind in kinds if kind in _BY_EXCEPTION)
    return next(by_message, None) or next(by_kind, None)


def classify(finding: Finding) -> Finding:
    """A static finding takes the class of the exception that it foretells."""
    subtype = finding.subtype or _BY_RULE.get(finding.rule, _BY_TYPE.get(finding.type))
    if subtype == "identity" and not finding.subtype:
        if _IMPORT.match(finding.location.snippet):
            subtype = "external_source"
        elif "takes no keyword" in finding.message:
            subtype = "data_compliance"
    return replace(finding, category=CATEGORIES[subtype], subtype=subtype) if subtype else finding
