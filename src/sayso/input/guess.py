"""Recognises JavaScript where no tag or file name says so."""

import re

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
    r"(?m)^[^\S\n]*+(?:<[!a-z]|def \w+\(|using \w|fn \w|func \w|(?:public|private) (?:static|void) "
    r"|\$ |at .*:\d+:\d+\)?$)"
)


def looks_like_javascript(text: str) -> bool:
    """For code that names no language."""
    return bool(_ONLY_JAVASCRIPT.search(text)) and not _OTHER_LANGUAGE.search(text)


def is_bare_javascript(text: str) -> bool:
    """Whether a whole answer is source, with no prose around it."""
    return bool(_OPENS_AS_CODE.match(text)) and looks_like_javascript(text) and "\n```" not in text
