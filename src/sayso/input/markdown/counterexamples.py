"""Finds the code that an answer shows as the wrong or old way before it gives another."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from sayso.input.blocks import Block
from sayso.input.lines import Line

_BAD = (
    r"wrong|incorrect|bad|broken|buggy|deprecated|old|outdated|legacy|removed|problematic"
    r"|vulnerable|unsafe|insecure|dangerous"
)
_FAILS = (
    r"fails?|failing|raises?|throws?|errors? out|crash(?:es)?|breaks|no longer \w+|is the problem"
    r"|(?:won't|will not|doesn't|does not) (?:work|exist)|caus\w+ (?:the|an?|this|your) \w*error"
)
_THING = r"(?:way|code|version|approach|style|syntax|api|usage|example|line|call|method|import)s?"
_LABEL = re.compile(
    rf"(?:the |your )?(?:{_BAD}|before|original|previous(?:ly)?|current|don't|do not|never|avoid"
    r"|error)"
    rf"(?: {_THING}| do this| use(?: this)?| this| to [\w ]+ injection)?"
    r"(?: ?\(.*| in \S+ ?[\d.]*|\s*[:,–—-].*)?"
)
_LEADS_IN = re.compile(
    r"(?:(?:instead of|rather than)(?: (?:doing|writing|using|calling))?(?: this)?"
    rf"|(?:replace|change|remove|swap)(?: (?:this|these|the|your|following|{_THING}))*"
    r"|(?:change|changing|replace|migrate|go|switch)\b.{0,60} from"
    r"|you(?:'re| are)? (?:currently |probably )?(?:have|had|wrote|using|calling|doing)"
    r"(?: (?:something|code) like)?(?: this)?"
    r"|(?:error|problem|issue|bug) (?:is|comes|occurs|happens|lies)(?: caused)? "
    rf"(?:here|(?:in|on|from|with|by|at) (?:this|these|the following)(?: {_THING})?)"
    r"|used to (?:write|do|work|be)(?: this)?)$"
)
_SAYS_IT_FAILS = re.compile(
    rf"\b(?:this|these|the following|your)(?: \w+)?(?: {_THING})?(?: will| would| now)? "
    rf"(?:{_FAILS}|(?:is|are|was) (?:now )?(?:{_BAD}))\b"
)
_COMMENT_VERDICT = re.compile(rf"(?:{_FAILS}|\w+error)\b(?!.* (?:if|when|unless|on) )")
# These also label the stages of a computation, so a comment needs its counterpart.
_STAGE = re.compile(r"(?:the )?(?:before|original|previous|current|error|removed|old)\b")
_COUNTERPART = re.compile(
    r"✅|✔|(?:correct|right|good|fix|after|new|now|updated|modern|use|do this|try|instead)"
)
_GOOD = re.compile(
    r"✅|✔|✓|\b(?:correct(?:ed)?|right|good|fix(?:ed)?|new|after|now use|works|modern|updated"
    r"|safer?|secure|recommended|better|do this|use|with|to|try|should be|instead$)\b"
)
_THEIRS = re.compile(rf"(?:your(?: \w+)? {_THING}|what you (?:have|wrote))(?: is| was| now)?")
_CORRECTED = re.compile(r"(?:the |here(?:'s| is) the )?(?:✅|fix|correct|updated|after|should be)")
_REMEDY = re.compile(r"✅|✔|\b(?:so|fix|fixed|corrected|use|try|instead$|here's|here is)\b")


def quoted_lines(blocks: Sequence[Block], prompt: str | None) -> set[int]:
    """The numbers of such lines. `blocks` are the Python ones, in order."""
    asked = set()
    if prompt and re.search(r"(?i)error|traceback|fail|n't work|not work|warning", prompt):
        asked = {line.strip(" \t`") for line in prompt.splitlines()}
    quoted: set[int] = set()
    pending: list[Line] = []
    for block, following in zip_longest(blocks, blocks[1:]):
        wrong = {line.number for line in _wrong_lines(block)}
        if (
            following
            and _THEIRS.fullmatch(_plain(block.lead))
            and _CORRECTED.match(_plain(following.lead))
        ):
            wrong = {line.number for line in block.lines}
        code = [line for line in block.lines if line.text.strip()[:1] not in "#"]
        # The asker's own line, shown back alone.
        if len(code) <= 3 and all(line.text.strip() in asked for line in code):
            wrong |= {line.number for line in code if "import " not in line.text}
        for line in code:
            if line.number in wrong:
                pending.append(line)
            else:
                quoted.update(shown.number for shown in pending)
                pending = []
    return quoted


def _wrong_lines(block: Block) -> Iterator[Line]:
    in_wrong = _introduces_wrong(block.lead)
    by_comment = seen_code = False
    parts = [(line, *line.text.partition("#")[::2]) for line in block.lines]
    answered = any(_COUNTERPART.match(_plain(comment)) for _, _, comment in parts)
    for line, code, comment in parts:
        if _STAGE.match(_plain(comment)) and not answered and not re.search(_THING, comment):
            comment = ""
        if code.strip():
            seen_code = True
            if in_wrong or _condemns(comment):
                yield line
        elif _condemns(comment) or _introduces_wrong(comment):
            in_wrong, by_comment, seen_code = True, True, False
        elif seen_code and (_GOOD.search(_plain(comment)) if comment else by_comment):
            # A comment's verdict lasts to the next blank line; the prose's, to a word of approval.
            in_wrong = in_wrong and not by_comment and not _GOOD.match(_plain(comment))


def _plain(text: str) -> str:
    return text[-300:].lower().replace("’", "'").replace("*", "").strip(" \t#:.!-_>")


def _condemns(comment: str) -> bool:
    text = _plain(comment).lstrip("<- ")
    return bool(
        text.startswith(("❌", "✗")) or _LABEL.fullmatch(text) or _COMMENT_VERDICT.match(text)
    )


def _introduces_wrong(lead: str) -> bool:
    sentence = re.split(r"[.!?] ", _plain(lead))[-1]
    if sentence.startswith(("❌", "✗")) or _LEADS_IN.search(sentence):
        return True
    said = _LABEL.fullmatch(sentence) or _SAYS_IT_FAILS.search(sentence)
    return bool(said) and not _REMEDY.search(sentence.replace("don't use", ""))
