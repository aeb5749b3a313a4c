"""A case's `tests`: what each one feeds to the code, and whether the code's answer matches."""

import ast
import json
import math
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from msgspec import Struct

from sayso.code.execution.events import ReturnValue
from sayso.code.execution.task import RunScript
from sayso.core.case import Example

_READS_STDIN = re.compile(r"\bstdin\b|(?<![\w.])input\(|\bfileinput\b|\b(?:open|readFileSync)\(0\b")
_PROMPT = re.compile(r"""\b(?:input|question)\(\s*(["'])(.+?)\1""")
_DECIMAL = re.compile(r"-?\d+\.\d+(?:e[-+]?\d+)?", re.IGNORECASE)
_COLLECTION = re.compile(r"list|sequence|iterable|tuple|set|array|\[\]", re.IGNORECASE)
_TEXT = re.compile(r"s|(?:\w+_)?(?:str|string|text|word|line|name|sentence|expression)\b.*")
_TOLERANCE = 1e-6
_NOT_A_VALUE = object()


class EntryFunction(Struct, frozen=True, kw_only=True):
    name: str
    callee: str
    """How to reach it, such as `Solution().add`."""
    script: RunScript
    line: int
    parameters: tuple[str, ...]
    required: int
    variadic: bool = False
    first_type: str = ""
    """The annotation of its first parameter."""
    is_helper: bool = False
    """Another function calls it."""

    @property
    def wants_list(self) -> bool:
        return bool(_COLLECTION.search(self.first_type))

    @property
    def wants_text(self) -> bool:
        return not self.parameters or bool(_TEXT.fullmatch(self.first_type or self.parameters[0]))

    def takes(self, count: int) -> bool:
        return self.required <= count and (self.variadic or count <= len(self.parameters))


class FunctionCall(Struct, frozen=True):
    function: EntryFunction
    arguments: Sequence[Any] = ()
    keywords: dict[str, Any] = {}
    written: str | None = None
    """The example gave the whole call as source."""


class StdinRun(Struct, frozen=True):
    script: RunScript
    stdin: str


def label(example: Example, number: int) -> str:
    return f"test {number}" + (f" ({example.description})" if example.description else "")


def bind(
    example: Example,
    others: Sequence[Example],
    programs: Sequence[RunScript],
    functions: Sequence[EntryFunction],
    prompt: str,
) -> FunctionCall | StdinRun | str:
    """Return how to run the example, or why that cannot be decided."""
    given = example.input
    if isinstance(given, str) and (called := re.match(r"\s*(?:\w+\(\)\.)?([\w$]+)\(", given)):
        for function in functions:
            if function.name == called[1]:
                return FunctionCall(function, written=given.strip())
    readers = [script for script in programs if _READS_STDIN.search(script.text)]
    named = _named(functions, example.description or "")
    is_text = given is None or isinstance(given, str)
    if len(readers) == 1 and is_text and not named:
        return StdinRun(readers[0], given or "")
    takes_nothing = any(each.takes(0) for each in functions)
    if given is None and len(programs) == 1 and not named and not takes_nothing:
        return StdinRun(programs[0], "")
    candidates = named or _named(functions, prompt) or [f for f in functions if f.name != "main"]
    calls = [call for each in candidates if (call := _call(each, given, others))]
    calls = [call for call in calls if not call.function.is_helper] or calls
    if len(calls) == 1:
        return calls[0]
    if not calls and len(readers or programs) == 1 and (readers or not functions):
        lines = given if isinstance(given, list) else [given]
        return StdinRun((readers or programs)[0], "".join(f"{line}\n" for line in lines))
    if not calls:
        return "no function takes that input, and no single program reads standard input"
    names = ", ".join(call.function.name for call in calls[:4])
    return f"it could be meant for any of {names}; name one in its description"


def _named(functions: Sequence[EntryFunction], text: str) -> list[EntryFunction]:
    words = set(re.findall(r"[\w$]+", text))
    return [each for each in functions if each.name in words and each.name != "main"]


