"""Finds the definition that confirms a module, a member or a keyword."""

from sayso.code.languages.python.resolve.binding import functions_called, keywords_of
from sayso.code.languages.python.resolve.search_path import SearchPath
from sayso.code.languages.python.symbols.entities import (
    ClassRef,
    Entity,
    FunctionRef,
    Gap,
    Instance,
    ModuleRef,
)
from sayso.code.languages.python.symbols.model import Value
from sayso.core.claims import Confirmed

_MAX_FORWARDS = 4


def confirm_module(world: SearchPath, name: str) -> Confirmed | None:
    module = world.source.module(name)
    if isinstance(module, ModuleRef):
        return Confirmed(f"it is {module.path or 'a namespace package'}", world.product(module))
    # Every name below a compiled module is opaque too, so only the module's own name counts.
    for shelf in world.packages if module is Gap.OPAQUE else ():
        if (release := shelf.release) and name in release.opaque:
            return Confirmed("it is a compiled module", f"{release.name} {release.version}")
    return None


def confirm_member(world: SearchPath, receiver: Entity, name: str) -> Confirmed | None:
    if isinstance(receiver, ModuleRef):
        return _in_module(world, receiver, name)
    if isinstance(receiver, Instance):
        return _in_class(world, receiver.of, name) or _served(world, receiver.of, name)
    if isinstance(receiver, ClassRef):
        return _in_class(world, receiver, name) or _in_metaclass(world, receiver, name)
    return None


def is_only_on_instances(world: SearchPath, cls: ClassRef, name: str) -> bool:
    """Whether all that defines a member of the class is an assignment through `self`."""
    found = [x for each in (cls, *cls.ancestors()) for x in each.definition.members.get(name, ())]
    is_assigned = all(isinstance(each, Value) and each.on_instance for each in found)
    return is_assigned and not _in_metaclass(world, cls, name)


def confirm_keyword(
    world: SearchPath, function: FunctionRef, keyword: str, depth: int = 0
) -> Confirmed | None:
    """By a parameter of the function, or of one that it passes its `**kwargs` to."""
    if any(keyword in keywords_of(each) for each in function.variants):
        return Confirmed(f"it is a parameter of {function.path}", world.product(function.module))
    spreads = [each.spread for each in function.variants if each.spread]
    if any(keyword in each.read for each in spreads):
        return Confirmed(f"{function.path} reads it by name", world.product(function.module))
    forwards = (each for spread in spreads for each in spread.forwards if depth < _MAX_FORWARDS)
    for forward in forwards:
        for target in functions_called(function.evaluate(forward.callee)):
            if found := confirm_keyword(world, target, keyword, depth + 1):
                return found
    return None


def defined_in(world: SearchPath, module: ModuleRef, name: str) -> Confirmed:
    verb = "declared" if module.is_stub else "defined"
    where = f" in {module.path}" if module.path else ""
    return Confirmed(f"{name} is {verb}{where}", world.product(module))


def _in_module(world: SearchPath, module: ModuleRef, name: str) -> Confirmed | None:
    found = module.member(name)
    if found is Gap.ABSENT or found is Gap.HIDDEN:
        return _served(world, module, name)
    if isinstance(found, ClassRef | FunctionRef):
        return defined_in(world, found.module, found.name)
    if isinstance(found, ModuleRef):
        return confirm_module(world, found.name)
    if name in module.summary.members or name in module.names():
        return Confirmed(f"{module.path or 'the program'} offers {name}", world.product(module))
    return confirm_module(world, f"{module.name}.{name}")


def _in_class(world: SearchPath, cls: ClassRef, name: str) -> Confirmed | None:
    owners = [cls] if name in cls.definition.members else cls.ancestors()
    owner = next((each for each in owners if name in each.definition.members), None)
    return defined_in(world, owner.module, f"{owner.name}.{name}") if owner else None


def _in_metaclass(world: SearchPath, cls: ClassRef, name: str) -> Confirmed | None:
    metaclass = cls.metaclass
    if not isinstance(metaclass, ClassRef):
        metaclass = world.source.find("builtins", "type")
    return _in_class(world, metaclass, name) if isinstance(metaclass, ClassRef) else None


def _served(world: SearchPath, owner: ModuleRef | ClassRef, name: str) -> Confirmed | None:
    if not (hook := owner.catch_all) or name not in hook.served:
        return None
    module = owner if isinstance(owner, ModuleRef) else owner.module
    return Confirmed(f"the `__getattr__` of {owner.name} lists it", world.product(module))
