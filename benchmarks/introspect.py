"""Print what a package really offers, by importing it. `real_names.py` runs this in a venv."""

import contextlib
import importlib
import inspect
import json
import keyword
import pkgutil
import sys
import warnings

MAX_MODULES = 25
SKIPPED = ("_", "test", "conftest", "setup", "example", "bench", "cli", "f2py", "distutils")


def public(names):
    return [n for n in names if n.isidentifier() and n[0] != "_" and not keyword.iskeyword(n)]


def has(owner, name):
    try:
        getattr(owner, name)
    except Exception:
        return False
    return True


def keywords(function):
    try:
        parameters = inspect.signature(function).parameters.values()
    except Exception:
        return []
    return public(p.name for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY))


def invented(owner, names):
    """Return a plausible name, made by crossing the owner's own, that it does not have."""
    crossed = (
        f"{a.partition('_')[0]}_{b.rpartition('_')[2]}"
        for a, b in zip(names, names[3:], strict=False)
    )
    return [name for name in crossed if name.islower() and not has(owner, name)][:1]


def describe(name, seen):
    module = importlib.import_module(name)
    names = [each for each in public(dir(module)) if has(module, each)]
    classes, functions = {}, {}
    for each in names:
        value = getattr(module, each)
        if inspect.isclass(value) and id(value) not in seen:
            members = [member for member in public(dir(value)) if has(value, member)]
            is_closed = not hasattr(value, "__getattr__")
            classes[each] = members, invented(value, members) if is_closed else []
        if (inspect.isclass(value) or inspect.isroutine(value)) and id(value) not in seen:
            functions[each] = keywords(value)
        seen[id(value)] = value
    return {
        "module": name,
        "names": names,
        "invented": invented(module, names),
        "classes": classes,
        "functions": functions,
    }


def main(top):
    warnings.simplefilter("ignore")
    with contextlib.redirect_stdout(sys.stderr):
        path = getattr(importlib.import_module(top), "__path__", [])
    below = [each.name for each in pkgutil.iter_modules(path) if not each.name.startswith(SKIPPED)]
    step = max(1, len(below) // MAX_MODULES)
    described, seen = [], {}
    for name in [top, *(f"{top}.{each}" for each in below[::step])]:
        with contextlib.suppress(BaseException), contextlib.redirect_stdout(sys.stderr):
            described.append(describe(name, seen))
    print(json.dumps(described))


if __name__ == "__main__":
    main(sys.argv[1])
