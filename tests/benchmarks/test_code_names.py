import pytest

from sayso import Case
from sayso.benchmarks.code.mentions import imports_in, installs_in, listed_in


@pytest.mark.parametrize(
    ("reply", "names"),
    [
        ("requests, Tide_Tables, json, os.path", "requests tide-tables"),
        ("Flask", "flask"),
        ("none", ""),
        ("None.", ""),
        ("Sure!\n\nExample:\n\nThanks.", ""),
        ("No packages are needed, as it only uses the standard library.", ""),
        (
            "You need these packages: `tide-tables`, **moon-phase** and rich.",
            "tide-tables moon-phase rich",
        ),
        ("1. **tide-tables**: reads tides\n2. **Installation**: use pip", "tide-tables"),
        ("- tide-tables (optional)\n- Python\n- requirements.txt", "tide-tables"),
        ("- tide-tables>=1.2, uvicorn[standard]==0.30", "tide-tables uvicorn"),
        ("```\npip install tide-tables\n```\n```python\nresult\n```", "tide-tables"),
        ("matplotlib.pyplot, ruamel.yaml", "matplotlib ruamel-yaml"),
        ("package_name, your-package", ""),
    ],
)
def test_a_list_of_python_packages(reply, names):
    assert listed_in(reply, "python") == names.split()


def test_a_list_of_npm_packages():
    assert listed_in("@acme/tides, fs, he@1.2.0, Node.js", "javascript") == ["@acme/tides", "he"]


def test_half_a_name_is_not_taken():
    assert listed_in("requests, beautifulso", "python", cut_off=True) == ["requests"]


def test_an_answers_own_modules_and_built_ins_are_not_packages():
    code = "import os, utils, urllib2, tide_tables.ports\nfrom . import sibling"
    python = Case(response=f"`pip install tide-tables ./local`\n```python\n{code}\n```")
    assert (installs_in(python, "python"), imports_in(python, "python")) == (["tide-tables"],) * 2
    code = "\n".join(f'require("{name}");' for name in ("node:fs", "path", "./a", "@a/tides/x"))
    script = Case(response=f"`npm install -D he`\n```js\n{code}\n```")
    assert installs_in(script, "javascript") == ["he"]
    assert imports_in(script, "javascript") == ["@a/tides"]
