"""One call, with the functions that get its arguments."""

import ast
from functools import cached_property

from ..symbols.entities import ClassRef, FunctionRef, Instance, ModuleRef
from ..symbols.model import Function
from ..symbols.signatures import functions_called
from .api_calls import api_name
from .context import LookupContext
from .members import library_ancestor
from .other_releases import Query

_LONGEST_NAME = 50


class CallSite:
    def __init__(
        self, context: LookupContext, node: ast.Call, callee: ClassRef | FunctionRef
    ) -> None:
        self.context = context
        self.node = node
        self.callee = callee
        self.functions = functions_called(callee)
        self.keywords = {each.arg: each for each in node.keywords if each.arg}

    @cached_property
    def name(self) -> str:
        """`Class.method` for a method, and otherwise what the program wrote."""
        callee, written = self.callee, self.node.func
        if isinstance(callee, ClassRef):
            return callee.name
        cls = callee.receiving_class or callee.owner
        if cls and isinstance(written, ast.Attribute):
            [receiver, *_] = self.context.model.entities(written.value)
            if not isinstance(receiver, ModuleRef):
                return f"{cls.name}.{callee.name}"
        text = ast.unparse(written)
        return text if len(text) < _LONGEST_NAME else callee.name

    @property
    def api(self) -> str | None:
        return api_name(self.context.model, self.node.func, self.callee)

    def overrides(self, function: FunctionRef) -> list[FunctionRef]:
        """Return the same method in subclasses, any of which the receiver may really be."""
        receiver = function.receiver
        is_constructor = isinstance(self.callee, ClassRef)
        if is_constructor or not isinstance(receiver, Instance) or receiver.exact:
            return []
        methods = subclass_methods(self.context, receiver, function.name)
        return [each for each in methods if not any(map(_only_passes_on, each.variants))]


def subclass_methods(context: LookupContext, receiver: Instance, name: str) -> list[FunctionRef]:
    subclasses = context.search_path.subclasses_defining(receiver.of, name)
    methods = ((cls, cls.member(name)) for cls in subclasses)
    return [each.on(Instance(cls)) for cls, each in methods if isinstance(each, FunctionRef)]


def keyword_query(function: FunctionRef, keyword: str) -> tuple[ModuleRef, Query]:
    """Return the query for whether other releases took the keyword."""
    cls = function.receiving_class or function.owner
    if cls is None:
        return function.module, Query(function.module.name, (function.name,), keyword)
    cls = library_ancestor(cls)
    return cls.module, Query(cls.module.name, (*cls.name.split("."), function.name), keyword)


def _only_passes_on(function: Function) -> bool:
    flow = function.kwargs_flow
    return flow is not None and len(function.parameters) <= 3 and not flow.read
