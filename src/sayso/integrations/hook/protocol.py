"""What Claude Code sends to a hook, and what it takes back. This loads on every command."""

import shlex
import sys
from typing import Any

Event = dict[str, Any]
Reply = dict[str, Any]
"""Printed as JSON, with exit status 0. An empty reply changes nothing."""

SHELL_TOOLS = ("Bash", "PowerShell")
EDITING_TOOLS = ("Edit", "MultiEdit", "Write", "NotebookEdit")
STOPS = ("Stop", "SubagentStop")
TIMEOUT_SECONDS = 50
"""sayso reports a time-out after this long, shortly before Claude Code would kill it."""


def settings_to_add() -> dict[str, Any]:
    # Without -P, a file that the agent wrote in the working directory could be imported.
    command = shlex.join([sys.executable, "-P", "-m", "sayso", "hook"])
    hooks = {"hooks": [{"type": "command", "command": command, "timeout": TIMEOUT_SECONDS + 10}]}
    return {
        "hooks": {
            "PreToolUse": [{"matcher": "|".join(SHELL_TOOLS), **hooks}],
            "PostToolUse": [{"matcher": "|".join(EDITING_TOOLS), **hooks}],
            **{name: [hooks] for name in STOPS},
        }
    }


def text_at(event: Event, *path: str) -> str | None:
    """Return the string at this path in the event, or None. Fields vary by tool and release."""
    value: object = event
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value if isinstance(value, str) else None


def deny(reason: str) -> Reply:
    return _for("PreToolUse", permissionDecision="deny", permissionDecisionReason=reason)


def ask_user(reason: str) -> Reply:
    return _for("PreToolUse", permissionDecision="ask", permissionDecisionReason=reason)


def block(reason: str) -> Reply:
    """Give the agent the reason. At a stop, this also makes it continue."""
    return {"decision": "block", "reason": reason}


def notify_agent(event: Event, text: str) -> Reply:
    return _for(event["hook_event_name"], additionalContext=text)


def notify_user(text: str) -> Reply:
    return {"systemMessage": text}


def notify_both(event: Event, text: str) -> Reply:
    """Notify the user and the agent. At a stop, only the user, or the agent would resume."""
    is_stop = event["hook_event_name"] in STOPS
    return notify_user(text) | ({} if is_stop else notify_agent(event, text))


def _for(event_name: str, **fields: str) -> Reply:
    return {"hookSpecificOutput": {"hookEventName": event_name, **fields}}
