"""Merges a benchmark's options: flags, then the config file, then presets."""

import tomllib
from collections.abc import Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

from sayso.benchmarks.catalog import NAMES, find_benchmark
from sayso.benchmarks.interface import AnyBenchmark
from sayso.core.errors import InputError
from sayso.core.parsing import parse_toml
from sayso.core.spelling import require_known
from sayso.core.text import read_text
from sayso.core.validation import convert

Layer = dict[str, Any]


def configure_benchmark(
    kind: type[AnyBenchmark],
    flags: Mapping[str, Any],
    file: Path | None = None,
    presets: Sequence[str] = (),
) -> AnyBenchmark:
    """Build the benchmark from its merged options. `flags` has only those that were given."""
    written = _in_file(file, kind) if file else {}
    if file:
        convert(written, kind.options_type, str(file))
    ready = [_preset(name) for name in presets]
    merged = {**written, **flags}
    if ready:
        named = flags.get("models", ())
        merged["models"] = [*(model for preset in ready for model in preset["models"]), *named]
        merged.setdefault("timeout", max(preset["timeout"] for preset in ready))
    return kind(convert(merged, kind.options_type, "options"))


def _preset(name: str) -> Layer:
    presets = tomllib.loads((files(__package__) / "presets.toml").read_text("utf-8"))
    preset: Layer = presets[require_known(name, presets, f"preset `{name}`")]
    return preset


def _in_file(file: Path, kind: type[AnyBenchmark]) -> Layer:
    """Read the top-level keys, overridden by those in the benchmark's own table."""
    whole = {key.lower(): value for key, value in parse_toml(read_text(file), file).items()}
    own = whole.get(kind.name, {})
    if not isinstance(own, dict):
        raise InputError(f"{file}: `{kind.name}` must be a table")
    # Top-level keys may apply only to other benchmarks.
    fields = {f for name in NAMES for f in find_benchmark(name).options_type.__struct_fields__}
    elsewhere = {*NAMES, *fields} - set(kind.options_type.__struct_fields__)
    shared = [(key, v) for key, v in whole.items() if key.replace("-", "_") not in elsewhere]
    layer = {key.lower().replace("-", "_"): value for key, value in (*shared, *own.items())}
    for name in ("data", "results"):
        if isinstance(layer.get(name), str):
            layer[name] = str(file.parent / Path(layer[name]).expanduser())
    return layer
