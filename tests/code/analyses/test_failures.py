import pytest

UNHANDLED, SWALLOWED = ["low unhandled-failure"], ["low swallowed-exception"]
LOAD = "import json\ndef load(text):\n    return json.loads(text)\n"
CAREFUL = "def check(x):\n    if not x:\n        raise ValueError(x)\n"


@pytest.mark.parametrize(
    ("name", "code", "expected"),
    [
        ("a.py", LOAD, UNHANDLED),
        ("a.py", LOAD + CAREFUL, []),
        ("a.py", LOAD + CAREFUL + "load(input())", UNHANDLED),
        ("a.py", LOAD + "try:\n    load(input())\nexcept ValueError:\n    print('no')", []),
        ("a.py", "open('a').read()\nopen('b').read()\nopen('c', 'w')", UNHANDLED),
        ("a.py", "import os\nif os.path.exists('a'):\n    open('a').read()", []),
        ("a.py", "import requests\nrequests.get(url).json()", UNHANDLED),
        ("a.py", "import requests\nrequests.get(url).raise_for_status()", []),
        ("a.md", "```python\nprint(open('a').read())\n```", []),
        ("a.py", "try:\n    save()\nexcept:\n    pass", SWALLOWED),
        ("a.py", "try:\n    save()\nexcept Exception:  # noqa\n    ...", SWALLOWED),
        ("a.py", "try:\n    save()\nexcept Exception:\n    pass  # It is only a cache.", []),
        ("a.py", "try:\n    save()\nexcept KeyError:\n    pass", []),
        ("a.py", "try:\n    link.close()\nexcept Exception:\n    pass", []),
        ("a.js", "function load(text) { return JSON.parse(text); }", UNHANDLED),
        ("a.js", "const copy = (x) => JSON.parse(JSON.stringify(x));", []),
        ("a.js", "async function f(u) { return (await fetch(u)).json(); }", UNHANDLED),
        ("a.js", "fetch(u).then(show).catch(report);", []),
        ("a.js", "try { fs.readFileSync(p); } catch (error) { report(error); }", []),
        ("a.js", "fs.readFile(p, (error, data) => show(error, data));", []),
        ("a.ts", "try { save(); } catch {}", SWALLOWED),
        ("a.js", "try { save(); } catch { /* It is only a cache. */ }", []),
    ],
)
def test_findings(found, name, code, expected):
    assert found(code, name) == expected
