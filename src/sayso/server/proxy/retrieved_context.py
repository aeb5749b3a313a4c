"""Finds retrieved context that a prompt introduces in words, such as under `Context:`.

The same words introduce instructions, a user's situation and a coding task's files. So the
material counts only where the prompt says to answer from it, or the answer plainly does.
"""

import re
from collections.abc import Iterator, Sequence

from sayso.core.case import Source

_NOUN = (
    r"(?:contexts?|documents?|sources|passages?|excerpts?|extracts|snippets|chunks"
    r"|search[ _-]results|knowledge[ _-]base)"
)
_NAME = rf"(?:(?:retrieved|relevant|reference|source)[ _-])?{_NOUN}(?:[ _-]information)?"
_TAG = re.compile(rf"<(/?)({_NAME})(?:\s[^<>]{{0,200}})?>", re.IGNORECASE)
_OPENING = re.compile(
    # A label or a heading, and then a line that announces what follows.
    rf"^[ \t#*=\[-]{{0,12}}(?:(?:start|begin) (?:of )?)?{_NAME}(?: block| \d+)?"
    r"(?:\**:\**|[ *=\]-]{0,12}$)"
    rf"|^[^\n]{{0,400}}?\b(?:(?:following|here (?:is|are)|given)(?: [\w-]+){{0,4}} {_NOUN}"
    rf"|{_NOUN}(?: [\w-]+){{0,5}} below)\b[^\n]{{0,400}}$",
    re.IGNORECASE | re.MULTILINE,
)
_SEPARATOR = re.compile(r'\s*^(-{3,}|={3,}|"""|```)[ \t]*$', re.MULTILINE)
_CLOSING = re.compile(
    r"^[ \t#*=\[-]{0,12}(?:(?:user |original )?(?:question|query|instructions?)(?:\**:|[ \t]*$)"
    rf"|end (?:of )?{_NAME})(?![^\n]*\n+(?:answer|a): *\w)",
    re.IGNORECASE | re.MULTILINE,
)
_LAST_QUESTION = re.compile(r"\n[^\n]{1,500}\?\s*\Z")
_ANSWER_FROM_CONTEXT = re.compile(
    rf"\b(?:answer|respond|summari[sz]e)\w*\b[^.\n]{{0,80}}\b(?:from|using|based|with only"
    rf"|according to)\b[^.\n]{{0,60}}\b{_NOUN}"
    rf"|\b(?:use|using|given|based|according to)\b[^.\n]{{0,60}}\b{_NOUN}\b[^.\n]{{0,80}}"
    rf"\b(?:answer|summari[sz]e)|\bonly\b(?: \w+){{0,4}} {_NOUN}",
    re.IGNORECASE,
)
_OPTIONAL = re.compile(
    rf"\b(?:can|may) (?:also )?use(?: \w+){{0,3}} {_NOUN}"
    rf"|\b{_NOUN}(?: \w+){{0,3}},? (?:may not be|if(?: it is| it's)?) (?:relevant|helpful)"
    # A clause that names the model's own knowledge, and does not forbid it.
    r"|(?:^|[.,;])(?:(?!\b(?:not|never|no|without|than|instead|ignore|avoid)\b|n't)[^.,;\n]){0,120}"
    r"\b(?:your|general) (?:\w+ )?knowledge\b(?! ?base| cut)",
    re.IGNORECASE | re.MULTILINE,
)
_INSTRUCTION = re.compile(
    r"\W*(?:you(?:'re| are| must| should| will)|your (?:task|role|job|goal)|always|never|do not"
    r"|don't|be|keep|respond|reply|answer|act as|if you|i|my|we(?:'re| are)|the user)\b",
    re.IGNORECASE,
)
_CODE_LINE = re.compile(
    r"[{};]\s*$|^\s*(?:```\w|(?:def|class|import|return|func|fn|const|let|#include)\b"
    r"|from \S+ import|[\w.\[\]]+ [+:]?= |[\w.]+\(.*\)$|@@ |diff --git)"
)
_WORD = re.compile(r"[^\W\d_]{4,}")
_MIN_WORDS = 4
_SHARE_OF_CODE = 0.3
_SHARE_OF_ANSWER = 0.6


def retrieved_sources(texts: Sequence[str], answer: str) -> list[Source]:
    if "```" in answer:
        return []
    found = [(text, list(_tagged(text)) or list(_introduced(text))) for text in texts]
    bodies = list(dict.fromkeys(body for _, own in found for body in own))
    if not bodies or any(map(_is_code, bodies)):
        return []
    around = "\n".join(_without(text, own) for text, own in found)
    material = [b for b in bodies if len(b.split()) >= _MIN_WORDS and not _is_instruction(b)]
    if not material or _OPTIONAL.search(around):
        return []
    is_meant = _ANSWER_FROM_CONTEXT.search(around) or _overlaps(answer, material)
    return [Source(text=body) for body in material] if is_meant else []


def _tagged(text: str) -> Iterator[str]:
    """Yield the tagged bodies. The later opening tag counts: "use the <context> below"."""
    openings: dict[str, int] = {}
    for tag in _TAG.finditer(text):
        if not tag[1]:
            openings[tag[2].lower()] = tag.end()
        elif start := openings.get(tag[2].lower()):
            yield text[start : tag.start()].strip()
            openings.clear()


def _introduced(text: str) -> Iterator[str]:
    if not (opening := _OPENING.search(text)):
        return
    # A sentence may announce the material, and a label further down begin it.
    is_sentence = len(opening[0].split()) > _MIN_WORDS
    label = is_sentence and _OPENING.search(text, opening.end(), opening.end() + 1000)
    rest = text[(label if label and len(label[0].split()) <= 2 else opening).end() :]
    if separator := _SEPARATOR.search(rest[:400]):
        before, after = rest[: separator.start()], rest[separator.end() :]
        if not before.strip() or _is_instruction(before):
            inside, closed, _ = after.rpartition(f"\n{separator[1]}")
            rest = inside if closed else after
    if closing := _CLOSING.search(rest):
        rest = rest[: closing.start()]
    rest = rest.strip()
    yield rest[:-600] + _LAST_QUESTION.sub("", rest[-600:]).rstrip()


def _without(text: str, bodies: list[str]) -> str:
    """Remove the bodies, except each one's last line, which may be an instruction."""
    for body in bodies[:50]:
        text = text.replace(body.rpartition("\n")[0] or body, "") if body else text
    return text


def _is_code(body: str) -> bool:
    lines = [line[:300] for line in body.splitlines() if line.strip()]
    return sum(bool(_CODE_LINE.search(line)) for line in lines) > _SHARE_OF_CODE * len(lines)


def _is_instruction(body: str) -> bool:
    """Whether most of the text instructs the model or describes the user."""
    sentences = [each for each in re.split(r"(?<=[.!?]) |\n", body[:5000]) if each.strip()]
    return 2 * sum(bool(_INSTRUCTION.match(each)) for each in sentences) > len(sentences)


def _overlaps(answer: str, material: list[str]) -> bool:
    stems = _stems(answer)
    return bool(stems) and len(stems & _stems(" ".join(material))) >= _SHARE_OF_ANSWER * len(stems)


def _stems(text: str) -> set[str]:
    return {word[:5] for word in _WORD.findall(text.lower())}
