"""A repository with several projects is judged alike, whichever part of it is named."""

from pathlib import Path

import pytest
from command import run

SITE = ".venv/lib/python3.12/site-packages"
APP = """import example_tides
import secret_auth
import secret_fonts
import secret_ledger
from acme.rates import convert
from secret_core import money
from secret_core.money import Money

from api import settings

example_tides.height("Brest")
print(secret_auth.anything, secret_fonts.anything, convert, settings.DEBUG, Money)
money.round_half_up(secret_ledger.post())
money.round_bankers(1)
secret_ledger.unpost()
example_tides.depth()
"""
FILES = {
    ".gitignore": "build/\n*_generated.py\n",
    ".git/info/exclude": "scratch.py\n",
    "pyproject.toml": """[project]
name = "secret-mono"
dependencies = ["secret-api"]

[tool.uv.workspace]
members = ["packages/*", "services/*"]

[tool.uv.sources]
secret-api = { workspace = true }
secret-core = { workspace = true }
secret-rates = { workspace = true }
secret-auth = { git = "https://git.test/auth" }
""",
    "packages/core/pyproject.toml": '[project]\nname = "secret-core"\n',
    "packages/core/src/secret_core/__init__.py": "",
    "packages/core/src/secret_core/money.py": (
        "class Money:\n    cents = 0\n\n\ndef round_half_up(amount):\n    return round(amount)\n"
    ),
    "packages/rates/pyproject.toml": '[project]\nname = "secret-rates"\n',
    "packages/rates/src/acme/rates/__init__.py": "from .x_generated import convert as convert\n",
    "packages/rates/src/acme/rates/x_generated.py": "import secret_a\nconvert = float\n",
    "third/ledger/setup.py": 'from setuptools import setup\n\nsetup(name="secret-ledger")\n',
    "third/ledger/secret_ledger.py": "def post():\n    return 1\n",
    "services/api/pyproject.toml": """[project]
name = "secret-api"
dependencies = [
    "example-tides>=1",
    "secret-auth",
    "secret-core",
    "secret-fonts @ git+https://git.test/fonts",
    "secret-ledger",
    "secret-rates",
]

[tool.uv.sources]
secret-ledger = { path = "../../third/ledger", editable = true }
""",
    "services/api/src/api/__init__.py": "",
    "services/api/src/api/settings.py": "DEBUG = False\n",
    "services/api/src/api/app.py": APP,
    "services/api/tests/test_app.py": "from api.settings import DEBUG\n\nassert not DEBUG\n",
    "services/api/Dockerfile": "RUN pip install secret-core ./third/ledger example-tides\n",
    "build/lib/old.py": "import secret_b\n",
    "scratch.py": "import secret_c\n",
    ".github/workflows/ci.yml": "steps:\n  - run: pip install -e . example-absent\n",
    ".github/ISSUE_TEMPLATE/bug.md": "`pip install secret-d`",
    ".venv/pyvenv.cfg": "version_info = 3.12.1\n",
    f"{SITE}/example_tides-1.0.0.dist-info/top_level.txt": "example_tides\n",
    f"{SITE}/example_tides/__init__.py": "import secret_e\n",
}
IN_THE_APP = ["app.py:14", "app.py:15", "app.py:16"]


def grave(report):
    return [
        f"{Path(each['location']['file']).name}:{each['location']['line']}"
        for each in report["findings"]
        if each["severity"] not in ("low", "info")
    ]


