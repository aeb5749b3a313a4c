"""Reads a definition's own text, which summaries leave out: its docstring and its annotations."""

import ast
import copy
import inspect
import re
import sys
from collections.abc import Iterator
from functools import lru_cache
from importlib import import_module

from sayso.core.errors import InputError
from ..frameworks import numpy
from ..inference.search_path import SearchPath
from ..parse import syntax
from ..parse.expressions import FunctionNode, chain_of, last_name, string_of
from ..symbols.entities import ClassRef, FunctionRef, ModuleRef
from ..symbols.model import ParamKind
from ..symbols.summary import DefinitionReader

Defined = ModuleRef | ClassRef | FunctionRef
_Node = ast.Module | ast.ClassDef | FunctionNode

_LENDS_DOCSTRING = re.compile(r"(?i)doc|append|wraps")
_MAX_SIGNATURES = 6


def docstring(search_path: SearchPath, entity: Defined, depth: int = 0) -> str | None:
    """Return its own docstring, or that of what it overrides, describes or borrows from."""
    for each in _docstring_sources(search_path, entity):
        module = each.module
        for node in _nodes(each):
            own = ast.get_docstring(node)
            lent = _borrowed(search_path, module, node, depth) if len(own or "") < 80 else None
            if text := max(own or "", lent or "", key=len):
                return text
    return None


def docstring_of_compiled(
    search_path: SearchPath, module: ModuleRef, path: tuple[str, ...]
) -> str | None:
    """Return the docstring of something without source. `path` leads to it from the module."""
    if module.root.role == "stdlib":
        return _from_this_interpreter(module.name, path)
    package = search_path.release_of(module)
    if not package or not path:
        return None
    files = sorted(each for each in package.files.paths if "doc" in each.rpartition("/")[2])
    found = (numpy.added_docstring(package.text(each), path) for each in files)
    return next((inspect.cleandoc(each) for each in found if each is not None), None)


def signatures(name: str, function: FunctionRef, is_constructor: bool = False) -> tuple[str, ...]:
    """Return the signatures as written, with overloads only where there is no body."""
    nodes = [each for each in _nodes(function) if isinstance(each, FunctionNode)]
    real = [each for each in nodes if "overload" not in map(last_name, each.decorator_list)]
    first = function.variants[0]
    is_bound = function.owner and not first.has_decorator("staticmethod")
    leading = first.parameters[:1]
    takes_self = bool(is_bound and leading and leading[0].kind <= ParamKind.EITHER)
    shown = (_signature(name, each, takes_self, is_constructor) for each in real or nodes)
    return tuple(dict.fromkeys(shown))[:_MAX_SIGNATURES]


def _signature(name: str, node: FunctionNode, takes_self: bool, is_constructor: bool) -> str:
    arguments = copy.copy(node.args)
    if takes_self and arguments.posonlyargs:
        arguments.posonlyargs = arguments.posonlyargs[1:]
    elif takes_self:
        arguments.args = arguments.args[1:]
    result = f" -> {ast.unparse(node.returns)}" if node.returns and not is_constructor else ""
    lead = "async " if isinstance(node, ast.AsyncFunctionDef) else ""
    return f"{lead}{name}({ast.unparse(arguments)}){result}"


def _docstring_sources(search_path: SearchPath, entity: Defined) -> Iterator[Defined]:
    inherited: list[object] = [entity]
    if isinstance(entity, FunctionRef) and entity.owner:
        bases = [each for each in entity.owner.ancestors() if each.name != "object"][1:]
        inherited += (each.member(entity.name) for each in bases)
    for each in inherited:
        if not isinstance(each, Defined):
            continue
        yield each
        module = each.module
        written = search_path.running_stdlib if module.root.role == "stdlib" else search_path.source
        for resolver in (written, search_path.stubs):
            other: object = resolver.module(module.name)
            for name in _path_of(each):
                other = other.member(name) if isinstance(other, ModuleRef | ClassRef) else None
            if isinstance(other, Defined):
                yield other


def _path_of(entity: Defined) -> list[str]:
    if isinstance(entity, ModuleRef):
        return []
    return (entity.path if isinstance(entity, FunctionRef) else entity.name).split(".")


def _nodes(entity: Defined) -> list[_Node]:
    """Return the statements that define it, for the Python in use."""
    module = entity.module
    reader = DefinitionReader("", module.finder.python, module.is_stub, {})
    nodes: list[_Node] = [_tree(module.text)]
    for name in _path_of(entity):
        nodes = [
            each
            for node in nodes
            for each in reader.statements(node.body)
            if isinstance(each, ast.ClassDef | FunctionNode) and each.name == name
        ]
    return nodes


@lru_cache(maxsize=12)
def _tree(text: str) -> ast.Module:
    try:
        return syntax.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError, InputError):
        return ast.Module([], [])


def _borrowed(search_path: SearchPath, module: ModuleRef, node: _Node, depth: int) -> str | None:
    """Return the docstring that a decorator copies from a function or a string of the module."""
    for decorator in getattr(node, "decorator_list", ()) if depth < 3 else ():
        is_call = isinstance(decorator, ast.Call)
        is_lender = is_call and _LENDS_DOCSTRING.search(last_name(decorator))
        chain = chain_of(decorator.args[0]) if is_lender and decorator.args else ()
        lender = module.evaluate(chain[:-1] if chain[-1:] == ("__doc__",) else chain)
        if isinstance(lender, ClassRef | FunctionRef):
            return docstring(search_path, lender, depth + 1)
        for each in _tree(module.text).body if chain else ():
            is_it = isinstance(each, ast.Assign) and chain_of(each.targets[0]) == chain
            if is_it and (text := string_of(getattr(each, "value", None))):
                return inspect.cleandoc(text)
    return None


def _from_this_interpreter(module: str, path: tuple[str, ...]) -> str | None:
    """Read a docstring from a module that is loaded or built in, so that no file is run."""
    if module not in sys.modules and module not in sys.builtin_module_names:
        return None
    found: object = import_module(module)
    for name in path:
        found = inspect.getattr_static(found, name, None)
    is_documented = callable(found) or inspect.isdatadescriptor(found) or inspect.ismodule(found)
    return inspect.getdoc(found) if is_documented else None