def _call(function: EntryFunction, given: Any, others: Sequence[Example]) -> FunctionCall | None:
    names = set(function.parameters)
    if isinstance(given, str):
        given = _from_text(given, function, others)
    if isinstance(given, dict) and given and set(given) <= names and function.takes(len(given)):
        return FunctionCall(function, keywords=given)
    if given is None and function.takes(0):
        return FunctionCall(function)
    if isinstance(given, list) and function.takes(len(given)):
        # One list for one parameter looks like a list of arguments, until another does not fit.
        lists = [each.input for each in others if isinstance(each.input, list)]
        all_fit = all(function.takes(len(each)) for each in lists)
        is_the_list = function.wants_list and not any(isinstance(x, list) for x in given[:1])
        if not function.takes(1) or (all_fit and not is_the_list):
            return FunctionCall(function, given)
    return FunctionCall(function, [given]) if function.takes(1) else None


def _from_text(given: str, function: EntryFunction, others: Sequence[Example]) -> Any:
    """Parse arguments that are given as text: `a = 1, b = [2]`, `1, [2]` or `5`."""
    names = "|".join(map(re.escape, function.parameters))
    lead, *pieces = re.split(rf"(?:^|[,\n])\s*({names}) *= *", given)
    keywords = dict(zip(pieces[::2], map(_literal, pieces[1::2]), strict=True))
    if keywords and not lead and _NOT_A_VALUE not in keywords.values():
        return keywords
    if not function.takes(1):
        return _literal(f"[{given}]")
    is_all_text = all(isinstance(each.expected_output, str) for each in others)
    value = _literal(given) if is_all_text and not function.wants_text else _NOT_A_VALUE
    return given if value is _NOT_A_VALUE else {function.parameters[0]: value}


def printed_matches(printed: str, expected: Any, source: str) -> bool:
    """Compare output by line, ignoring trailing spaces and the program's prompts for input."""
    without_prompts = printed
    for _, prompt in _PROMPT.findall(source):
        without_prompts = without_prompts.replace(prompt, "")
    if isinstance(expected, str):
        return any(_same_text(each, expected) for each in (printed, without_prompts))
    if isinstance(expected, list) and _same_text(without_prompts, "\n".join(map(str, expected))):
        return True
    return _same(_literal(without_prompts), expected)


def returned_matches(returned: ReturnValue, expected: Any) -> bool:
    value = returned.value
    if value is None and returned.printed and printed_matches(returned.printed, expected, ""):
        return True
    if isinstance(expected, str) and not isinstance(value, str):
        if returned.text == expected:
            return True
        expected = _literal(expected)
    if returned.unordered and isinstance(expected, list) and isinstance(value, list):
        value, expected = sorted(value, key=repr), sorted(expected, key=repr)
    return _same(value, expected)


def shown(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= 120 else f"{text[:119]}…"


def _same_text(one: str, other: str) -> bool:
    def lines(text: str) -> str:
        return "\n".join(line.rstrip() for line in text.splitlines()).strip("\n")

    one, other = lines(one), lines(other)
    if _DECIMAL.sub("\0", one) != _DECIMAL.sub("\0", other):
        return False
    numbers = zip(_DECIMAL.findall(one), _DECIMAL.findall(other), strict=False)
    # `1.5` for `1.50` is a fault of format; a difference in the tenth digit is not.
    return all(
        a == b or (max(len(a), len(b)) > 8 and _same(float(a), float(b))) for a, b in numbers
    )


def _same(value: Any, expected: Any) -> bool:
    match value, expected:
        case (bool(), _) | (_, bool()):
            return value is expected
        case (float(), int() | float()) | (int(), float()):
            with suppress(OverflowError):
                return math.isclose(value, expected, rel_tol=_TOLERANCE, abs_tol=1e-9)
        case list() | tuple(), list() | tuple():
            return len(value) == len(expected) and all(map(_same, value, expected))
        case dict(), dict():
            value, expected = ({str(k): v for k, v in each.items()} for each in (value, expected))
            is_alike = value.keys() == expected.keys()
            return is_alike and all(_same(value[key], expected[key]) for key in value)
    return bool(value == expected)


def _literal(text: str) -> Any:
    readers: tuple[Callable[[str], Any], ...] = (json.loads, ast.literal_eval)
    for read in readers:
        with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            return read(text.strip())
    return _NOT_A_VALUE
