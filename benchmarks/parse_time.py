"""Times `sayso check` on input that makes parsers slow, in each form that the input can take.

    python benchmarks/parse_time.py [--kilobytes 95] [--timeout 60] [FRAGMENT ...]

Each check has a process of its own. Run one JavaScript check first, so that the compiler is cached.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import services

FRAGMENTS = ("/* a", "/* a\n", "<div>", "<div>\n")
FORMS = {
    "js block": ("a.md", "```js\n{}\n```\n"),
    "js file": ("a.js", "{}\n"),
    "vue script": ("a.vue", "<script>\n{}\n</script>\n"),
    "vue template": ("a.vue", "<template>\n{}\n</template>\n"),
    "plain answer": ("a.md", "{}\n"),
    "html block": ("a.md", "```html\n{}\n```\n"),
    "html file": ("a.html", "{}\n"),
}


def timed(name: str, text: str, timeout: float) -> tuple[float, int]:
    variables = os.environ | {"SAYSO_ANALYSIS_TIMEOUT": str(timeout)}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, name).write_text(text, "utf-8")
        command = [sys.executable, "-m", "sayso", "check", name]
        started = time.perf_counter()
        done = subprocess.run(command, cwd=folder, env=variables, capture_output=True, check=False)
    return time.perf_counter() - started, done.returncode


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fragments", nargs="*", default=FRAGMENTS)
    parser.add_argument("--kilobytes", type=int, default=95)
    parser.add_argument("--timeout", type=float, default=60)
    parser.add_argument("--form", action="append", choices=FORMS)
    args = parser.parse_args()
    services.turn_off()
    print("| Fragment | Form | Seconds | Exit status |\n|---|---|---|---|")
    for fragment in args.fragments:
        text = fragment * (1000 * args.kilobytes // len(fragment))
        for form in args.form or FORMS:
            name, frame = FORMS[form]
            seconds, status = timed(name, frame.format(text), args.timeout)
            print(f"| `{fragment!r}` | {form} | {seconds:.1f} | {status} |", flush=True)


if __name__ == "__main__":
    main()
