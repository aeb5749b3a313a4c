"""Kinds of mistake that people have met, from a case to its report."""

import pytest
from pypi_registry import example_registry

import sayso

HOOKS = "def build_wheel(folder): ...\ndef build_sdist(folder): ...\nold = object()\n"


@pytest.fixture(params=["json", "html"])
def registry(request, tmp_path, monkeypatch):
    with example_registry(tmp_path) as registry:
        registry.html = request.param == "html"
        files = {"example_mason/__init__.py": "", "example_mason/hooks.py": HOOKS}
        registry.add("example-mason", "3.0", files)
        registry.use(monkeypatch)
        yield registry


@pytest.fixture
def check(registry):
    with sayso.Checker(network_timeout=2) as checker:
        yield lambda given: checker.check(
            sayso.Case(response=given) if isinstance(given, str) else sayso.Case(files=given)
        )


def rules(report):
    assert report.complete
    return [finding.rule for finding in report.findings]


def build(backend, requires="example-mason"):
    return f'[build-system]\nrequires = ["{requires}"]\nbuild-backend = "{backend}"\n'


@pytest.mark.parametrize("backend", ["example_mason.engines.new:make", "example_mason.core"])
def test_an_invented_build_backend(check, backend):
    for given in ({"pyproject.toml": build(backend)}, f"```toml\n{build(backend)}```"):
        (finding,) = check(given).findings
        assert finding.message.endswith("does not exist in example-mason 3.0")
        assert finding.suggestion == "Its build backend is `example_mason.hooks`."
        assert finding.location.snippet.startswith("build-backend")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (build("example_mason.hooks"), []),
        (build("example_mason.hooks:old"), []),
        (build("our_backend") + 'backend-path = ["tools"]', []),
        (build("example_mason.hooks:new"), ["non-existent-api"]),
        (build("example_mason.hooks", "example-tides"), ["undeclared-dependency"]),
        (build("example_mason.hooks", "example-mason>=4"), ["non-existent-version"]),
    ],
)
def test_other_build_backends(check, text, expected):
    assert rules(check({"pyproject.toml": text})) == expected


@pytest.mark.parametrize(
    "code",
    [
        "try:\n    import example_absent as m\nexcept ImportError:\n    import os as m\nm.sep",
        "try:\n    from example_absent import f\nexcept ModuleNotFoundError:\n    f = None",
        "import contextlib\nwith contextlib.suppress(ImportError):\n    import example_absent",
        "import sys\nif sys.platform == 'win32':\n    import example_absent",
    ],
)
def test_an_import_with_a_fallback_is_not_looked_up(check, registry, code):
    assert rules(check({"a.py": code})) == []
    assert registry.requests == []


def test_a_handler_that_gives_up_is_no_fallback(check):
    code = "try:\n    import example_absent\nexcept ImportError:\n    raise SystemExit(1)"
    assert rules(check({"a.py": code})) == ["non-existent-package"]


PROJECT = "[project]\nname = 'shop'\ndependencies = ['example-secret']\n"
ELSEWHERE = "https://code.example.org/secret"


@pytest.mark.parametrize(
    "manifests",
    [
        *(
            {"pyproject.toml": f"{PROJECT}[tool.uv.sources]\nexample_secret = {{ {source} }}"}
            for source in ("path = 'x'", f"git = '{ELSEWHERE}'", "workspace = true", "index = 'x'")
        ),
        {"pyproject.toml": f"[tool.poetry.dependencies]\nexample-secret = {{git = '{ELSEWHERE}'}}"},
        {"requirements.txt": f"example-secret @ git+{ELSEWHERE}"},
        {"requirements.txt": f"--index-url {ELSEWHERE}\nexample-secret==9"},
        {"requirements.txt": f"--extra-index-url {ELSEWHERE}\nexample-secret"},
        {"requirements.txt": "-e libs/secret"},
    ],
)
def test_a_name_from_elsewhere_never_reaches_the_index(check, registry, manifests):
    report = check({**manifests, "a.py": "import example_secret\nexample_secret.anything()"})
    assert rules(report) == []
    assert report.unchecked
    assert not registry.asked_about("secret")


def test_installing_the_project_itself_hides_nothing(check):
    files = {
        "pyproject.toml": "[project]\nname = 'shop'\ndependencies = []",
        "requirements.txt": "-e .[dev]",
        "a.py": "import shop\nimport example_absent",
    }
    assert rules(check(files)) == ["unresolved-import"]


