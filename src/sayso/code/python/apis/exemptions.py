"""The reasons to answer unknown where a Python name looks absent.

Each names a real package that needs it. tests/code/test_exemptions.py checks that it does.
"""

from sayso.core.claims import Unknown

_RUN = "Run the code, with --run."
_ANNOTATE = "Annotate the value with its own class."

# What the program does.
GUARDED_USE = Unknown(
    "guarded-use",
    "the program is ready for it to be missing",
    _RUN,
    "",
)
SET_BY_PROGRAM = Unknown(
    "set-by-program",
    "the program sets it, patches it or tests for it",
    _RUN,
    "",
)
COMPUTED_ATTRIBUTES = Unknown(
    "computed-attributes",
    "the program sets attributes of the object by computed names",
    _RUN,
    "",
)
REGISTERED_NAME = Unknown(
    "registered-name",
    "the program registers a definition of that name with the object",
    _RUN,
    "",
)
KNOWN_BY_DEFAULT = Unknown(
    "known-by-default",
    "the parameter's type is known only from its default",
    _ANNOTATE,
    "",
)
PARTIAL_CLASS = Unknown(
    "partial-class",
    "the class may be a mixin, or shown only in part",
    "Check the whole project, and declare what a mixin relies on.",
    "",
)
INJECTED_NAME = Unknown(
    "injected-name",
    "a host or a library may put the name among the built-ins",
    "Import or declare it.",
    "",
)

# Declarations that are not the whole truth.
UNCONFIRMED_ABSENCE = Unknown(
    "unconfirmed-absence",
    "the source lacks it, but the type checker does not find it missing",
    _RUN,
    "",
)
SPECIAL_NAME = Unknown(
    "special-name",
    "the interpreter supplies many names that start with two underscores",
    _RUN,
    "",
)
PRIVATE_NAME = Unknown(
    "private-name",
    "stubs leave private names out",
    "Use a public name.",
    "",
)
OMITTED_FROM_STUB = Unknown(
    "omitted-from-stub",
    "the stub lacks it, but the code behind the stub may have it",
    _RUN,
    "",
)
OLD_PYTHON = Unknown(
    "old-python",
    "the standard library of so old a Python is not described",
    "Check for a newer Python.",
    "",
)

# Classes.
UNREAD_BASE = Unknown(
    "unread-base",
    "a base class could not be read",
    "Declare or pin the package of the base class.",
    "",
)
METACLASS = Unknown(
    "metaclass",
    "its metaclass may supply the member",
    _RUN,
    "",
)
GETATTR_HOOK = Unknown(
    "getattr-hook",
    "a `__getattr__` may supply it",
    _RUN,
    "",
)
INTERFACE = Unknown(
    "interface",
    "the type is an interface, and what stands behind it may have more",
    _ANNOTATE,
    "",
)
ATTRIBUTE_BAG = Unknown(
    "attribute-bag",
    "the class exists to be given attributes",
    _RUN,
    "",
)
ABSTRACT_BASE = Unknown(
    "abstract-base",
    "the class is mostly abstract, so the object is of some subclass",
    _ANNOTATE,
    "",
)
SUBCLASS = Unknown(
    "subclass",
    "a subclass has it, and the object may be of that class",
    _ANNOTATE,
    "",
)
GENERATED_MEMBERS = Unknown(
    "generated-members",
    "the class makes members at run time",
    _RUN,
    "",
)
FIELD_DECORATOR = Unknown(
    "field-decorator",
    "a field is declared as its value, but is an object with decorators",
    _RUN,
    "",
)
PATCHED = Unknown(
    "patched",
    "a package or the project sets that name from outside",
    _RUN,
    "",
)
KEYWORD_SETTER = Unknown(
    "keyword-setter",
    "a method turns a keyword of that name into an attribute",
    _RUN,
    "",
)

# Modules.
NAMESPACE_PACKAGE = Unknown(
    "namespace-package",
    "another distribution may add to this namespace package",
    "Declare or pin the distribution that has it.",
    "",
)
IMPORT_HOOK = Unknown(
    "import-hook",
    "the package changes how its modules are imported",
    _RUN,
    "",
)
COMPILED_MODULE = Unknown(
    "compiled-module",
    "compiled code may supply it",
    _RUN,
    "",
)
DYNAMIC_MODULE = Unknown(
    "dynamic-module",
    "the module makes or copies names at run time",
    _RUN,
    "",
)
BUILT_MODULE = Unknown(
    "built-module",
    "the project has no such file, but a build may make it",
    "Check after the build.",
    "",
)

# Calls.
DECORATED_FUNCTION = Unknown(
    "decorated-function",
    "a decorator may change what the function takes",
    _RUN,
    "",
)
CALLABLE_MODULE = Unknown(
    "callable-module",
    "the module may make itself callable",
    _RUN,
    "",
)
DECLARED_WITHOUT_SELF = Unknown(
    "declared-without-self",
    "an interface may declare its methods without `self`",
    _RUN,
    "",
)
