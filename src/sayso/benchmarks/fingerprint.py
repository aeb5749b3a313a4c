"""Digests that tell whether two runs, or a run and a checkpoint, are of the same thing."""

import hashlib
import re
from typing import Any

import msgspec

from sayso.benchmarks.interface import Benchmark
from sayso.benchmarks.options import Options
from sayso.core.settings import Settings

# The entrant and the items stand for those of these that matter.
_NEUTRAL_OPTIONS = {*Options.__struct_fields__, "detectors"}
_NEUTRAL_SETTING = re.compile(
    r"(.*_)?(keys?|secret|token|timeout|concurrency|retries|threads)|webhook_.*|"
    r"home|offline|server|database_url|benchmark_data_url"
)
"""A new key or a longer time-out is often just why a run is resumed."""
_UNSET = re.compile(rb',"(?:masked":false|read_error":null|unreadable":\{\})')
"""Fields of a case that format 1 lacks. Left unset, they must not change a saved run's digest."""


def digest(value: object) -> str:
    encoded = _UNSET.sub(b"", msgspec.json.encode(value, order="sorted"))
    return hashlib.sha256(encoded).hexdigest()[:16]


def fingerprint(benchmark: Benchmark[Any, Any, Any], settings: Settings, *more: object) -> str:
    """Only of what the user chose, so that it outlives a release which adds a setting."""
    neutral = _NEUTRAL_OPTIONS | benchmark.scoring_options
    options = {name: v for name, v in _chosen(benchmark.options).items() if name not in neutral}
    return digest([benchmark.name, benchmark.prompts, options, _chosen(settings), more])


def _chosen(table: msgspec.Struct) -> dict[str, object]:
    usual, chosen = type(table)(), {}
    for name, value in msgspec.structs.asdict(table).items():
        if isinstance(value, msgspec.Struct):
            value = _chosen(value) or getattr(usual, name)
        if value != getattr(usual, name) and not _NEUTRAL_SETTING.fullmatch(name):
            chosen[name] = value
    return chosen
