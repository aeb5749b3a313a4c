"""Finds the definition that confirms a module, a member or a keyword."""

from sayso.core.claims import Confirmed
from ..inference.search_path import SearchPath
from ..symbols.entities import (
    ClassRef,
    Entity,
    FunctionRef,
    Instance,
    ModuleRef,
    Unresolved,
    is_defined,
)
from ..symbols.model import Value
from ..symbols.signatures import functions_called, keywords_of

_MAX_FORWARDS = 4


def confirm_module(search_path: SearchPath, name: str) -> Confirmed | None:
    module = search_path.source.module(name)
    if isinstance(module, ModuleRef):
        where = module.path or "a namespace package"
        return Confirmed(f"it is {where}", search_path.product(module))
    # Every name below a compiled module is opaque too, so only the module's own name counts.
    for root in search_path.packages if module is Unresolved.UNKNOWN else ():
        if (release := root.release) and name in release.opaque:
            return Confirmed("it is a compiled module", f"{release.name} {release.version}")
    return None


def confirm_member(search_path: SearchPath, receiver: Entity, name: str) -> Confirmed | None:
    if isinstance(receiver, ModuleRef):
        return _in_module(search_path, receiver, name)
    if isinstance(receiver, Instance):
        return _in_class(search_path, receiver.of, name) or _served(search_path, receiver.of, name)
    if isinstance(receiver, ClassRef):
        return _in_class(search_path, receiver, name) or _in_metaclass(search_path, receiver, name)
    return None


def is_only_on_instances(search_path: SearchPath, cls: ClassRef, name: str) -> bool:
    """Whether all that defines a member of the class is an assignment through `self`."""
    found = [x for each in (cls, *cls.ancestors()) for x in each.definition.members.get(name, ())]
    is_assigned = all(isinstance(each, Value) and each.on_instance for each in found)
    return is_assigned and not _in_metaclass(search_path, cls, name)


def confirm_keyword(
    search_path: SearchPath, function: FunctionRef, keyword: str, depth: int = 0
) -> Confirmed | None:
    """Confirm it as a parameter of the function, or of one that gets its `**kwargs`."""
    if any(keyword in keywords_of(each) for each in function.variants):
        evidence = f"it is a parameter of {function.path}"
        return Confirmed(evidence, search_path.product(function.module))
    flows = [each.kwargs_flow for each in function.variants if each.kwargs_flow]
    if any(keyword in each.read for each in flows):
        return Confirmed(f"{function.path} reads it by name", search_path.product(function.module))
    forwards = (each for flow in flows for each in flow.forwards if depth < _MAX_FORWARDS)
    for forward in forwards:
        for target in functions_called(function.evaluate(forward.callee)):
            if found := confirm_keyword(search_path, target, keyword, depth + 1):
                return found
    return None


def defined_in(search_path: SearchPath, module: ModuleRef, name: str) -> Confirmed:
    verb = "declared" if module.is_stub else "defined"
    where = f" in {module.path}" if module.path else ""
    return Confirmed(f"{name} is {verb}{where}", search_path.product(module))


def _in_module(search_path: SearchPath, module: ModuleRef, name: str) -> Confirmed | None:
    found = module.member(name)
    if not is_defined(found):
        return _served(search_path, module, name)
    if isinstance(found, ClassRef | FunctionRef):
        return defined_in(search_path, found.module, found.name)
    if isinstance(found, ModuleRef):
        return confirm_module(search_path, found.name)
    if name in module.summary.members or name in module.names():
        where = module.path or "the program"
        return Confirmed(f"{where} offers {name}", search_path.product(module))
    return confirm_module(search_path, f"{module.name}.{name}")


def _in_class(search_path: SearchPath, cls: ClassRef, name: str) -> Confirmed | None:
    owners = [cls] if name in cls.definition.members else cls.ancestors()
    owner = next((each for each in owners if name in each.definition.members), None)
    return defined_in(search_path, owner.module, f"{owner.name}.{name}") if owner else None


def _in_metaclass(search_path: SearchPath, cls: ClassRef, name: str) -> Confirmed | None:
    metaclass = cls.metaclass
    if not isinstance(metaclass, ClassRef):
        metaclass = search_path.source.find("builtins", "type")
    return _in_class(search_path, metaclass, name) if isinstance(metaclass, ClassRef) else None


def _served(search_path: SearchPath, owner: ModuleRef | ClassRef, name: str) -> Confirmed | None:
    if not (hook := owner.getattr_hook) or name not in hook.served:
        return None
    module = owner.module
    return Confirmed(f"the `__getattr__` of {owner.name} lists it", search_path.product(module))
