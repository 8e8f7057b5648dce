"""Real folders, real git and real processes, cut off from the user's own settings."""

import os
import shutil

import pytest
from hypothesis import settings

from muse_cli.store.host_session import HOST_SESSION_VARIABLES
from tests.project import CHECKOUT, NOW, Project

# Of git, muse and the hosts, whose own folders a test must never reach.
_SETTINGS = (
    "GIT_",
    "MUSE_",
    "XDG_",
    "CLAUDE",
    "CODEX_",
    "COPILOT_",
    "GEMINI_",
    "OPENCODE",
    "GOOSE_",
)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def isolated(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(_SETTINGS) or name in HOST_SESSION_VARIABLES:
            monkeypatch.delenv(name)
    (home / ".gitconfig").write_text(
        "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n"
    )
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(home / ".gitconfig"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / ".config"))
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)  # hundreds of processes start
    monkeypatch.setenv("MUSE_NOW", NOW)
    monkeypatch.setenv("MUSE_DEBUG", "1")
    monkeypatch.setenv("PATH", Project.search_path())


@pytest.fixture
def folder(tmp_path):
    """An empty folder: no git, no workspace."""
    return Project(tmp_path / "shop")


@pytest.fixture
def project(folder):
    """A repository tagged v1.0.0, with the roles build and qa."""
    return folder.furnish()


@pytest.fixture
def published(tmp_path):
    """The checkout's files as a repository of their own, as a user would clone it."""
    source = Project(tmp_path / "source")
    for name in ("muse_cli", "templates"):
        shutil.copytree(
            CHECKOUT / name, source.root / name, ignore=shutil.ignore_patterns("__pycache__")
        )
    for name in ("pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml"):
        shutil.copy(CHECKOUT / name, source.root)
    source.git("init", "-q")
    source.commit("Release")
    return source


def pytest_runtest_setup(item):
    """`@pytest.mark.needs("git")` names a program, and "posix" such things as links and signals."""
    for need in (name for mark in item.iter_markers("needs") for name in mark.args):
        if not (os.name == "posix" if need == "posix" else shutil.which(need)):
            pytest.skip(f"needs {need}")
