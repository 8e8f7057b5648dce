"""Faults of whole files."""

from collections.abc import Iterator
from datetime import datetime, timedelta, timezone

from muse_cli.errors import MuseError
from muse_cli.markdown.document import parse
from muse_cli.memory.damage import conflict_line, unread_places
from muse_cli.memory.findings import Finding
from muse_cli.memory.pieces import ROLE_FILE_TOKENS
from muse_cli.store.config import CONFIG_FILE
from muse_cli.store.index.catalog import Catalog
from muse_cli.store.sources import constitution_paths, list_sources
from muse_cli.store.workspace import Workspace
from muse_cli.text.lines import first_invalid_line
from muse_cli.text.safe import shell_word
from muse_cli.text.secrets import secret_lines
from muse_cli.text.words import fold
from muse_cli.work.archive import archivable

_SLACK = 1.1  # the budget is "about", and the count is an estimate
_EARLIEST_ZONE = timezone(timedelta(hours=14))


def read_all(workspace: Workspace) -> dict[str, str]:
    texts = {}
    for path in sorted(list_sources(workspace, everything=True)):
        try:
            texts[path] = workspace.read(path) or ""
        except MuseError as error:
            workspace.warn_of(error)
    return texts


def damage(texts: dict[str, str]) -> Iterator[Finding]:
    for path, text in texts.items():
        for line in secret_lines(text):
            message = "a secret stands here; rotate it, as git may have it too"
            yield Finding("secret", "error", path, line, message, "muse doctor --mask-secrets")
        if "<<<<<<<" in text and (line := conflict_line(text, parse(text))):
            fix = f"git mergetool -- {shell_word(path)}"
            yield Finding(
                "merge-markers", "error", path, line, "a merge conflict is not resolved", fix
            )
        if line := first_invalid_line(text):
            fix = "save the file as UTF-8"
            yield Finding(
                "invalid-utf8", "warning", path, line, "this line is not valid UTF-8", fix
            )


def half_read(catalog: Catalog, texts: dict[str, str]) -> Iterator[Finding]:
    for path in catalog.faulty_paths():
        text = texts.get(path, "")
        for code, line, problem, cure in unread_places(text, parse(text)):
            yield Finding(code, "warning", path, line, f"this line {problem}", cure)


def over_budget(catalog: Catalog, texts: dict[str, str]) -> Iterator[Finding]:
    workspace = catalog.workspace
    budgets = dict.fromkeys(workspace.roles.values(), ROLE_FILE_TOKENS)
    budgets |= dict.fromkeys(
        constitution_paths(workspace),
        max(workspace.config.budget - ROLE_FILE_TOKENS, ROLE_FILE_TOKENS),
    )
    for path, budget in budgets.items():
        if (tokens := catalog.tokens(path)) > budget * _SLACK:
            message = f"{tokens:,} tokens, over its budget of {budget:,}"
            role = workspace.source(path).role
            fix = f"muse show {shell_word(role or path)} --outline"
            if role and archivable(catalog, role, texts.get(path, "")):
                fix = f"muse archive --role {shell_word(role)}"
            elif role and archivable(catalog, role, texts.get(path, ""), received=True):
                message += "; received directives, which may be standing orders, can be archived"
                fix = f"muse archive --role {shell_word(role)} --received"
            else:
                message += "; nothing in it is finished, so move what is seldom needed to a note"
            yield Finding("over-budget", "warning", path, 1, message, fix)


def future_logs(catalog: Catalog, now: datetime) -> Iterator[Finding]:
    """A date that has begun somewhere on earth may be a teammate's today."""
    latest = now.astimezone(_EARLIEST_ZONE).date().isoformat()
    for path, day, _ in catalog.log_files(after=latest):
        renamed = f"{path.rpartition('/')[0] or '.'}/{now.date()}-was-{day.replace('-', '')}.md"
        fix = f"mv -n {shell_word(path)} {shell_word(renamed)}"
        yield Finding(
            "future-log", "warning", path, 1, f"this log is dated {day}, in the future", fix
        )


def from_notices(workspace: Workspace) -> list[Finding]:
    """What other commands only warn of. The notices move into the findings."""
    findings = []
    for code, text in workspace.notices:
        message, _, fix = text.rpartition(". ") if ". " in text else (text, "", "")
        first = message.split()[0].rstrip(":")
        path = first if "/" in first or first.lower().endswith(".md") else ".muse"
        level = "error" if code in ("bad-config", "unreadable") else "warning"
        findings.append(Finding(code, level, path, 1, message, fix))
    workspace.notices.clear()
    default = workspace.config.default_role
    if default and fold(default) not in workspace.roles:
        message = f"default_role names {default}, which is no role"
        findings.append(
            Finding(
                "unknown-role",
                "error",
                CONFIG_FILE,
                1,
                message,
                f"muse role add {shell_word(default)}",
            )
        )
    return findings
