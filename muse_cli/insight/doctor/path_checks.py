"""Checks against git: paths that the memory names though they have gone, and unread tags."""

import os
import re
from collections.abc import Iterator
from datetime import datetime

from muse_cli.errors import MuseError
from muse_cli.memory.findings import Finding
from muse_cli.memory.memory_file import MemoryFile
from muse_cli.store.config import CONFIG_FILE
from muse_cli.store.git import Git
from muse_cli.store.index.catalog import Catalog
from muse_cli.store.repository import paths_ever_tracked
from muse_cli.store.workspace import Workspace
from muse_cli.text.patterns import lazy
from muse_cli.text.safe import shell_word
from muse_cli.text.versions import latest_tag, version_tags
from muse_cli.work.agenda import recent_days

_PATH = lazy(r"(?a)(?<![\w./:@-])[\w.-]{1,200}+(?:/[\w.@-]{1,200}+){0,20}|(?<=`)[^`\s]{3,200}(?=`)")
_KNOWS_IT_WENT = lazy(
    r"(?i)\b(?:delet|remov|renam|mov|dropp?|retir|replac|merg)(?:e"
    r"|ed|es|ing|al)?\b|\b(?:gone|formerly|no longer)\b"
    r"|删除|移除|重命名|迁移|移动|改名|削除|삭제|удал"
)
# On another machine, or at least outside the repository.
_ELSEWHERE = lazy(
    r"(?<![\w./-])(?:[\w.@-]{1,100}:|~|\$\{?\w{1,40}\}?)?[/\\][^\s`]*|(?<!\S)[\w.@-]{1,100}:\S+/\S*"
)
_MOST_CANDIDATES = 2000


def gone_paths(
    catalog: Catalog, git: Git, texts: dict[str, str], now: datetime
) -> Iterator[Finding]:
    workspace = catalog.workspace
    if not (workspace.checkout and git.head):
        return
    days = {
        day
        for role in workspace.roles
        for day in recent_days(catalog, role, now.date().isoformat())
    }
    logs = [log.path for day in sorted(days) for log in catalog.log_files(on=day)]
    folder = workspace.root.relative_to(workspace.top_of_root).as_posix()
    places: dict[str, dict[str, int]] = {}
    for source in (*workspace.roles.values(), *logs):
        for line, name in _named_paths(workspace.memory_file(source, texts.get(source, ""))):
            meant = {name, os.path.normpath(f"{folder}/{name}").replace(os.sep, "/")}
            if not git.is_memory(name) and not any(
                os.path.lexists(workspace.checkout / one) for one in meant
            ):
                for path in meant:
                    places.setdefault(path, {}).setdefault(source, line)
    try:
        gone = (
            paths_ever_tracked(workspace.checkout, sorted(places)[:_MOST_CANDIDATES])
            if places
            else set()
        )
    except MuseError as error:
        workspace.warn_of(error)
        return
    for path in sorted(gone):
        for source, line in places[path].items():
            message = f"{path} is gone; mend the line once git has said where it went"
            yield Finding(
                "path-gone",
                "warning",
                source,
                line,
                message,
                f"git log -1 --stat --full-diff -- {shell_word(path)}",
            )


def unused_tags(workspace: Workspace, git: Git) -> Iterator[Finding]:
    tag = None if git.latest_tag else latest_tag(version_tags(git.tag_names, prefixed=True))
    if tag and not workspace.config.tag_pattern:
        message = f"every version tag has a prefix, as {tag.name} does, so L0 is never checked"
        fix = f'Set tag_pattern = "{tag.name.removesuffix(tag.version.text)}*" in {CONFIG_FILE}'
        yield Finding("tag-pattern", "warning", CONFIG_FILE, 1, message, fix)


def _named_paths(file: MemoryFile) -> Iterator[tuple[int, str]]:
    """Finished work and git's own record may name what has gone since, and be right."""
    for block, context, *_ in file.spans:
        is_record = context.topic == "git" or context.ignored or block.text.startswith("[x]")
        if (
            is_record
            or "~~" in block.text
            or _KNOWS_IT_WENT.search(_PATH.sub(_words_only, block.text))
        ):
            continue
        for found in _PATH.findall(_ELSEWHERE.sub(" ", block.text)):
            name = found.rstrip("./").removeprefix("./").partition(":")[0]
            if (
                ("/" in name or "." in name[1:])
                and ".." not in name
                and name[0] != "/"
                and "\0" not in name
            ):
                yield block.start + 1, name


def _words_only(found: re.Match[str]) -> str:
    return "" if "/" in found[0] or "." in found[0].rstrip(".") else found[0]
