"""What differs on Windows and macOS, as far as Linux can show it."""

import mimetypes
import os
import subprocess
import sys
from pathlib import Path, PurePosixPath, PureWindowsPath

import pytest
from command import run

import sayso
from sayso.code.languages.javascript.compiler import server
from sayso.code.tools.lsp import LanguageServer
from sayso.core.cache import Cache
from sayso.core.http import Http
from sayso.core.paths import path_of_uri, verbatim
from sayso.input.walk import is_file_within
from sayso.llm.wire_formats.parsed_request import RequestBuilder
from sayso.packages.npm.client import Npm
from sayso.packages.npm.compiler import fetch_compiler


@pytest.mark.parametrize(
    ("uri", "windows", "path"),
    [
        ("file:///C:/Zo%C3%AB%20B/a.py", True, "C:/Zoë B/a.py"),
        ("file:///c%3A/Tides/a.py", True, "C:/Tides/a.py"),
        ("file://host/share/a.py", True, "//host/share/a.py"),
        ("file://localhost/C:/a.py", True, "C:/a.py"),
        ("file:///c:/100%25%23/a.py", False, "/c:/100%#/a.py"),
    ],
)
def test_the_path_in_an_address(uri, windows, path):
    assert path_of_uri(uri, windows) == path


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (PureWindowsPath("C:/cache"), r"\\?\C:\cache\a\aux.py"),
        (PureWindowsPath("//host/share/cache"), r"\\?\UNC\host\share\cache\a\aux.py"),
        (PurePosixPath("/cache"), "/cache/a/aux.py"),
    ],
)
def test_the_form_of_path_that_has_no_limit(path, text):
    assert str(verbatim(path) / "a/aux.py") == str(verbatim(verbatim(path / "a/aux.py"))) == text


def test_a_case_cannot_name_a_drive():
    with sayso.Checker() as checker, pytest.raises(sayso.InputError, match="inside the project"):
        checker.check(sayso.Case(files={"./C:/Tides/a.py": "x = 1"}))


def test_a_share_that_a_project_names_is_not_asked():
    root = PureWindowsPath("C:/project")  # A pure path raises when it is asked about a file.
    assert not is_file_within(root / "//host/share/requirements.txt", root)


def test_a_projects_own_git_is_not_run(write, monkeypatch):
    subprocess.run(["git", "init", "--quiet"], check=True)
    Path(write("git", "#!/bin/sh\n: > ran\n")).chmod(0o755)
    monkeypatch.setenv("PATH", os.pathsep.join([".", os.environ["PATH"]]))
    assert "knows no commit" in run("check", "--diff", "main").refusal()
    assert not Path("ran").exists()


def test_gits_cause_is_given_in_any_language(monkeypatch):
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.setenv("LANGUAGE", "de")
    assert "not a git repository" in run("check", "--diff", "main").refusal()


def test_typescript_keeps_the_case_of_paths_where_the_disk_ignores_it(own_home, monkeypatch):
    def as_on_macos(command, *rest):
        default = "--useCaseSensitiveFileNames=false"
        return LanguageServer([*command[:2], default, *command[2:]], *rest)

    monkeypatch.setattr(server, "LanguageServer", as_on_macos)
    executable = fetch_compiler(Npm(Http(60, False), Cache(str(own_home / "Users"))))
    compiler, path = server.Compiler(60), "/project/Main.ts"
    try:
        with compiler.open(
            executable, server.VirtualProject(files={path: "Math"}, roots=[path])
        ) as code:
            declared_in = {Path(each).parent for each in code.symbol_at(path, 0).paths}
    finally:
        compiler.close()
    assert declared_in == {executable.parent}


def test_an_attached_file_is_read_whatever_the_system_calls_its_kind(monkeypatch):
    mimetypes.init()
    monkeypatch.setitem(mimetypes.types_map, ".csv", "application/vnd.ms-excel")
    conversation = RequestBuilder()
    conversation.add_file("YSxi", "tides.csv")
    assert [each.text for each in conversation.build(None, False).documents] == ["a,b"]


def test_a_language_servers_headers_come_in_any_order(tmp_path):
    script = r"""
import sys
for body in (b'{"id": null, "error": {"code": -32700}}', b'{"id": 1, "result": 7}'):
    head = b"Content-Type: application/vscode-jsonrpc\r\ncontent-length: %d" % len(body)
    sys.stdout.buffer.write(head + b"\r\n\r\n" + body)
    sys.stdout.buffer.flush()
"""
    language_server = LanguageServer([sys.executable, "-c", script], tmp_path, os.environ)
    try:
        assert list(map(bytes, language_server.ask([("ask", None)], 60))) == [b"7"]
    finally:
        language_server.close()
