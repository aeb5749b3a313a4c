"""Starts a job under `supervisor.py`."""

import marshal
import os
import sys
from pathlib import Path
from typing import Any

from sayso.sandbox.interface import Launch, ScratchFolder

EXTRA_PROCESSES = 256
"""A margin, since the kernel counts all of a user's processes. The watchdog is exact."""


def supervised(plan: dict[str, Any], box: ScratchFolder) -> Launch:
    lifeline, ours = os.pipe()
    script = Path(__file__).with_name("supervisor.py")
    encoded = marshal.dumps(plan | {"lifeline": lifeline}).hex()
    return Launch(
        command=[sys.executable, "-I", "-S", str(script), encoded],
        top=str(box.path),
        helpers=1,
        inherited=(lifeline,),
        held=(ours,),
    )
