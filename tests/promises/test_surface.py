"""A program that follows the user docs of a release keeps working in every later one."""

from optional_dependencies import require
from surface import exposed, promised

require("fastapi")
require("mcp")


def test_everything_that_the_user_docs_promise_still_exists():
    assert sorted(promised() - exposed()) == [], "users may rely on these, so they must come back"
