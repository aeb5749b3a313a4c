"""The rules about runs. They find nothing without `--run`."""

from sayso.code.rules.execution.failed_build import failed_build
from sayso.code.rules.execution.failed_test import failed_test
from sayso.code.rules.execution.over_limit import over_limit
from sayso.code.rules.execution.runtime_error import runtime_error
from sayso.code.rules.execution.wrong_output import wrong_output

RULES = (failed_build, failed_test, over_limit, runtime_error, wrong_output)
