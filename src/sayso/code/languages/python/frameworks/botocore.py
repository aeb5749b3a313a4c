"""Reads the descriptions of AWS services that botocore ships and builds its clients from."""

import gzip
import json
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

from msgspec import Struct

from sayso.core.cache import Cache
from sayso.core.errors import UnavailableError
from sayso.packages.pypi.release import UnpackedRelease

_FORMAT = 11
"""Raise this when `ServiceModel` changes, so that cached ones are made again."""


class InputShape(Struct, frozen=True, array_like=True, gc=False):
    """A structure's members, or under "" the elements of a list, by the names of their shapes."""

    members: dict[str, str]
    required: tuple[str, ...] = ()


class ServiceModel(Struct, frozen=True):
    operations: dict[str, str | None]
    """The shape of each one's input."""
    shapes: dict[str, InputShape]
    paginated: tuple[str, ...]
    waiters: tuple[str, ...]


def service_names(release: UnpackedRelease, package: str) -> list[str]:
    data = release.root / package / "data"
    return sorted(each.name for each in data.iterdir() if each.is_dir()) if data.is_dir() else []


def load_service(botocore: UnpackedRelease, name: str, store: Cache) -> ServiceModel:
    key = f"{name} {botocore.root.name} {_FORMAT}"
    service = store.get("services", key, ServiceModel)
    if service is None:
        try:
            service = _read(max((botocore.root / "botocore" / "data" / name).iterdir()))
        except (OSError, ValueError, KeyError, EOFError) as error:
            raise UnavailableError(f"botocore's model of {name} cannot be read") from error
        store.put("services", key, service)
    return service


def _read(folder: Path) -> ServiceModel:
    model = _json(folder, "service-2")
    shapes = {}
    for name, shape in model["shapes"].items():
        if shape["type"] == "list":
            shapes[name] = InputShape({"": shape["member"]["shape"]})
        elif shape["type"] == "structure" and not shape.get("document"):
            members = shape["members"]
            filled_in = {key for key, member in members.items() if member.get("idempotencyToken")}
            required = tuple(key for key in shape.get("required", ()) if key not in filled_in)
            inner = {key: member["shape"] for key, member in members.items()}
            shapes[name] = InputShape(inner, required)
    return ServiceModel(
        operations={k: v.get("input", {}).get("shape") for k, v in model["operations"].items()},
        shapes=shapes,
        paginated=tuple(_json(folder, "paginators-1").get("pagination", ())),
        waiters=tuple(_json(folder, "waiters-2").get("waiters", ())),
    )


def _json(folder: Path, stem: str) -> dict:  # type: ignore[type-arg]
    plain, packed = folder / f"{stem}.json", folder / f"{stem}.json.gz"
    if packed.is_file():
        return dict(json.loads(gzip.decompress(packed.read_bytes())))
    return dict(json.loads(plain.read_bytes())) if plain.is_file() else {}


class Customizations:
    """Where botocore and boto3 depart from the models. `read` returns a module's source."""

    def __init__(self, read: Callable[[str], str]) -> None:
        self._read = cache(lambda module: read(module).replace('"', "'"))

    def adds_method(self, service: str, method: str) -> bool:
        handlers = self._read("botocore.handlers")
        return (
            f"class_attributes['{method}']" in self._read("botocore.signers") + handlers
            or f"'{method}'" in self._read(f"boto3.{service}.inject")
            or f".{method}'" in handlers
        )

    def is_alias(self, service: str, keyword: str) -> bool:
        alias = rf"'{re.escape(service)}\.[^'\n]*(\.|': '){keyword}'"
        return bool(re.search(alias, self._read("botocore.handlers")))

    def fills_in(self, name: str) -> bool:
        default = rf"'{name}' not in params|params\.get\('{name}'\) is None|\.{name}': '"
        return bool(re.search(default, self._read("botocore.handlers")))
