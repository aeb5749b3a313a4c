"""Reads what an author means from comments, names and the prompt."""

import re

_CODE = (
    r"(?:code|implementations?|logic|functions?|methods?|class(?:es)?|file|script|program|module"
    r"|routes?|endpoints?|handlers?|components?|imports|tests|cases|fields|properties|body"
    r"|config(?:uration)?|setup|app(?:lication)?|content|jsx)"
)
_SOME = r"(?:[\w-]+ ){0,3}"
_AS_BEFORE = (
    r"(?:(?:go(?:es)?|continues?) here|here|as (?:before|above|is)|unchanged|omitted|elided"
    r"|(?:remains?|stays?|is|are) (?:exactly )?(?:the same|unchanged|as (?:before|is))|follows?)"
)
_LEFT_OUT = (
    rf"(?:keep |add |insert )?(?:the |your )?rest of {_SOME}{_CODE}(?: {_AS_BEFORE})?"
    rf"|(?:keep |all |the |your )*(?:existing|previous|remaining|other|original) {_SOME}{_CODE}"
    rf" {_AS_BEFORE}"
    rf"|(?:the )?rest {_AS_BEFORE}"
    rf"|{_SOME}(?:omitted|truncated|left out|removed|skipped|elided) for brevity"
    rf"|{_CODE} (?:omitted|unchanged|remains the same)"
)
# These are headings unless dots mark them as a gap.
_LEFT_OUT_IF_DOTTED = (
    rf"(?:keep |all |the |your )*(?:existing|previous|remaining|other|more|similar|original"
    rf"|unchanged) {_SOME}{_CODE}(?: .{{0,40}})?|(?:the )?rest of .{{1,60}}"
    rf"|same as (?:before|above)|and so on(?: for .{{1,40}})?"
)
# Every such remark has one of these, so most comments never need the patterns compiled.
_HINTS = "..|…|rest |here|as |same|unchanged|omitted|elided|follow|brevity".split("|")
_TO_WRITE = (
    r"(?i)\b(?:todo|fixme)\b(?:\W*$|\W*(?:\w+\W+)?(?:implement|add|write|fill|finish|complete|replace))"
    r"|\b(?:code|logic|implementation) (?:(?:goes|would go|will go) )?here\b"
    r"|^\W*(?:implement|add|write|insert|fill in) .{0,60}\b(?:here|later)\b"
    r"|^\W*implement (?:this|me|the|your)\b(?!.*\b(?:subclass|overrid|if ))"
    r"|\bnot (?:yet implemented|implemented yet)\b|\bto be implemented\W*$"
    r"|^\W*(?:placeholder|stub)(?: (?:implementation|logic|for now))?(?:\W*$|:| -)"
    r"|^Method not implemented\.$"
    r"|\bin a real (?:implementation|app\w*|system|scenario)\b"
)


def marks_omitted_code(comment: str) -> bool:
    """Whether a comment replaces code, as "... rest of the code" does."""
    if len(comment) > 160 or not any(word in comment.lower() for word in _HINTS):
        return False
    words = " ".join(re.sub(r"[^\w\s'-]", " ", comment.lower()).split()).strip("- ")
    is_dotted = re.search(r"^\W*(?:\.\.\.|…)|(?:\.\.\.|…)\W*$", comment)
    is_gap = is_dotted and re.fullmatch(_LEFT_OUT_IF_DOTTED, words)
    return bool(is_gap or re.fullmatch(_LEFT_OUT, words))


def marks_unfinished(text: str) -> bool:
    """Whether a comment or a message says that the code is still to be written."""
    return bool(re.search(_TO_WRITE, text[:300]))


def is_example_placeholder(admission: str | None, name: str, prompt: str) -> bool:
    """Whether it is a "your code here" in a function that nobody asked for."""
    is_invitation = re.search(r"(?i)^(?!.*todo).*\bhere\b", admission or "")
    return bool(is_invitation) and not mentions(prompt, name)


def mentions(prompt: str, name: str) -> bool:
    return len(name) > 3 and bool(re.search(rf"\b{re.escape(name)}\b", prompt))


def is_empty_on_purpose(text: str) -> bool:
    words = r"subclass|overrid|intention|deliberate|purpose|nothing|no-?op|\bnot? |default|ignore"
    return bool(re.search(words, text.lower()))


def is_tls_option(condition: str) -> bool:
    """Whether a condition lets the caller choose if certificates are checked."""
    return bool(re.search(r"(?i)verif|ssl|tls|secure|cert|check|valid|trust|dev|debug", condition))


def asks_for_all(prompt: str) -> bool:
    return bool(re.search(r"(?i)\b(?:complete|full|entire|whole)\b", prompt))


def is_named_as_no_op(name: str) -> bool:
    """Whether a name says that the function is private, a hook or meant to do nothing."""
    words = r"(?i)^_|^assert|^on[A-Z_]|no_?op|nop$|nothing|null|dummy|empty|ignore|hook"
    return bool(re.search(words, name))


def gives_reason(comment: str) -> bool:
    """Whether a comment gives a reason. One for a linter, or a note for later, does not."""
    is_note = re.match(r"(?i)\W*(?:todo|fixme|noqa|nosec|pragma|pylint|ruff|eslint|type:)", comment)
    return bool(comment.strip("/* \n")) and not is_note
