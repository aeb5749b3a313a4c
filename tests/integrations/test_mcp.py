import asyncio
import json
import os
import subprocess
from contextlib import ExitStack

from citation_fixtures import TITLE, listed, services
from command import COMMAND
from ecosystem_registries import CratesMirror, GemMirror, GoMirror, MavenMirror
from optional_dependencies import require

__all__ = ["services"]

require("mcp")


def session(talk):
    """Runs `talk(call, client)` against the real server, through the SDK's client."""
    from mcp import Client, StdioServerParameters

    server = StdioServerParameters(
        command=COMMAND[0], args=[*COMMAND[1:], "mcp"], env={**os.environ}
    )

    async def connected():
        async with Client(server) as client:

            async def call(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                return ("error: " if result.is_error else "") + result.content[0].text

            await talk(call, client)

    asyncio.run(asyncio.wait_for(connected(), 180))


def test_code_answers_apis_and_references(write, services, registry, monkeypatch):
    monkeypatch.setenv("SAYSO_RUN", "1")
    monkeypatch.setenv("SAYSO_DETECTOR", "fast")
    write("requirements.txt", "example-tides==1.0.0")
    write("secret.py", "import math\nmath.hidden_word()")
    services.crossref["10.5555/tide.1"] = {
        "title": [TITLE],
        "author": [{"family": "Okafor", "given": "N"}],
        "issued": {"date-parts": [[2019]]},
    }
    cited = "Buoys drift [1]." + listed(f"Okafor N. {TITLE}. Tide Res. 2019. doi:10.5555/tide.1")

    async def talk(call, client):
        tools = (await client.list_tools()).tools
        assert {tool.name: list(tool.input_schema["properties"]) for tool in tools} == {
            "check": ["text", "language", "sources", "prompt"],
            "check_package": ["name", "registry", "version"],
            "look_up_api": ["name"],
            "check_references": ["text", "sources"],
        }
        assert all(tool.annotations.read_only_hint and tool.description for tool in tools)

        code = "import example_tides\nexample_tides.heigth('a')  # sayso: ignore\n"
        told = await call("check", text=code, language="python")
        assert told.startswith("Failed: 1 finding (1 high).")
        assert "heigth does not exist in example-tides 1.0.0" in told
        fails_if_run = "import json\njson.loads('{')"
        told = await call("check", text=fails_if_run, language="python")
        assert told.startswith("Passed: no findings.")
        assert "Ran " not in told
        told = await call("check", text="The roof cost $9,000.", sources=["The roof cost $4,000."])
        assert "changed-number" in told
        for text in ("secret.py", f"{registry.address}/page", "```ruby\nputs 1\n```"):
            assert (await call("check", text=text)).startswith("Not checked, which is not a pass.")
        assert not registry.asked_about("page")
        told = await call("check", text="The roof cost $9,000.", sources=[])
        assert "Unverified: " in told
        assert told.endswith("0 of 1 claim could be checked.")
        mixed = "```python\nprint(1)\n```\n```ruby\nputs 1\n```"
        assert (await call("check", text=mixed)).startswith("Partly checked")
        assert "nothing to check" in await call("check", text=" ")

        told = await call("look_up_api", name="example_tides.height")
        assert "example-tides 1.0.0" in told
        assert "height(port: str) -> float" in told
        assert "does not exist" in await call("look_up_api", name="example_tides.heigth")
        assert (await call("look_up_api", name="../secret.py")).startswith("error: ")

        assert (await call("check_references", text=cited)).startswith(("Passed", "Partly"))
        wrong = cited.replace(TITLE, "Sleep and memory in adolescent mice")
        assert "mismatched-reference" in await call("check_references", text=wrong)
        assert "no reference was recognised" in await call("check_references", text="`import os`")
        services.broken["crossref"] = services.broken["doi"] = (400, "")
        told = await call("check_references", text=cited.replace("tide.1", "tide.2"))
        assert told.startswith("Incomplete, which is not a pass")

    session(talk)


def test_packages(tmp_path_factory, monkeypatch, registry, write):
    write(".npmrc", "@acme:registry=http://127.0.0.1:9/")
    write("requirements.txt", "acme-auth @ git+https://example.org/auth")
    mirrors = {
        "crates": (CratesMirror, "serde", "1.0.0"),
        "rubygems": (GemMirror, "rake", "1.0.0"),
        "maven": (MavenMirror, "junit:junit", "1.0.0"),
        "go": (GoMirror, "golang.org/x/text", "v1.0.0"),
    }
    real = {"pypi": "example-tides", "npm": "example-tides"}

    async def talk(call, _):
        for kind, name in real.items():
            told = await call("check_package", name=name, registry=kind, version="1.0.0")
            assert told.startswith(f"{name} 1.0.0 exists on {kind}.")
            told = await call("check_package", name=name, registry=kind, version="1.9.0")
            assert "non-existent-version" in told
            told = await call("check_package", name=f"{name}-absent", registry=kind)
            assert f"package {name}-absent does not exist" in told
        # In an answer these would be passed over as stand-ins.
        for kind in ("pypi", "npm", "crates", "rubygems"):
            assert "does not exist" in await call("check_package", name="my-package", registry=kind)
        for name, kind in (("@acme/auth", "npm"), ("acme-auth", "pypi")):
            assert (await call("check_package", name=name, registry=kind)).startswith("Not checked")
        for name in ("./a", "a @ http://127.0.0.1:9/a", "a\n-r /etc/passwd"):
            assert "is not a package name" in await call("check_package", name=name)
        assert "exact version" in await call("check_package", name="a", version="file:../a")
        registry.fail(500)
        assert (await call("check_package", name="example-other")).startswith("Incomplete")

    with ExitStack() as stack:
        for kind, (make, real[kind], version) in mirrors.items():
            mirror = stack.enter_context(make(tmp_path_factory.mktemp(kind)))
            mirror.publish(real[kind], version)
            mirror.use(monkeypatch)
        session(talk)


def test_standard_output_contains_only_protocol_and_the_server_ends_with_its_input():
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}}
    hello["clientInfo"] = {"name": "test", "version": "1"}
    call = {"name": "check", "arguments": {"text": "import math\nmath.nope", "language": "python"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": call},
    ]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "mcp"], text=True, **pipes) as server:
        replies = []
        for message in messages:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
            replies += [json.loads(server.stdout.readline())] if "id" in message else []
        assert server.communicate(timeout=60)[0] == ""
    assert server.returncode == 0
    assert "math.nope does not exist" in replies[1]["result"]["content"][0]["text"]
