import platform
import subprocess
import sys

import pytest

# A process of its own, whose heap has no holes but these.
HOLES = """
import psutil
from sayso.server.memory import release_free_memory

blocks = [bytearray(b"x" * 50_000) for _ in range(1000)]
kept = blocks[9::10]
del blocks
before = psutil.Process().memory_info().rss
release_free_memory()
print(before - psutil.Process().memory_info().rss)
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc's heap is trimmed")
def test_holes_in_the_heap_go_back_to_the_system():
    assert int(subprocess.check_output([sys.executable, "-c", HOLES])) > 30_000_000
