"""Recognises Python, JavaScript and HTML where no tag or file name says which it is."""

import re

OPENS_PYTHON = re.compile(
    r"import [\w.]++(?: as \w++)?(?:, ?[\w.]++(?: as \w++)?)*+ *(?:#.*)?$"
    r"|from [\w.]++ import [\w(*]|(?:async )?def \w++[(\[]|class \w++(?:\(.*\))?:"
)
_DECLARES_JAVASCRIPT = re.compile(
    r"(?m)^(?:(?:async )?function\*? \w++\([^$\n]*\{$"
    r"|const (?:[\w$]++ |[\[{][^\n=;]{0,200})= .*[;{(\[]$)"
)
_OPENS_AS_PAGE = re.compile(r"(?i)\s*+<(?:!doctype html|html|head|body|script)\b")
_DECLARES = re.compile(r"(?m)^(?:const|let|var) \w++ ?[:=]")
_ONLY_JAVASCRIPT = re.compile(
    r"""(?m)^[ \t]*+(?:import\s[^\n;]{0,300}?\bfrom\ ['"]|\}\ from\ ['"]|module\.exports\b
    |export\ (?:default|const|function|async\ function)\ |console\.log\(
    |(?:const|let|var)\ [^\n=]{1,200}=\ ?(?:require\(['"]|await\ |new\ [A-Z]\w*+\(.*\);?$))""",
    re.VERBOSE,
)
_OPENS_AS_CODE = re.compile(
    r"""\s*+(?:(?:import|export|const|let|var|function|async|class)\b|console\.|/[/*]|['"]use )"""
)
_OTHER_LANGUAGE = re.compile(
    r"(?m)^<[!a-z]|^[^\S\n]*+(?:def \w+\(|using \w|fn \w|func \w|static void |\$ |\$\w++ = "
    r"|(?:public|private) (?:static|void) |at .*:\d+:\d+\)?$)"
)


def looks_like_javascript(text: str) -> bool:
    """For code that names no language."""
    return bool(_ONLY_JAVASCRIPT.search(text)) and not _OTHER_LANGUAGE.search(text)


def opens_as_page(text: str) -> bool:
    return bool(_OPENS_AS_PAGE.match(text))


def language_of_unfenced(text: str) -> str | None:
    """The tag for statements that are not Python: `js`, `code` for another language, or None."""
    is_declared = _DECLARES_JAVASCRIPT.search(text) and not _OTHER_LANGUAGE.search(text)
    if is_declared or looks_like_javascript(text):
        return "js"
    return "code" if _DECLARES.search(text) else None


def is_bare_javascript(text: str) -> bool:
    """Whether an answer opens as JavaScript, and has no fence."""
    return bool(_OPENS_AS_CODE.match(text)) and looks_like_javascript(text) and "\n```" not in text
