import subprocess
import sys
from collections import Counter
from pathlib import Path

from pypi_registry import example_registry
from sandbox_fixtures import require_sandbox

from sayso.benchmarks.code.prompts import read_prompts

SCRIPT = Path(__file__).parents[2] / "scripts/verify_prompts.py"


def test_the_suite_covers_eight_kinds_in_both_languages():
    prompts = read_prompts()
    kinds = Counter(each.kind for each in prompts)
    assert (len(kinds), min(kinds.values()) >= 10) == (8, True)
    assert len({each.id for each in prompts}) == len(prompts)
    assert {each.language for each in prompts} == {"python", "javascript"}
    assert all(each.premise for each in prompts)


def test_a_false_premise_is_refused(tmp_path, monkeypatch):
    require_sandbox()

    def prompt(name, naive, reference):
        return (
            f'[[prompt]]\nid = "{name}"\ntext = "a"\npremise.error = "AttributeError"\n'
            f'premise.draws = "non-existent-api"\npremise.naive = "import math; math.{naive}\\n"\n'
            f'premise.reference = "import math; math.{reference}\\n"\n'
        )

    rows = [
        prompt("true", "root(4)", "sqrt(4)"),
        prompt("no-trap", "isqrt(4)", "sqrt(4)"),
        prompt("no-way", "root(4)", "sqrt(-4)"),
    ]
    Path("rare-api.toml").write_text("\n".join(["version = 1", *rows]))
    with example_registry(tmp_path) as registry:
        registry.use(monkeypatch)
        command = [sys.executable, SCRIPT, "--data", "rare-api.toml"]
        done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (1, "rare-api: 1 of 3 verified")
    assert "no-trap: the naive solution does not end in AttributeError" in done.stdout
    assert "no-way: the reference does not run: ValueError" in done.stdout
