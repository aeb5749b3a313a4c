"""Fixtures for a git repository in the working directory. They need `workspace.write`."""

import os
import subprocess

import pytest


@pytest.fixture
def git(write, monkeypatch):
    """Runs git in the working directory, which is a new repository on the branch `main`."""
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")

    def git(*arguments):
        identity = ("-c", "user.name=Test", "-c", "user.email=test@example.org")
        done = subprocess.run(["git", *identity, *arguments], check=True, capture_output=True)
        return done.stdout.decode().strip()

    git("init", "--initial-branch=main")
    return git


@pytest.fixture
def commit(git, write):
    def commit(files):
        for name, text in files.items():
            write(name, text)
        git("add", "--all", "--force")
        git("commit", "--allow-empty", "--message=Change")

    return commit
