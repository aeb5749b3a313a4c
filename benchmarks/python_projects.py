"""False alarms and speed on the source releases of well-known Python projects.

python benchmarks/python_projects.py [--show] [--keep FOLDER] [NAME==VERSION...]
"""

import argparse
import io
import json
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

import services
from labels import API_TYPES

from sayso.core.cache import Cache
from sayso.core.config import load_settings
from sayso.core.http import Http
from sayso.packages.pypi.index import Index

PROJECTS = """
attrs==25.3.0 click==8.1.8 flask==3.1.0 httpx==0.28.1 pytest==8.3.5 requests==2.32.3 rich==13.9.4
scrapy==2.12.0
""".split()


def unpack(project, folder):
    name, _, version = project.partition("==")
    target = folder / f"{name}-{version}"
    if not target.exists():
        settings = load_settings({})
        http = Http(settings.network_timeout, offline=False)
        files = Index(http, Cache(settings.home)).project(name).releases[version]
        url = next(file.url for file in files if file.filename.endswith(".tar.gz"))
        with tarfile.open(fileobj=io.BytesIO(http.get(url).body)) as archive:
            archive.extractall(target, filter="data")
    return next(target.iterdir())


def check(root):
    command = [sys.executable, "-m", "sayso", "check", ".", "--format", "json"]
    started = time.perf_counter()
    done = subprocess.run(command, cwd=root, stdout=subprocess.PIPE, stdin=subprocess.DEVNULL)
    return json.loads(done.stdout), time.perf_counter() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("projects", nargs="*", default=PROJECTS, metavar="NAME==VERSION")
    parser.add_argument("--show", action="store_true", help="list what was counted")
    parser.add_argument("--keep", type=Path, help="unpack here, and keep the sources")
    parser.add_argument("--timed", action="store_true", help="check again, with the cache filled")
    arguments = parser.parse_args()
    lines = api_total = criticals = 0
    with tempfile.TemporaryDirectory() as scratch:
        for project in arguments.projects:
            root = unpack(project, arguments.keep or Path(scratch))
            report, seconds = check(root)
            report, seconds = check(root) if arguments.timed else (report, seconds)
            severe = [
                each for each in report["findings"] if each["severity"] in ("critical", "high")
            ]
            absent = [each for each in severe if each["type"] in API_TYPES]
            critical = [each for each in severe if each["severity"] == "critical"]
            lines += report["code"]["lines"]
            api_total += len(absent)
            criticals += len(critical)
            print(
                f"{project}: {report['code']['lines']:,} lines in {seconds:.1f} s,"
                f" {len(absent)} 'does not exist', {len(critical)} critical,"
                f" {len(severe)} high or worse{'' if report['complete'] else ', incomplete'}",
                flush=True,
            )
            for each in severe if arguments.show else ():
                at = each["location"]
                print(f"  {at['file']}:{at['line']} {each['rule']}: {each['message']}")
    print(f"{lines:,} lines: {api_total} 'does not exist' findings, {criticals} critical")


if __name__ == "__main__":
    services.turn_off()
    main()
