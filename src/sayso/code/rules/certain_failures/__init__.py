"""The rules for failures that need no run to be certain."""

from sayso.code.rules.certain_failures.absurd_allocation import absurd_allocation
from sayso.code.rules.certain_failures.endless_loop import endless_loop
from sayso.code.rules.certain_failures.endless_recursion import endless_recursion
from sayso.code.rules.certain_failures.out_of_range import out_of_range

RULES = (absurd_allocation, endless_loop, endless_recursion, out_of_range)
