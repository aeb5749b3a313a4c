"""Words in an install command that name no package and no version."""

import re

_PLACEHOLDER = re.compile(
    r"(?i)(?:(?:your|my|some|the|any|other|another|missing|desired)[-_]?)?"
    r"(?:package|pkg|library|lib|module|dependency|project|tool)s?(?:[-_]?(?:name|here))*[-_]?\w?"
    r"|(?:your|name[-_]of)[-_].*|name|x|y|xxx+|xyz|foo|bar|baz|etc|something|whatever"
)
_VERSION_PLACEHOLDER = re.compile(
    r"(?i)[=<>~@]=?(?:[<${].*|.*version.*|(?:[\d.]*\.)?[xyz](?:\..*)?)"
)
# Where a command runs on into a sentence. None of these is a package that anyone means.
_ENGLISH = frozenset(
    """a after again also an and are as at because before but by can command commands could did
    do does doesn't error errors failed fails first for from gives has have if in inside installs
    instead into is it just may might not now of on once only or should since so that the them then
    these this to unless using via was when which while will with without works would you your
    """.split()
)


def is_placeholder(name: str) -> bool:
    return bool(_PLACEHOLDER.fullmatch(name))


def without_vague_version(text: str) -> str:
    """`name` for `name==X.Y` and `name@<version>`."""
    vague = _VERSION_PLACEHOLDER.search(text)
    return text[: vague.start()].rstrip("=") if vague else text


def ends_command(word: str) -> bool:
    """Whether the command has run on into a sentence, or a remark, at this word."""
    return word.lower() in _ENGLISH or not word[:1].isascii() or word in ("-", "//")
