"""The options that every benchmark takes."""

from typing import Annotated

from msgspec import Meta, Struct

from sayso.core.settings import Seconds

MissCost = Annotated[float, Meta(ge=0.01, le=100)]


class BenchmarkOptions(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Each field is a flag and a key of the config file. docs/benchmarks.md describes them."""

    models: tuple[str, ...] = ()
    data: str | None = None
    limit: Annotated[int, Meta(ge=1)] | None = None
    seed: int = 0
    results: str = "results"
    workers: Annotated[int, Meta(ge=1, le=256)] = 4
    batch_size: Annotated[int, Meta(ge=1, le=10_000)] | None = None
    timeout: Seconds | None = None


class DetectorOptions(BenchmarkOptions, frozen=True, kw_only=True):
    detectors: Annotated[tuple[str, ...], Meta(min_length=1)] = ("fast",)
