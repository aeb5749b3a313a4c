"""False alarms and recall against what real packages offer once they are imported.

    python benchmarks/real_names.py [--show] [--venv FOLDER] [DISTRIBUTION...]

The packages are installed in a venv and asked for their public names, members and keywords.
sayso, which installs nothing, must accept every one, and should flag the invented ones.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import services

import sayso

PACKAGES = """
aiohttp anthropic attrs beautifulsoup4:bs4 boto3 celery click cryptography django duckdb fastapi
flask grpcio:grpc httpx jinja2 jsonschema lxml markdown matplotlib networkx nltk numpy openai
openpyxl orjson packaging pandas pillow:PIL plotly polars psutil psycopg2-binary:psycopg2 pyarrow
pydantic pygame pyjwt:jwt pymongo pytest python-dateutil:dateutil pytz pyyaml:yaml pyzmq:zmq redis
regex requests rich scikit-learn:sklearn scipy seaborn selenium shapely sqlalchemy sympy tqdm typer
urllib3 websockets
""".split()
RULES = {"non-existent-api", "removed-api", "too-new-api", "foreign-api", "unknown-keyword"}
LINES_A_PROGRAM = 1500


def uses(described, invents):
    """Yield one line of code for each name, with whether the name is real."""
    for name in described["names"]:
        yield f"m.{name}", True
    for name in described["invented"][:invents]:
        yield f"m.{name}()", False
    for number, (cls, (members, invented)) in enumerate(described["classes"].items()):
        yield from ((f"def f(x: m.{cls}): x.{member}", True) for member in members)
        if invents and number < 2:
            yield from ((f"def f(x: m.{cls}): x.{member}()", False) for member in invented)
    for function, keywords in described["functions"].items():
        if keywords:
            yield f"m.{function}({', '.join(f'{each}=m' for each in keywords)})", True


def measure(checker, python, pins, top, show):
    script = Path(__file__).with_name("introspect.py")
    output = subprocess.run([python, "-I", script, top], capture_output=True, check=True).stdout
    counts = Counter()
    for number, described in enumerate(json.loads(output)):
        # Each invented name makes sayso fetch older releases, so only a few modules get them.
        every = list(uses(described, invents=number < 3))
        for start in range(0, len(every), LINES_A_PROGRAM):
            lines = every[start : start + LINES_A_PROGRAM]
            code = "\n".join([f"import {described['module']} as m", *(line for line, _ in lines)])
            report = checker.check(sayso.Case(files=pins | {"main.py": code}))
            counts["incomplete"] += not report.complete
            flagged = {f.location.line: f for f in report.findings if f.rule in RULES}
            for number, (line, is_real) in enumerate(lines, 2):
                counts["real" if is_real else "invented"] += 1
                counts["false alarms" if is_real else "caught"] += number in flagged
                if show and is_real and number in flagged:
                    finding = flagged[number]
                    print(f"  {described['module']}: {line}: {finding.message}; {finding.evidence}")
    return counts


def install(folder, distributions):
    uv = [sys.executable, "-m", "uv", "--quiet"]
    python = folder / "bin" / "python"
    if not python.exists():
        subprocess.run([*uv, "venv", "--python", sys.executable, folder], check=True)
    subprocess.run([*uv, "pip", "install", "-p", python, "--no-build", *distributions], check=True)
    frozen = subprocess.run(
        [*uv[:-1], "pip", "freeze", "-p", python], capture_output=True, text=True
    )
    version = "{}.{}".format(*sys.version_info)
    return python, {"requirements.txt": frozen.stdout, ".python-version": version}


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("packages", nargs="*", default=PACKAGES, metavar="DISTRIBUTION[:MODULE]")
    parser.add_argument("--show", action="store_true", help="list the false alarms")
    parser.add_argument("--venv", type=Path, help="install here, and keep it")
    arguments = parser.parse_args()
    total = Counter()
    with tempfile.TemporaryDirectory() as scratch, sayso.Checker() as checker:
        names = [each.partition(":")[0] for each in arguments.packages]
        python, pins = install(arguments.venv or Path(scratch, "venv"), names)
        for package in arguments.packages:
            counts = measure(checker, python, pins, package.rpartition(":")[2], arguments.show)
            print(package, dict(counts), flush=True)
            total.update(counts)
    print(
        f"{total['false alarms']:,} false alarms in {total['real']:,} real uses"
        f" ({total['false alarms'] / total['real']:.3%});"
        f" {total['caught']} of {total['invented']} invented names caught;"
        f" {total['incomplete']} incomplete"
    )


if __name__ == "__main__":
    services.turn_off()
    main()
