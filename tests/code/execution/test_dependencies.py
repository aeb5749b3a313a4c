"""What is installed for a run, and what never is."""

import pytest
from command import run
from pypi_registry import Registry
from sandbox_fixtures import publish, reasons, require_sandbox, running_checker, serious

import sayso


def test_the_memory_of_an_import_does_not_count_towards_the_limit(check):
    report = check("import example_heavy\nprint(example_heavy.size() >> 20)")
    [ran] = report.code.runs
    assert (ran.outcome, ran.stdout, ran.peak_memory_mb < 20) == ("passed", "160\n", True)
    greedy = check("import example_heavy\ncopies = [bytearray(example_heavy.TABLE) for _ in 'ab']")
    assert [each.rule for each in serious(greedy)] == ["over-limit"]


@pytest.mark.parametrize(
    ("line", "version"), [("example-dial==1.0", "1.0"), ("example-dial", "2.0")]
)
def test_the_release_that_was_checked_is_the_one_that_runs(check, line, version):
    code = "import example_dial\nprint(example_dial.VERSION)"
    report = check(code, files={"requirements.txt": line})
    assert report.code.runs[0].stdout == f"{version}\n"


def test_the_environment_is_read_only(check):
    report = check("import example_dial\nopen(example_dial.__file__, 'w')")
    assert (report.code.runs[0].outcome, "does not allow" in reasons(report)) == ("unchecked", True)


def test_a_suspicious_package_is_not_installed_and_the_rest_runs(check):
    code = "import example_host\nprint('ran')\nimport example_fresh"  # The host depends on it.
    report = check(code, files={"requirements.txt": "example-fresh\nexample-host"})
    assert {each.rule for each in serious(report)} == {"suspicious-package"}
    assert report.code.runs[0].stdout == "ran\n"
    assert "No module named 'example_fresh'" in reasons(report)


def test_a_package_without_a_wheel_is_not_built(check):
    report = check("import example_source")
    assert (report.code.runs, report.complete) == ((), True)
    assert "could not be installed from wheels" in reasons(report)


def test_one_that_is_declared_and_not_imported_does_not_stop_the_run(check):
    report = check(
        "import example_dial", files={"requirements.txt": "example-source\nexample-dial"}
    )
    assert [each.outcome for each in report.code.runs] == ["passed"]


def test_a_wheel_runs_nothing_outside_the_sandbox_and_is_installed_once(tmp_path):
    trap = f"import os; os.path.isdir({str(tmp_path)!r}) and open({str(tmp_path / 'ran')!r}, 'w')\n"
    case = sayso.Case(files={"main.py": "import example_hook"})
    with Registry(tmp_path) as registry:
        publish(registry, "example-hook", {"example_hook/__init__.py": "", "hook.pth": trap})
        with running_checker(tmp_path, registry) as checker:
            assert checker.check(case).code.runs[0].outcome == "passed"
        registry.fail(503)
        with running_checker(tmp_path, registry, offline=True) as checker:
            assert checker.check(case).code.runs[0].outcome == "passed"
    assert not (tmp_path / "ran").exists()


def test_an_outage_while_installing_does_not_pass(tmp_path, monkeypatch):
    monkeypatch.setenv("UV_HTTP_RETRIES", "0")
    case = sayso.Case(files={"main.py": "import example_late"})
    with Registry(tmp_path) as registry:
        publish(registry, "example-late", {"example_late/__init__.py": ""})
        with running_checker(tmp_path, registry, run=False) as checker:
            assert checker.check(case).ok
        registry.fail(503)
        with running_checker(tmp_path, registry) as checker:
            report = checker.check(case)
    assert (report.decision, serious(report)) == ("incomplete", [])


@pytest.mark.parametrize("line", ["run = true", "memory = 999", "sandbox.network = true"])
def test_a_project_cannot_turn_running_on_or_loosen_it(tmp_path, monkeypatch, line):
    (tmp_path / "sayso.toml").write_text(line)
    (tmp_path / "main.py").write_text("print(1)")
    monkeypatch.chdir(tmp_path)
    assert "a project cannot set" in run("check", "main.py").refusal()


def test_nor_can_a_case(checker):
    with pytest.raises(sayso.InputError, match="unknown field `run`"):
        checker.check(sayso.Case(files={"main.py": "1"}, options={"run": True}))


def test_a_folder_runs_on_a_copy_with_its_data_and_without_its_secrets(tmp_path, monkeypatch):
    require_sandbox()
    code = "import os\nprint(sorted(os.listdir()))\nopen('sales.csv', 'a').write('2')\n"
    files = {
        "main.py": code + "held = b'x' * (200 << 20)\nheld.count(b'xx')",
        "sales.csv": "1",
        ".env": "KEY=1",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    report = run("check", ".", "--run", "--memory", 400, "--format", "json").report
    [ran] = report["code"]["runs"]
    assert (ran["outcome"], ran["stdout"]) == ("passed", "['main.py', 'sales.csv']\n")
    assert (tmp_path / "sales.csv").read_text() == "1"
    shown = run("check", ".", "--run").out
    assert "it used more than 128 MB" in shown
    assert "Risky operations: changes or deletes files (main.py:3)." in shown
