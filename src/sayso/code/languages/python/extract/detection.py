"""Distinguishes Python from output, data, other languages and prose, in untagged text."""

import ast
import builtins
import re
from collections.abc import Sequence

from sayso.input.blocks import Block
from sayso.input.document import Document
from sayso.input.guess import OPENS_PYTHON
from sayso.input.lines import Line, lines_of, text_of
from sayso.input.markdown.fences import has_fence
from sayso.input.markdown.pasted_labels import label_at
from sayso.input.markdown.unfenced import SENTENCE
from ..parse import syntax
from ..parse.literals import masked
from ..parse.programs import syntax_error

_ONLY_PYTHON = re.compile(rf"(?m)^[ \t]*+(?:{OPENS_PYTHON.pattern})")
_STATEMENT = re.compile(
    r"(?m)^[ \t]*+(?:(?:import|from|def|class|for|if|elif|else|while|with|try|except|return|print"
    r"|async|await|raise|assert|lambda)\b|@\w|[\w.]++[(\[]|[\w., ]++[-+*/:]?=)"
)
_FOREIGN = re.compile(
    r"(?m)^[ \t]*+(?:(?:const|let|var|val|func|fn|fun|function|public|private|package|using) \w"
    r"|//|end$|console\.log|System\.out|import .* from \"|\w++ <- )|\) *+(?:=>|\{$)"
)
_DECLARES_A_TYPE = re.compile(r"(?m)^(?:\w++ )?(?:struct|object|class) \w[^\n]*\{$")
_BEYOND_IMPORT = re.compile(rf"(?m)^[ \t]*+(?!import [\w.]++ *$)(?:{OPENS_PYTHON.pattern}|>>> )")
_TRACEBACK = re.compile(
    r"(?m)^\s*+(?:Traceback \(most|File \"[^\"\n]*+\", line \d|\w++Error +Traceback)"
    r"|\A[\w.]*(?:Error|Exception|Warning): "
)
_OUTPUT_LEAD = re.compile(
    r"(?i)\b(?:outputs?|prints?|results?|returns|gives|yields|produces|you(?:'ll| will| should)?"
    r" (?:see|get))(?: (?:is|will be|would be|something like|looks? like|this|the following))*\W*$"
)


def is_output(block: Block) -> bool:
    """Whether a block shows what a program printed, whatever its tag says."""
    text = block.text
    if ">>>" in text:
        return False
    if _TRACEBACK.search(text[:400]) and syntax_error(block.lines):
        return not OPENS_PYTHON.match(block.lines[0].text)
    if not _OUTPUT_LEAD.search(block.lead[-80:]) or _ONLY_PYTHON.search(text):
        return False
    return syntax_error(block.lines) is not None and not re.search(r"\w\.\w+\(|print\(", text)


def is_foreign(lines: Sequence[Line]) -> bool:
    rows = [row.rstrip() for row in masked(text_of(lines)).split("\n") if row.strip()]
    ended = sum(row.endswith(";") for row in rows)
    return bool(_FOREIGN.search("\n".join(rows))) or ended > len(rows) / 3


def has_statements(lines: Sequence[Line]) -> bool:
    return bool(_STATEMENT.search(masked(text_of(lines))))


def has_python_keywords(lines: Sequence[Line]) -> bool:
    return bool(_ONLY_PYTHON.search(masked(text_of(lines))))


def starts_as_python(lines: Sequence[Line]) -> bool:
    code = (line.text for line in lines if line.text.strip()[:1] not in "#")
    return bool(OPENS_PYTHON.match(next(code, "")))


def does_something(lines: Sequence[Line]) -> bool:
    """Whether lines that parse are a program. JSON, YAML, settings and reprs parse too."""
    for statement in syntax.parse(text_of(lines) + "\n").body:
        match statement:
            case ast.Expr(ast.Call(func=ast.Name(name))) if not hasattr(builtins, name):
                continue
            case ast.Expr(ast.Dict() | ast.List() | ast.Tuple()) | ast.AnnAssign(value=None):
                continue
            case ast.Pass():
                continue
            case ast.Assign(value=ast.Subscript(value=ast.Call(func=ast.Name("globals")))):
                continue
            case ast.Expr() | ast.Assign() | ast.AnnAssign():
                # "Paris (France)" is a call to Python, but nobody writes calls so.
                calls = (node for node in ast.walk(statement) if isinstance(node, ast.Call))
                if any(_is_tight(call, lines) for call in calls):
                    return True
            case _:
                return True
    return False


def _is_tight(call: ast.Call, lines: Sequence[Line]) -> bool:
    text = lines[(call.func.end_lineno or 1) - 1].text.encode()
    return text[call.func.end_col_offset :].startswith(b"(")


def is_bare_python(document: Document) -> bool:
    """Whether a whole response is a source file, even a broken one."""
    text, lines = document.text, document.lines
    if not _STATEMENT.search(text) or label_at(lines, 0, is_expected=True)[0]:
        return False
    if not syntax_error(lines):
        return does_something(lines) and (has_python_keywords(lines) or not is_foreign(lines))
    mask = masked(text_of(lines)).split("\n")
    is_session = any(row.startswith(("!", "%", ">>>", "pip ")) for row in mask)
    mixed = is_session or document.markdown.has_sentences
    return starts_as_python(lines) and not (mixed or has_fence(text) or is_foreign(lines))


def has_foreign_imports(text: str) -> bool:
    """Whether its `import a.b` lines are rather those of Kotlin, Scala or Swift."""
    is_foreign = _FOREIGN.search(text) or _DECLARES_A_TYPE.search(text)
    return bool(is_foreign) and "import " in text and not _BEYOND_IMPORT.search(text)


def is_bare_foreign(text: str) -> bool:
    lines = lines_of(text)
    is_prose = any(SENTENCE.match(line.text) for line in lines)
    return not is_prose and "(" in text and is_foreign(lines) and not has_python_keywords(lines)
