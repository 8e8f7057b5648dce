"""What `muse install` gives a host, as parts that can each be put in a file and taken out."""

import json
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from muse_cli.errors import MuseError
from muse_cli.hosts import settings as host_settings
from muse_cli.hosts.imports import imported_paths
from muse_cli.hosts.instruction_block import (
    BRIDGE,
    has_block,
    is_bridge,
    with_block,
    without_block,
)
from muse_cli.hosts.instruction_files import renamed_files
from muse_cli.hosts.json_edits import read_settings
from muse_cli.hosts.made_files import is_as_made, stamped
from muse_cli.hosts.table import BRIEF_FILE, GOOSE_HINTS, GOOSE_PLUGIN, Host, Slot
from muse_cli.store.drafts import Draft
from muse_cli.store.local import LOCAL
from muse_cli.store.templates import template
from muse_cli.store.workspace import Workspace, project_folder
from muse_cli.text.lines import split_lines

SKILLS = ("muse-resume", "muse-bye")
_AGENTS = "AGENTS.md"
_MANIFEST = {"name": "muse", "version": "1.0.0", "description": "Loads and saves project memory"}


class Part(NamedTuple):
    """Both functions go from a file's text to its new text. An empty text is no file."""

    what: str
    path: str
    put: Callable[[str], str]
    take: Callable[[str], str]
    is_users: Callable[[str], bool] = lambda _: False  # their own version stands in its place


