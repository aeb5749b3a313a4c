"""What the quality rules say about folders of real, presumably sound, code.

    python benchmarks/quality_noise.py [--show SEVERITY] FOLDER...

Only these rules run, so no package is fetched. The time is CPU time, ruff's included.
"""

import argparse
import os
from collections import Counter
from pathlib import Path

import services

from sayso.code.analyses.truncation import truncation_facts
from sayso.code.languages.javascript.analyses.run_all import analyse
from sayso.code.languages.javascript.parse.modules import read_modules
from sayso.code.languages.javascript.parse.sources import sources_of
from sayso.code.languages.python.analyses import run_all as python
from sayso.code.languages.python.parse.usage import Usage
from sayso.code.languages.python.project.parsed_unit import ParsedUnit
from sayso.code.languages.python.reader import read_python
from sayso.code.rules.quality import RULES
from sayso.core.case import Case
from sayso.core.errors import InputError
from sayso.core.report import SEVERITIES
from sayso.core.settings import Settings
from sayso.core.text import read_text
from sayso.input.document import Input
from sayso.input.languages import language_of_file


def read_folder(folder):
    files = {}
    for path in sorted(folder.rglob("*")):
        is_code = language_of_file(path.name) in ("Python", "JavaScript", "TypeScript", "Markdown")
        if is_code and path.is_file():
            try:
                files[path.relative_to(folder).as_posix()] = read_text(path)
            except InputError as error:
                print(f"skipped: {error}")
    return Case(files=files)


def cpu():
    return sum(os.times()[:4])


def run_rules(case):
    """Return the findings, and the seconds that they add to a check."""
    given = Input(case)
    units = [
        ParsedUnit(x, "", list(map(Usage, x.programs))) for x in read_python(given, None).units
    ]
    modules = read_modules(sources_of(given), None).separate
    started = cpu()
    lint = python.start_lint([each for x in units for each in x.unit.programs], Settings())
    for each in units:
        python.analyse(each, lint)
    assert not any(each.result.unchecked for each in units)
    facts = [fact for each in units for fact in each.result.facts]
    facts += truncation_facts(given.documents)
    facts += [fact for module in modules for fact in analyse(module, "")]
    return [finding for rule in RULES for finding in rule(facts)], cpu() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--show", choices=SEVERITIES, default="high", help="list from this one up")
    options = parser.parse_args()
    rows = []
    for folder in options.folders:
        case = read_folder(folder)
        findings, seconds = run_rules(case)
        for each in findings:
            if SEVERITIES.index(each.severity) <= SEVERITIES.index(options.show):
                at = each.location
                place = f"{folder.name}/{at.file}:{at.line}"
                print(f"{each.severity} {each.rule} {place}: {at.snippet.strip()[:100]}")
        counts = Counter(each.severity for each in findings)
        lines = sum(text.count("\n") for text in case.files.values())
        cells = [f"{lines:,}", *(str(counts[each]) for each in SEVERITIES[:4]), f"{seconds:.2f}"]
        rows.append(f"| {folder.name} | {' | '.join(cells)} |")
    print("| Project | Lines | Critical | High | Medium | Low | CPU, s |", *rows, sep="\n")


if __name__ == "__main__":
    services.turn_off()
    main()