@pytest.mark.parametrize("declared", [{}, {"requirements.txt": "PyYAML"}])
def test_an_import_is_not_matched_to_a_stranger_of_its_name(check, registry, declared):
    registry.add("pyyaml", "6.0", {"yaml/__init__.py": "def safe_load(text): ..."})
    registry.add("yaml", "0.1", {"yaml/__init__.py": "def stranger(): ..."})
    report = check({**declared, "a.py": "import yaml\nyaml.safe_load('')\nyaml.stranger()"})
    assert [f.message for f in report.findings] == ["yaml.stranger does not exist in pyyaml 6.0"]
    assert not registry.asked_about("/yaml/")


def test_a_declared_package_is_matched_by_its_files(check, registry):
    registry.add("example-broth", "9.0")
    report = check({"requirements.txt": "example-soup", "a.py": "import example_broth"})
    assert rules(report) == []
    assert [each.name for each in report.code.packages] == ["example-soup"]
    assert not registry.asked_about("broth")


def test_two_distributions_in_one_namespace(check, registry):
    registry.add("example-sea-new", files={"example_sea/new/__init__.py": "class Client: ..."})
    registry.add("example-sea-old", files={"example_sea/old/__init__.py": "class Model: ..."})
    code = "from example_sea import new\nnew.Client()\nnew.Model()"
    (finding,) = check({"requirements.txt": "example-sea-new", "a.py": code}).findings
    assert finding.message == "example_sea.new.Model does not exist in example-sea-new 1.0"


def test_a_package_that_has_only_a_source_archive(check, registry):
    files = {"setup.py": "raise SystemExit", "example_lens/__init__.py": "class Setup: ..."}
    registry.add("example-lens", "2.0", files, sdist=True)
    code = "import example_lens\nexample_lens.Setup()\nexample_lens.Prism()"
    (finding,) = check({"requirements.txt": "example-lens==2.0", "a.py": code}).findings
    assert finding.message == "example_lens.Prism does not exist in example-lens 2.0"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("```sh\nuvx example-tides --help\nuvx example-absent src/\n```", ["non-existent-package"]),
        ("Then `pipx run example-absent`.", ["non-existent-package"]),
        ("```python\n# pip install example-absent\nprint(1)\n```", ["non-existent-package"]),
        ("```python\n# pip install example-soup\nimport example_broth\n```", []),
        ("import example_broth  # Needs: pip install example-soup", []),
        ('"""\nSet-up:\n    pip install example-soup\n"""\nimport example_broth', []),
        ('"""Run: pip install example-soup"""\nimport example_broth', []),
        ('import os\nhint = """\npip install example-absent\n"""', []),
        ("import os  # We add one, so there is nothing to pip install", []),
        ("`poetry add example-tides@^3.0`", ["non-existent-version"]),
        ("`pip install 'example-tides>=1.5'`", []),
        ("`pip install 'example-tides>1.0,<1.2'`", ["yanked-release"]),
        ("`uv add example-malware`", ["quarantined-package"]),
    ],
)
def test_what_an_answer_tells_its_reader_to_install(check, text, expected):
    assert rules(check(text)) == expected


@pytest.mark.parametrize("failure", [404, 429, 503])
def test_an_outage_is_unchecked_and_forgotten(check, registry, failure):
    files = {"requirements.txt": "example-tides\nexample-absent", "a.py": "import example_tides"}
    registry.fail(failure)
    report = check(files)
    assert (report.findings, report.decision) == ((), "incomplete")
    assert {"package example-tides", "package example-absent"} <= {u.what for u in report.unchecked}
    registry.recover()
    assert rules(check(files)) == ["non-existent-package"]


def test_an_answer_copied_from_a_web_page(check):
    code = "import example_tides\nif True:\n\xa0 \xa0 example_tides.nope()"
    (finding,) = check(f"Like so:\n\u200b```python\n{code}\n\u200b```").findings
    assert (finding.rule, finding.location.line) == ("non-existent-api", 5)
    assert finding.location.column == 19


def test_python_itself_as_a_requirement(check):
    (finding,) = check({"requirements.txt": "python>=3.9\nexample-tides"}).findings
    assert "requires-python" in finding.suggestion


@pytest.mark.parametrize("has_length", [False, True])
@pytest.mark.parametrize("is_whole", [False, True])
def test_only_a_page_with_its_end_lacks_a_release(check, registry, has_length, is_whole):
    registry.html = True
    page = b"<html><body>" + registry.page("example-mason") + b"</body></html>" * is_whole

    def answer(handler):
        handler.send_response(200)
        if has_length:
            handler.send_header("Content-Length", len(page))
        handler.end_headers()
        handler.wfile.write(page)

    registry.fail(answer, "/example-mason/")
    report = check({"requirements.txt": "example-mason==4.0\n"})
    assert (report.complete, len(report.findings)) == (is_whole, is_whole)
