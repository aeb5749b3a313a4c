"""Reviews sources in a process of their own, since ast-grep cannot be interrupted in ours."""

import os
import pickle
import sys
from collections.abc import Sequence
from pathlib import Path

from sayso.code.facts import Fact
from sayso.code.languages.javascript.parse.sources import Source
from sayso.code.tools.child_process import output_of

_IMPORT_ROOT = Path(__file__).parents[__package__.count(".") + 1]


def review_apart(sources: Sequence[Source], prompt: str, timeout: float) -> list[Fact]:
    """Raises UnavailableError if the process hangs or dies."""
    roots = os.pathsep.join(filter(None, [str(_IMPORT_ROOT), os.environ.get("PYTHONPATH")]))
    command = [sys.executable, "-P", "-m", __name__]  # -P keeps the checked project off the path.
    variables = os.environ | {"PYTHONPATH": roots}
    given = pickle.dumps((sources, prompt))
    facts: list[Fact] = pickle.loads(
        output_of("ast-grep", command, timeout, variables, given=given)
    )
    return facts


def _main() -> None:
    from sayso.code.languages.javascript.analyses.run_all import review

    sources, prompt = pickle.load(sys.stdin.buffer)
    pickle.dump([fact for source in sources for fact in review(source, prompt)], sys.stdout.buffer)


if __name__ == "__main__":
    _main()
