"""What test runners, compilers, linters and other programs print when they pass or fail."""

import re
from collections import Counter, deque

_COLOUR = re.compile(r"\x1b\[[\d;?]*[A-Za-z]|\r(?=\n)")
_EDGE = 40_000
"""Characters read at each end of an output. Runners sum up at the end."""


def _lines(*patterns: str) -> re.Pattern[str]:
    """Match any pattern at the start of a line, after a `[task]` prefix and indentation."""
    return re.compile(rf"^(?:\[[\w:.-]+\] )?[ \t]*+(?:{'|'.join(patterns)})", re.MULTILINE)


_ANY = r"[^\n]{0,200}?"
_SOME = r"[1-9]\d*"

TEST_FAILURE = _lines(
    r"--- FAIL\b|FAIL(?:ED|URES?)?\b|panic: |not ok \d|test result: FAILED|Failed!",
    rf"(?:=+ |Tests?:? +|Test (?:Suites:|Files) +|Results?: +)?(?:\d+ \w+(?:,| \|) )*{_SOME}"
    r" (?:tests? )?(?:failed|failing|failures?|errors?(?= in \d|,| during))\b",
    rf"(?:\[\w+\] )?Tests(?: run)?: {_ANY}(?:Failures|Errors): {_SOME}|[#ℹ] fail {_SOME}",
    rf"\d+ tests completed, {_SOME} failed|\d+% tests passed, {_SOME} tests failed",
    rf"ERROR \S+\.py|\S+::\S+ (?:FAILED|ERROR)|{_ANY}\b(?:TESTS?|CHECKS?) FAILED",
    r"(?:\W{1,3} )?Some tests failed",
)
TEST_SUCCESS = _lines(
    r"ok +\S|ok\s+\S+\s+(?:\(cached\)|[\d.]+s)|PASS\b|OK\b|test result: ok|Passed!",
    rf"{_ANY}\b{_SOME} (?:tests? )?(?:passed|passing)\b|{_ANY}\b0 failures|[#ℹ] fail 0",
)
NO_TESTS = _lines(
    r"(?:=+ )?no tests ran|Ran 0 tests|No tests? (?:files )?found",
    r"(?:=+ )?\d+ (?:skipped|deselected) in ",
    r"ok\s+\S+\s+\S+ \[no tests to run\]\s*\Z",
)
BUILD_FAILURE = _lines(
    r"\S+:\d+(?::\d+)?: (?:fatal )?error\b|error(?:\[E\d+\])?: |\S+ ?(?:-|:) error [A-Z]+\d+",
    rf"\S+\.go:\d+:\d+: |{_ANY}\[(?:build|setup) failed\]|collect2: error|g?make\S*: \*\*\*",
    r"(?:\[\w+\] )?BUILD FAIL|Build (?:FAILED|failed)|Failed to compile|npm (?:ERR!|error)",
    r"ERROR task failed|(?:Fatal )?Error: ",
)
LINT_FAILURE = _lines(
    rf"{_SOME} issues?[:.]|Found {_SOME} errors?(?! \(\d+ fixed, 0 remaining)|Would reformat",
    rf"✖ \d+ problems? \({_SOME} error|{_SOME} errors?, \d+ warning|\S+:\d+:\d+: [EFW]\d{{3}}",
    rf"{_ANY}\.{{5}}Failed|\[warn\] Code style issues|{_ANY}\b{_SOME} offenses? detected",
    r"\S+\.go:\d+:\d+: |\S+:\d+: error: |\S+ error TS\d+",
)
TOOL_FAILURE = _lines(r"error(?:\[\w+\])?: |ERROR task failed|g?make\S*: \*\*\*|npm (?:ERR!|error)")
"""A failure that does not say which part of a command failed."""
CRASH = _lines(
    r"Traceback \(most recent call last\)|(?:\w+\.)*[A-Z]\w*(?:Error|Exception): |panic: ",
    rf"{_ANY}(?:Segmentation fault|core dumped|panicked at)|Killed$|ERROR: ",
    r"Command timed out|Exception in thread",
)
COULD_NOT_START = _lines(
    rf"{_ANY}(?:command not found|: not found$|No module named|Cannot find module|Missing script)",
    rf"{_ANY}(?:exec format error|ImportError: |[Oo]peration not permitted|is not recognized as)",
    rf"{_ANY}(?:requested permissions to|doesn't want to proceed|requires approval)",
)
UNREACHABLE = re.compile(
    r"\b50[234] (?:Bad Gateway|Se\w+ \w+|Gateway Time)"
    r"|(?:HTTP|[Ss]tatus|[Ee]rror)[\w /.]{0,9}:? 50[234]\b"
    r"|Connection refused|Could not resolve host|Name or service not known|Max retries exceeded"
    r"|Temporary failure in name resolution|Network is unreachable"
    r"|Failed to connect|ConnectionError"
    r"|ENOTFOUND|ECONNREFUSED|[Cc]ould(?:n't| not) connect to|Request failed after \d+ retries"
)
GIT_FAILURE = _lines(r"fatal: |error: |! \[(?:remote )?rejected\]|nothing to commit|CONFLICT \(")
GIT_SUCCESS = {
    "commit": _lines(r"\[[^\]\n]{1,200} [0-9a-f]{7,40}\] |Merge made by|Fast-forward"),
    "push": _lines(r"[+*]? ?(?:[0-9a-f]{7,}\.{2,3}[0-9a-f]{7,}|\[new \w+\]) .* -> "),
}

_PASSED = re.compile(
    r"(\d{1,7}) (?:tests? )?(?:passed|passing|examples?,|tests?,|runs,)|^Ran (\d{1,7}) tests?"
    r"|(?:Tests run:|Passed:|[#ℹ] pass|^OK \(|tests failed out of|^DONE) *(\d{1,7})",
    re.MULTILINE,
)
_GO_PASS = re.compile(r"--- PASS: (\S+)")


def readable(output: str) -> str:
    if len(output) > 2 * _EDGE:
        output = f"{output[:_EDGE]}\n{output[-_EDGE:]}"
    return _COLOUR.sub("", output).replace("\xa0", " ")


def line_with(pattern: re.Pattern[str], output: str) -> str | None:
    """The last line that matches, which is usually the summary."""
    if not (last := deque(pattern.finditer(output), maxlen=1)):
        return None
    [found] = last
    start = output.rfind("\n", 0, found.start() + 1) + 1
    shown = max(start, found.start() - 160)
    line = output[shown : found.end() + 160].partition("\n")[0].strip()
    return line if shown == start else f"…{line}"


def lists_each_test(output: str) -> bool:
    """Whether tests are counted from a list, so that truncated output lowers the count."""
    return bool(_GO_PASS.search(output))


def passed_counts(output: str) -> list[int]:
    """Every reasonable count of the tests that passed, the most obvious first."""
    if names := _GO_PASS.findall(output):
        # Go lists a test and each of its subtests, and people count them either way.
        children = Counter(name.rpartition("/")[0] for name in names)
        top = children.pop("", 0)
        leaves = sum(name not in children for name in names)
        return [top, leaves, len(names), *(children.values() if top <= 2 else ())]
    summaries = [
        (int(found[found.lastindex or 1]), output[max(0, found.start() - 20) : found.start()])
        for found in _PASSED.finditer(output)
    ]
    counts = [count for count, before in summaries if not re.search("Suites|Files", before)]
    return [sum(counts), *counts] if counts else []
