"""The manual's commands really run, and print what it says."""

import re
import sys

import pytest

from muse_cli.store.config import Config
from scripts.write_commands import PAGE, page
from tests.project import CHECKOUT

PAGES = sorted([*CHECKOUT.glob("*.md"), *CHECKOUT.glob("docs/*.md")])


def blocks(name, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", (CHECKOUT / name).read_text("utf-8"), re.M | re.S
    )


def replay(folder, name, **environment):
    """Run a page's `$` lines in one shell. Each line under one must be in its output."""
    steps = [
        step.splitlines()
        for step in re.split(r"^\$ ", "".join(blocks(name, "console")), flags=re.M)[1:]
    ]
    script = "".join(f"echo '<step>'\n{command}\ntest $? = 0\n" for command, *_ in steps)
    outputs = folder.run(["bash", "-ec", f"exec 2>&1\n{script}"], **environment).stdout.split(
        "<step>"
    )[1:]
    assert len(steps) > 2
    for (command, *expected), output in zip(steps, outputs, strict=True):
        for line in (line for line in expected if line != "…"):
            assert line in output, f"{command} printed:\n{output}"


@pytest.mark.parametrize("guide", ["tutorial", "notes", "mistakes", "roles"])
@pytest.mark.needs("posix")
def test_a_guide(folder, guide):
    replay(folder, f"docs/{guide}.md")


@pytest.mark.needs("posix")
def test_the_readme_on_a_clean_install(project, published, tmp_path):
    project.git("rm", "-rq", ".muse")
    project.run([sys.executable, "-m", "venv", str(tmp_path / "venv")])
    path = f"{tmp_path / 'venv/bin'}:{project.search_path()}"
    install, develop = blocks("README.md", "sh")
    published.run(["sh", "-ec", install], PATH=path)
    assert project.run(["sh", "-c", "command -v muse"], PATH=path).stdout.startswith(str(tmp_path))
    replay(project, "README.md", PATH=path)
    # `make test` is this very run, so make only has to know the targets.
    project.run(["sh", "-ec", develop.replace("make ", f"make -n -C '{CHECKOUT}' ")])


def test_this_repositorys_own_workspace_gives_a_brief(folder):
    for path in [*CHECKOUT.glob(".muse/*.*"), *CHECKOUT.glob("memory/*.md")]:
        if path.is_file():
            folder.write(path.relative_to(CHECKOUT), path.read_bytes())
    brief = folder.json("resume", "build")
    assert (brief["warnings"], brief["omitted"]) == ([], [])
    assert folder.json("l0", "check", "--strict")["ok"]


def test_the_command_reference_is_current():
    assert PAGE.read_text("utf-8") == page(), "run `make docs`"


def test_every_setting_is_documented():
    text = (CHECKOUT / "docs/settings.md").read_text("utf-8")
    assert [key for key in Config._fields if f"| `{key}` |" not in text] == []


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for target, anchor in re.findall(
        r"\]\((?!http)([\w./-]*)(?:#([\w-]+))?\)", path.read_text("utf-8")
    ):
        text = (path.parent / (target or path.name)).read_text("utf-8")
        headings = [
            re.sub(r"[^\w -]", "", title).lower().replace(" ", "-")
            for title in re.findall(r"^#+ (.*)", text, re.M)
        ]
        assert not anchor or anchor in headings, f"{target}#{anchor}"
