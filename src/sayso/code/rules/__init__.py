"""The code rules, one to a file. Each turns the facts of its kind into findings."""

from sayso.code.rules.added_suppression import added_suppression
from sayso.code.rules.certain_failures import RULES as CERTAIN_FAILURE_RULES
from sayso.code.rules.deprecated_api import deprecated_api
from sayso.code.rules.deprecated_package import deprecated_package
from sayso.code.rules.execution import RULES as EXECUTION_RULES
from sayso.code.rules.foreign_api import foreign_api
from sayso.code.rules.missing_import import missing_import
from sayso.code.rules.missing_requirement import missing_requirement
from sayso.code.rules.module_called import module_called
from sayso.code.rules.non_existent_api import non_existent_api
from sayso.code.rules.non_existent_extra import non_existent_extra
from sayso.code.rules.non_existent_package import non_existent_package
from sayso.code.rules.non_existent_version import non_existent_version
from sayso.code.rules.platform_only import platform_only
from sayso.code.rules.private_api import private_api
from sayso.code.rules.python_2_module import python_2_module
from sayso.code.rules.quality import RULES as QUALITY_RULES
from sayso.code.rules.quarantined_package import quarantined_package
from sayso.code.rules.removed_api import removed_api
from sayso.code.rules.suspicious_package import suspicious_package
from sayso.code.rules.syntax_error import syntax_error
from sayso.code.rules.too_new_api import too_new_api
from sayso.code.rules.type_error import type_error
from sayso.code.rules.undeclared_dependency import undeclared_dependency
from sayso.code.rules.undefined_name import undefined_name
from sayso.code.rules.unknown_keyword import unknown_keyword
from sayso.code.rules.unresolved_import import unresolved_import
from sayso.code.rules.wrong_argument_count import wrong_argument_count
from sayso.code.rules.wrong_import_name import wrong_import_name
from sayso.code.rules.yanked_release import yanked_release

RULES = (
    added_suppression,
    deprecated_api,
    deprecated_package,
    foreign_api,
    missing_import,
    missing_requirement,
    module_called,
    non_existent_api,
    non_existent_extra,
    non_existent_package,
    non_existent_version,
    platform_only,
    private_api,
    python_2_module,
    quarantined_package,
    removed_api,
    suspicious_package,
    syntax_error,
    too_new_api,
    type_error,
    undeclared_dependency,
    undefined_name,
    unknown_keyword,
    unresolved_import,
    wrong_argument_count,
    wrong_import_name,
    yanked_release,
    *CERTAIN_FAILURE_RULES,
    *QUALITY_RULES,
    *EXECUTION_RULES,
)