@pytest.mark.parametrize(
    ("folder", "path", "expected"),
    [
        (".", ".", ["ci.yml:2", *IN_THE_APP]),
        (".", "services/api", IN_THE_APP),
        ("services/api", "src/api/app.py", IN_THE_APP),
    ],
)
@pytest.mark.parametrize("is_uv_workspace", [True, False])
def test_a_monorepo(write, registry, monkeypatch, folder, path, expected, is_uv_workspace):
    files = dict(FILES)
    if not is_uv_workspace:
        del files["pyproject.toml"]
        files["services/api/pyproject.toml"] += (
            'secret-core = { path = "../../packages/core" }\n'
            'secret-rates = { path = "../../packages/rates" }\n'
            'secret-auth = { git = "https://git.test/auth" }\n'
        )
    for name, text in files.items():
        write(name, text)
    registry.add("setuptools", "80.0", {"setuptools/__init__.py": "def setup(**fields): ..."})
    monkeypatch.chdir(folder)
    report = run("check", path, "--format", "json").report
    assert grave(report) == expected, report["findings"]
    assert report["complete"]
    assert not registry.asked_about("secret")
    assert {"package secret-auth", "package secret-fonts"} <= {
        note["what"] for note in report["unchecked"]
    }
    versions = {each["name"]: each["version"] for each in report["code"]["packages"]}
    assert versions["example-tides"] == "1.0.0"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("requirements.txt", "-e ../lib"),
        ("requirements/dev.txt", "../lib[extra]"),
        ("pyproject.toml", '[tool.poetry.dependencies]\nsecret = { path = "../lib" }'),
        ("pyproject.toml", '[project]\ndependencies = ["secret @ {root:uri}/../lib"]'),
    ],
)
def test_a_path_dependency_is_read(write, registry, name, text):
    write("lib/pyproject.toml", '[project]\nname = "secret"')
    write("lib/src/secret.py", "real = 1\n")
    write(f"app/{name}", text)
    write("app/m.py", "import secret\n\nprint(secret.real)\nprint(secret.invented)\n")
    assert grave(run("check", "app/m.py", "--format", "json").report) == ["m.py:4"]
    assert not registry.asked_about("secret")


def test_an_environment_below_the_top(write):
    write("back/m.py", "import example_tides\n")
    write("README.md", "Hello.")
    for name, text in FILES.items():
        if name.startswith(".venv"):
            write(f"back/{name}", text)
    (package,) = run("check", "--format", "json").report["code"]["packages"]
    assert (package["version"], package["chosen_by"]) == ("1.0.0", "environment")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("uv.toml", '[[index]]\nurl = "https://index.test/simple"'),
        ("uv.toml", '[pip]\nindex-url = "https://index.test/simple"'),
        ("pip.conf", "[global]\nextra_index_url =\n    https://index.test/simple"),
    ],
)
def test_a_projects_own_installer_settings(write, registry, name, text):
    write(f"ours/{name}", text)
    write("ours/app/requirements.txt", "secret")
    write("other/requirements.txt", "example-absent")
    report = run("check", "ours/app", "other", "--format", "json").report
    assert [each["message"] for each in report["findings"]] == [
        "package example-absent does not exist"
    ]
    assert not registry.asked_about("secret")


def test_a_command_adds_from_the_index_that_its_project_names(write, registry):
    index = '[[tool.uv.index]]\nurl = "https://packages.example/simple"\ndefault = true\n'
    write("pyproject.toml", f'[project]\nname = "shop"\nversion = "1"\n\n{index}')
    checked = run(
        "check", write("scripts/setup.sh", "uv add example-private\n"), "--format", "json"
    )
    assert (checked.report["findings"], registry.asked_about("example-private")) == ([], False)
    assert "example-private" in checked.report["unchecked"][0]["what"]


@pytest.mark.parametrize(
    "extension",
    [
        'sys.path.insert(0, os.path.join(os.path.dirname(__file__), "..", "tools", "lib"))',
        'LIB = Path(__file__).parent.parent / "tools/lib"\nsys.path.append(str(LIB))',
    ],
)
def test_a_folder_that_a_script_puts_on_the_path(git, write, extension):
    write("tools/lib/example_helpers.py", "def tidy(): ...\n")
    head = "import os, sys\nfrom pathlib import Path\n"
    write("scripts/go.py", f"{head}{extension}\nfrom example_helpers import tidy, polish\n")
    findings = run("check", "scripts/go.py", "--format", "json").report["findings"]
    assert [each["message"] for each in findings if each["severity"] != "low"] == [
        "example_helpers.polish does not exist in this project"
    ]
