"""Every benchmark, by name. Each is the `BENCHMARK` of the module or folder of its name."""

from importlib import import_module

from sayso.benchmarks.interface import AnyBenchmark
from sayso.core.errors import InputError
from sayso.core.spelling import require_known

NAMES = ("faithbench", "summaries", "confabulation", "code", "cases")


def find_benchmark(name: str) -> type[AnyBenchmark]:
    if name.endswith(".jsonl"):
        raise InputError(f"to score a file of labelled cases, use: evaluate cases --data {name}")
    require_known(name, NAMES, f"benchmark `{name}`")
    kind: type[AnyBenchmark] = import_module(f"sayso.benchmarks.{name}").BENCHMARK
    return kind
