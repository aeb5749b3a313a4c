"""Turns parsed JSON or TOML into our data, with errors that name the cause."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, TypeVar

import msgspec

from sayso.core.errors import InputError
from sayso.core.spelling import did_you_mean

S = TypeVar("S", bound=msgspec.Struct)


def convert(data: object, kind: type[S], where: str) -> S:
    """Convert parsed data to a struct, or raise an InputError that starts with `where`."""
    try:
        try:
            return msgspec.convert(data, kind, strict=False)
        except msgspec.ValidationError:  # Respelling is slow, and seldom needed.
            return msgspec.convert(normalize_names(data, kind), kind, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"{where}: {_explain(str(error), kind)}") from error
    except UnicodeEncodeError as error:
        raise InputError(f"{where} holds half of a surrogate pair, which is not text") from error


def normalize_names(data: Any, kind: type[msgspec.Struct]) -> Any:
    """Spell fields and choices as declared, whatever their letter case or separators.

    Names that users choose, such as those of their files, stay as they are.
    """
    return _normalize_names(data, _type_info(kind))


def _normalize_names(data: Any, info: Any) -> Any:
    for part in getattr(info, "types", [info]):
        if isinstance(data, str) and hasattr(part, "values"):
            return next((each for each in part.values if _folded(each) == _folded(data)), data)
        if isinstance(data, list | tuple) and hasattr(part, "item_type"):
            return [_normalize_names(each, part.item_type) for each in data]
        if isinstance(data, dict) and hasattr(part, "value_type"):
            return {name: _normalize_names(each, part.value_type) for name, each in data.items()}
        if isinstance(data, dict) and hasattr(part, "fields"):
            declared = {_folded(field.encode_name): field for field in part.fields}
            table = {}
            for name, value in data.items():
                field = declared.get(_folded(name))
                if field and (name == field.encode_name or field.encode_name not in data):
                    name, value = field.encode_name, _normalize_names(value, field.type)
                table[name] = value
            return table
    return data


def _folded(name: object) -> str:
    return re.sub(r"[-\s]", "_", str(name).strip().lower())


@cache
def _type_info(kind: type[msgspec.Struct]) -> Any:
    return msgspec.inspect.type_info(kind)


def _explain(problem: str, kind: type[msgspec.Struct]) -> str:
    problem = problem.replace("`$.", "`").replace(" - at ", " in ")
    if unknown := re.search(r"unknown field `(.*?)`(.*)", problem):
        known = {field.encode_name for field in _fields(_type_info(kind))}
        return unknown[0] + did_you_mean(unknown[1], known - {unknown[1]})
    if wrong := re.match(r"Invalid enum value (.*) in (`(?:.*\.)?(\w+)(?:\[.*\])?`)", problem):
        named = [each for each in _fields(_type_info(kind)) if each.name == wrong[3]]
        parts = [part for field in named for part in _parts(field.type)]
        choices = dict.fromkeys(value for part in parts for value in getattr(part, "values", ()))
        return f"{wrong[2]} cannot be {wrong[1]}; choose from {', '.join(map(str, choices))}"
    return problem[0].lower() + problem[1:]


def _fields(info: Any) -> list[Any]:
    return [field for part in _parts(info) for field in getattr(part, "fields", ())]


def _parts(info: Any) -> Iterator[Any]:
    """A type, and every type within it."""
    yield info
    inner = [field.type for field in getattr(info, "fields", ())] + list(getattr(info, "types", ()))
    inner += [getattr(info, part) for part in ("item_type", "value_type") if hasattr(info, part)]
    for each in inner:
        yield from _parts(each)
