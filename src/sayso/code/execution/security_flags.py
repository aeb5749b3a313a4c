"""Risky operations, noted before a run. They inform a reader and decide nothing."""

import re
from collections.abc import Iterator

from sayso.code.execution.task import RunScript
from sayso.core.code_results import SecurityFlag

_OPERATIONS = {
    "starts a process": r"\b(?:subprocess|pty)\.\w+\("
    r"|\bos\.(?:system|popen|fork|exec\w+|spawn\w+)\("
    r"|\bPopen\(|\b(?:execSync|execFile|execFileSync|spawn|spawnSync)\(",
    "signals a process": r"\b(?:os|process)\.kill(?:pg)?\(",
    "evaluates code": r"(?<![\w.])(?:eval|exec|__import__)\(|\bnew Function\(|\bvm\.run",
    "loads serialised objects": r"\b(?:pickle|marshal|dill|joblib|shelve)\.(?:loads?|open)\(",
    "uses the network": r"\b(?:socket|requests|httpx|aiohttp|smtplib|axios|https?|net)\.\w+\("
    r"|\b(?:urlopen|urlretrieve|fetch)\(",
    "changes or deletes files": r"\bos\.(?:remove|unlink|rmdir|rename|chmod|chown)\(|\brmtree\("
    r"|\.(?:unlink|rm|rmdir|writeFile|appendFile)(?:Sync)?\(|\.write_(?:text|bytes)\(",
    "calls native code": r"\b(?:ctypes|cffi)\.\w+|\bprocess\.dlopen\(",
    "reads environment variables": r"\bos\.(?:environ|getenv)\b|\bprocess\.env\b",
}
_OPENS_TO_WRITE = re.compile(r"""\bopen\(.*["'](?:[wax]|r[bt]?\+)[bt+]*["']""")


def security_flags(script: RunScript) -> Iterator[SecurityFlag]:
    rows = zip(script.code.split("\n"), script.lines, strict=False)
    for number, (line, whole) in enumerate(rows, 1):
        found = {name for name, pattern in _OPERATIONS.items() if re.search(pattern, line)}
        if "open(" in line and _OPENS_TO_WRITE.search(whole):
            found.add("changes or deletes files")
        yield from (SecurityFlag(name, script.place(number)) for name in sorted(found))
