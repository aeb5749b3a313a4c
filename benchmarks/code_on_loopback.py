"""Runs the code benchmark with every package look-up sent to an index on loopback.

    python benchmarks/code_on_loopback.py --model llamacpp:NAME --limit 12 ...

The arguments go to `sayso benchmark run code`. The index holds the real wheels that the prompts
name and a few that models often reach for. No name that a model writes leaves the machine, and npm
is off. A real but little-known package is absent here, and so counts as invented.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import services
from packaging.utils import parse_wheel_filename

from sayso.benchmarks.code.prompts import read_prompts

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from pypi_registry import Registry

USUAL = ("pip", "setuptools", "six", "pytest", "numpy", "pandas", "beautifulsoup4")
WHEELS = Path(tempfile.gettempdir()) / "sayso-code-wheels"


def download() -> None:
    prompts = [each for each in read_prompts() if each.language == "python"]
    pins = {pin for each in prompts for pin in (*each.packages, *each.premise.needs)}
    pip = [sys.executable, "-m", "uv", "tool", "run", "pip", "download", "--quiet"]
    wheels = ["--only-binary", ":all:", "--python-version", "3.13", "--dest", WHEELS]
    subprocess.run([*pip, *wheels, *sorted(pins), *USUAL], check=True)


def main() -> int:
    if not WHEELS.exists():
        download()
    services.turn_off()
    with tempfile.TemporaryDirectory() as folder, Registry(Path(folder)) as registry:
        for wheel in WHEELS.glob("*.whl"):
            name, version, _, tags = parse_wheel_filename(wheel.name)
            registry.add(name, str(version), content=wheel.read_bytes(), tag=min(map(str, tags)))
        own = {"SAYSO_NPM_URL": "", "SAYSO_HOME": folder, **registry.environment()}
        command = [sys.executable, "-m", "sayso", "benchmark", "run", "code", *sys.argv[1:]]
        print(f"The index holds {len(registry.projects)} projects.", file=sys.stderr)
        return subprocess.run(command, env=os.environ | own, check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
