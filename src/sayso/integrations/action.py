"""For the GitHub Action: one report as SARIF, annotations, the job's summary and outputs."""

import os
import sys
from pathlib import Path

import msgspec

from sayso.core.report import Report
from sayso.render.github import render_github
from sayso.render.markdown import render_markdown
from sayso.render.sarif import render_sarif


def publish(saved: Path, sarif: Path) -> None:
    report = msgspec.json.decode(saved.read_bytes(), type=Report)
    sarif.write_text(render_sarif(report), encoding="utf-8")
    with Path(os.environ["GITHUB_STEP_SUMMARY"]).open("a", encoding="utf-8") as summary:
        print(render_markdown(report), file=summary)
    with Path(os.environ["GITHUB_OUTPUT"]).open("a", encoding="utf-8") as outputs:
        print(f"decision={report.decision}", file=outputs)
        print(f"coverage={msgspec.json.encode(report.coverage).decode()}", file=outputs)
    sys.stdout.buffer.write(f"{render_github(report)}\n".encode())


if __name__ == "__main__":
    publish(*map(Path, sys.argv[1:]))
