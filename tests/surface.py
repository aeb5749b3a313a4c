"""Lists what sayso exposes to programs, a line each.

`promises/surface.txt` has the lines that the user docs show, and only those are promised. Add a
line there when a page shows something new: `python tests/surface.py` prints the candidates.
"""

import json
from inspect import isclass, signature
from pathlib import Path

import click
import msgspec

PROMISED = Path(__file__).parent / "promises" / "surface.txt"


def exposed():
    return {*_python(), *_commands(), *_settings(), *_routes(), *_reports(), *_tools()}


def promised():
    return set(PROMISED.read_text("utf-8").splitlines())


def _python():
    import sayso
    from sayso import guard, testing

    for module in (sayso, guard, testing):
        for name in module.__all__:
            yield from _object(f"python {module.__name__}.{name}", getattr(module, name))


def _object(line, thing):
    yield line
    if isclass(thing) and issubclass(thing, msgspec.Struct):
        yield from (f"{line}.{field}" for field in thing.__struct_fields__)
    elif callable(thing) and not (isclass(thing) and issubclass(thing, Exception)):
        parameters = [each for each in signature(thing).parameters.values() if each.name != "self"]
        for at, each in enumerate(parameters):
            if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY):
                yield f"{line}({each.name}=)"
            if each.kind in (each.POSITIONAL_OR_KEYWORD, each.POSITIONAL_ONLY):
                yield from (f"{line}({each.name} at {at})", f"{line}(at {at})")
    for name, member in vars(thing).items() if isclass(thing) else ():
        if name[0] != "_":
            yield from _object(f"{line}.{name}", member)


def _commands():
    from sayso.cli.main import sayso

    for alias in ("hallucinations-detailed", "code-quality-report"):
        yield from _command(f"command sayso {alias}", sayso.get_command(None, alias))
    yield from _command("command sayso", sayso)


def _command(line, command):
    yield line
    for parameter in command.params:
        is_option = isinstance(parameter, click.Option)
        for name in (*parameter.opts, *parameter.secondary_opts) if is_option else ["ARGUMENT"]:
            yield f"{line} {name}"
            yield from (f"{line} {name} {each}" for each in getattr(parameter.type, "choices", ()))
    for name in command.list_commands(None) if isinstance(command, click.Group) else ():
        yield from _command(f"{line} {name}", command.get_command(None, name))


def _settings():
    from sayso.catalog import all_rules
    from sayso.core.settings import Settings

    yield from (f"rule {name}" for name in all_rules())
    yield from _fields("setting", msgspec.json.schema(Settings)["$defs"])


def _routes():
    from sayso.server.app import routed_app

    description = routed_app().openapi()
    for path, operations in description["paths"].items():
        for method, operation in operations.items():
            yield (line := f"route {method.upper()} {path}")
            yield from (f"{line} {each['name']}" for each in operation.get("parameters", ()))
    yield from _fields("field", description["components"]["schemas"])


def _reports():
    from sayso.render.schema import render_schema

    for name in ("report", "case"):
        yield from _fields("field", json.loads(render_schema(name))["$defs"])


def _fields(kind, definitions):
    for name, definition in definitions.items():
        for field, schema in definition["properties"].items():
            yield f"{kind} {name}.{field}"
            for part in (schema, *schema.get("anyOf", ())):
                yield from (f"{kind} {name}.{field} {value}" for value in part.get("enum", ()))


def _tools():
    from sayso.integrations.mcp_server import McpTools

    for name, tool in vars(McpTools).items():
        yield from _object(f"mcp {name}", tool) if name[0] != "_" else ()


if __name__ == "__main__":
    print(*sorted(exposed() - promised()), sep="\n")
