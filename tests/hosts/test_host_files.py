from muse_cli.hosts.instruction_files import host_files
from muse_cli.hosts.table import HOSTS


def loaded(project, host, start="."):
    files = host_files(project.open(), HOSTS[host], project.root / start)
    return {file.path.relative_to(project.root).as_posix(): file for file in files}


def test_imports_are_followed_once_and_only_inside_the_repository(project):
    project.write("../private.md", "Not the repository's.")
    project.write(
        "CLAUDE.md", "See @docs/a.md.\n\n```\n@docs/c.md\n```\n@../private.md me@docs/c.md\n"
    )
    project.write("docs/a.md", "@b.md")
    project.write("docs/b.md", "@../CLAUDE.md")
    project.write("docs/c.md", "")
    files = loaded(project, "claude")
    assert list(files) == ["CLAUDE.md", "docs/a.md", "docs/b.md"]
    assert files["docs/b.md"].imported_by == project.root / "docs/a.md"


def test_codex_takes_one_file_a_folder_and_cuts_the_last(project):
    project.write("AGENTS.md", "Hidden by the override.")
    project.write("AGENTS.override.md", "x" * 32_000)
    project.write("api/AGENTS.md", "y" * 1000)
    cuts = {path: file.cut_bytes for path, file in loaded(project, "codex", "api").items()}
    assert cuts == {"AGENTS.override.md": 0, "api/AGENTS.md": 232}


def test_rules_for_certain_files_are_not_loaded_at_the_start(project):
    project.write(".cursor/rules/always.mdc", "---\nalwaysApply: true\n---\nRule")
    project.write(".cursor/rules/some.mdc", "---\nglobs: '*.py'\n---\nRule")
    assert list(loaded(project, "cursor")) == [".cursor/rules/always.mdc"]