class HostParts:
    """One host's parts, for the project's files as they are in `draft`."""

    def __init__(self, workspace: Workspace, draft: Draft, host: Host) -> None:
        self.workspace = workspace
        self.draft = draft
        self.host = host
        self.hook_path = self.path(host.hooks.path)

    def path(self, name: str) -> str:
        return self.workspace.relative(project_folder(self.workspace) / name)

    def read(self, path: str) -> str:
        if not path.endswith(".md"):
            self.draft.adopt(path)
        return self.draft.read(path)

    def is_installed(self) -> bool:
        """A file that cannot be parsed is judged by its words."""
        with suppress(MuseError):
            text = self.read(self.hook_path)
            is_plugin = self.host.hooks.layout == "plugin"
            return (
                "muse hook" if is_plugin else f"hook {self.host.name} "
            ) in text and "muse" in text
        return False

    def has_stop(self) -> bool:
        text = self.read(self.hook_path)
        if self.host.hooks.layout == "plugin":
            return "ASK_FOR_HANDOFF = true" in text
        return host_settings.has_hook(text, self.hook_path, self.host, "stop")

    def standard(self, *, stop: bool) -> list[Part]:
        """All but the server."""
        skills = [
            _whole_file(
                f"the {name} skill",
                self.path(f"{self.host.skills}/{name}/SKILL.md"),
                template(f"hosts/{name}.md"),
            )
            for name in SKILLS
        ]
        return [
            self.hooks(stop=stop),
            *self._goose_parts(),
            *skills,
            self.block(self.block_path()),
        ]

    def hooks(self, *, stop: bool) -> Part:
        host, path = self.host, self.hook_path
        if host.hooks.layout == "plugin":
            source = template(f"hosts/{host.name}.js", stop=json.dumps(stop))
            return _whole_file("the plugin", path, source)

        def keep_only(wanted: Iterable[str], text: str) -> str:
            for event in host.hooks.events:
                change = host_settings.with_hook if event in wanted else host_settings.without_hook
                text = change(text, path, host, event)
            return text

        def is_users(text: str) -> bool:
            rest = keep_only((), text)
            return any(host_settings.has_hook(rest, path, host, one) for one in host.hooks.events)

        wanted = [event for event in host.hooks.events if stop or event != "stop"]
        return Part("a hook", path, partial(keep_only, wanted), partial(keep_only, ()), is_users)

    def server(self) -> Part:
        host = self.host
        path = self._first(host.server.paths, lambda text: '"muse"' in text, bool)
        path = path or self.path(host.server.paths[0])
        return Part(
            "the MCP server",
            path,
            lambda text: host_settings.with_server(text, path, host),
            lambda text: host_settings.without_server(text, path, host),
            lambda text: (
                host_settings.server_entry(text, path, host) not in (None, host.server.entry)
            ),
        )

    def block(self, path: str) -> Part:
        is_claudes = path == self.path("CLAUDE.md")

        def put(text: str) -> str:
            if is_claudes and not self.draft.exists(path) and self._exists(self.path(_AGENTS)):
                text = BRIDGE
            return with_block(text, path, template("hosts/block.md"))

        def take(text: str) -> str:
            rest = without_block(text, path)
            return "" if is_bridge(rest) else rest

        return Part("the instruction block", path, put, take)

    def spare_block(self) -> Part | None:
        """The block in the host's own file, once a file that this imports has it too."""
        own = self._first(self._block_names(), has_block)
        imported = {self.real_path(path) for path in self._imports_with_block()}
        if not (own and imported - {self.real_path(own)}):
            return None
        return self.block(own)._replace(take=lambda text: without_block(text, own))

    def real_path(self, path: str) -> str:
        return os.path.realpath(self.workspace.locate(path))

    def blocks_anywhere(self) -> list[Part]:
        """The host may have come to prefer another file since the block was written."""
        names = dict.fromkeys((*self._block_names(), *self.host.block_files))
        texts = {self.path(name): self._glance(self.path(name)) for name in names}
        paths = [path for path, text in texts.items() if has_block(text) or is_bridge(text)]
        return list(map(self.block, dict.fromkeys(paths + self._imports_with_block())))

    def _block_names(self) -> Slot:
        return tuple(renamed_files(self.workspace, self.host)) or self.host.block_files

    def block_path(self) -> str:
        """A file that the host loads. A new one could hide the user's, so it comes last."""
        names, host = self._block_names(), self.host
        loads_one = names in host.instructions.project_files
        own = None if loads_one else self._first(names, has_block)
        path = own or next(iter(self._imports_with_block()), None)
        present = (self.path(name) for name in names if self._exists(self.path(name)))
        new = host.new_block_file if host.new_block_file in names else names[0]
        return path or next(present, None) or self.path(new)

    def _imports_with_block(self) -> list[str]:
        if not self.host.instructions.import_depth:
            return []
        imports = [
            self.path(os.path.join(os.path.dirname(name), target))
            for name in self._block_names()
            for target in imported_paths(self._glance(self.path(name)))
            if target.endswith(".md") and target.isprintable()
        ]
        return [path for path in imports if has_block(self._glance(path))]

    def _goose_parts(self) -> list[Part]:
        """Its hooks cannot inject, so its hints import the brief that the start hook saves."""
        if self.host.hooks.reply != "file":
            return []
        hints, manifest = self.path(GOOSE_HINTS), self.path(f"{GOOSE_PLUGIN}/plugin.json")
        return [
            Part(
                "the plugin's manifest",
                manifest,
                lambda text: text if read_settings(text, manifest) else _manifest_text(),
                lambda text: "" if read_settings(text, manifest) == _MANIFEST else text,
            ),
            Part(
                "the import of the brief",
                hints,
                lambda text: with_block(text, hints, f"@{LOCAL}/{BRIEF_FILE}"),
                lambda text: without_block(text, hints),
            ),
        ]

    def _first(self, names: Slot, *tests: Callable[[str], bool]) -> str | None:
        paths = list(map(self.path, names))
        return next((path for test in tests for path in paths if test(self._glance(path))), None)

    def _exists(self, path: str) -> bool:
        try:
            return self.draft.exists(path)
        except MuseError:  # there, but not for muse to read
            return True

    def _glance(self, path: str) -> str:
        """The text of a file that muse may well not need."""
        with suppress(MuseError):
            return self.read(path)
        return ""


def _manifest_text() -> str:
    return json.dumps(_MANIFEST, indent=2) + "\n"


def _whole_file(what: str, path: str, source: str) -> Part:
    made = stamped(source, path)

    def is_users(text: str) -> bool:
        return bool(text) and not is_as_made(text, path)

    return Part(
        what,
        path,
        lambda text: text if is_users(text) or split_lines(text) == split_lines(made) else made,
        lambda text: text if is_users(text) else "",
        is_users,
    )
