"""Runs every look-up on one program."""

from sayso.code.facts.apis import BadSyntax
from sayso.code.languages.python.project.unit import Unit
from sayso.code.languages.python.resolve.calls import look_up_calls
from sayso.code.languages.python.resolve.context import Context
from sayso.code.languages.python.resolve.deprecations import look_up_deprecations
from sayso.code.languages.python.resolve.indirect import look_up_indirect_uses
from sayso.code.languages.python.resolve.members import look_up_attributes, look_up_imported_names
from sayso.code.languages.python.resolve.modules import look_up_modules
from sayso.code.languages.python.resolve.names import look_up_names
from sayso.code.languages.python.resolve.portability import look_up_fragile_uses
from sayso.code.languages.python.resolve.writes import look_up_writes


def look_up(inquiry: Context, unit: Unit, prompt: str) -> None:
    _note_syntax_errors(inquiry)
    look_up_modules(inquiry, unit)
    look_up_imported_names(inquiry)
    look_up_attributes(inquiry)
    look_up_writes(inquiry)
    look_up_indirect_uses(inquiry)
    look_up_calls(inquiry)
    look_up_deprecations(inquiry)
    look_up_fragile_uses(inquiry)
    look_up_names(inquiry, prompt)
    botocore = inquiry.world.provider("botocore")
    if botocore and botocore.release:
        from sayso.code.languages.python.frameworks.boto3 import look_up_aws_calls

        look_up_aws_calls(inquiry, botocore.release)


def _note_syntax_errors(inquiry: Context) -> None:
    """The program parsed, so these are for the target version, or found only by the compiler."""
    program = inquiry.scene.program
    for complaint in inquiry.scene.complaints:
        # An excerpt may well `return` or `await` with no function around it.
        is_too_new = "on Python 3" in complaint.message
        if complaint.rule == "invalid-syntax" and (is_too_new or program.kind == "file"):
            place = program.span(*complaint.start, *complaint.end)
            inquiry.facts.append(BadSyntax(complaint.message, place))
