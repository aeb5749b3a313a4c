"""Runs every look-up on one program."""

from sayso.code.facts.apis import BadSyntax
from sayso.code.languages.python.project.unit import Unit
from sayso.code.languages.python.resolve.calls import look_up_calls
from sayso.code.languages.python.resolve.context import LookupContext
from sayso.code.languages.python.resolve.deprecations import look_up_deprecations
from sayso.code.languages.python.resolve.indirect import look_up_indirect_uses
from sayso.code.languages.python.resolve.members import look_up_attributes, look_up_imported_names
from sayso.code.languages.python.resolve.modules import look_up_modules
from sayso.code.languages.python.resolve.names import look_up_names
from sayso.code.languages.python.resolve.portability import look_up_portability
from sayso.code.languages.python.resolve.writes import look_up_writes


def look_up(context: LookupContext, unit: Unit, prompt: str) -> None:
    _note_syntax_errors(context)
    look_up_modules(context, unit)
    look_up_imported_names(context)
    look_up_attributes(context)
    look_up_writes(context)
    look_up_indirect_uses(context)
    look_up_calls(context)
    look_up_deprecations(context)
    look_up_portability(context)
    look_up_names(context, prompt)
    botocore = context.search_path.provider("botocore")
    if botocore and botocore.release:
        from sayso.code.languages.python.resolve.aws_calls import look_up_aws_calls

        look_up_aws_calls(context, botocore.release)


def _note_syntax_errors(context: LookupContext) -> None:
    """The program parsed, so these are for the target version, or found only by the compiler."""
    program = context.model.program
    for diagnostic in context.model.diagnostics:
        # An excerpt may well `return` or `await` with no function around it.
        is_too_new = "on Python 3" in diagnostic.message
        if diagnostic.rule == "invalid-syntax" and (is_too_new or program.kind == "file"):
            place = program.span(*diagnostic.start, *diagnostic.end)
            context.facts.append(BadSyntax(diagnostic.message, place))
