"""What `muse install` gives a host, as parts that can each be put in a file and taken out."""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from muse_cli.errors import MuseError
from muse_cli.hosts import settings as host_settings
from muse_cli.hosts.facts import Host, Slot
from muse_cli.hosts.imports import imported_paths
from muse_cli.hosts.instruction_block import (
    BRIDGE,
    has_block,
    holds_only_block,
    is_bridge,
    with_block,
    without_block,
)
from muse_cli.hosts.instruction_files import renamed_files
from muse_cli.hosts.json_edits import read_settings
from muse_cli.hosts.made_files import is_as_made, stamped
from muse_cli.hosts.table import BRIEF_FILE, GOOSE_HINTS, GOOSE_PLUGIN
from muse_cli.store.drafts import Draft
from muse_cli.store.git import Git
from muse_cli.store.local import LOCAL
from muse_cli.store.templates import template
from muse_cli.store.workspace import Workspace, project_folder
from muse_cli.text.lines import split_lines

SKILLS = ("muse-resume", "muse-bye", "muse-tidy")
_AGENTS = "AGENTS.md"
_HIDES = {"CLAUDE.md": (_AGENTS,), _AGENTS: ("CLAUDE.md", "CONTEXT.md")}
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
        block = self.block_path()
        return [*self.without_block(stop=stop), *([self.block(block)] if block else [])]

    def without_block(self, *, stop: bool) -> list[Part]:
        skills = [
            _whole_file(
                f"the {name} skill",
                self.path(f"{self.host.skills}/{name}/SKILL.md"),
                template(f"hosts/{name}.md"),
            )
            for name in SKILLS
        ]
        hooks = [self.hooks(path, stop=stop) for path in self.hook_paths()]
        return [*hooks, *self._goose_parts(), *skills]

    def hook_paths(self) -> list[str]:
        local = self.host.hooks.local_path
        return [self.hook_path, *([self.path(local)] if local else [])]

    def hooks(self, path: str, *, stop: bool) -> Part:
        host = self.host
        if host.hooks.layout == "plugin":
            source = template(f"hosts/{host.name}.js", stop=json.dumps(stop))
            return _whole_file("the plugin", path, source)

        def put(text: str) -> str:
            for event in host.hooks.events:
                is_wanted = stop or event != "stop"
                change = host_settings.with_hook if is_wanted else host_settings.without_hook
                text = change(text, path, host, event)
            return host_settings.with_permissions(text, path, host)

        def take(text: str) -> str:
            for event in host.hooks.events:
                text = host_settings.without_hook(text, path, host, event)
            return host_settings.without_permissions(text, path, host)

        def is_users(text: str) -> bool:
            rest = take(text)
            return any(host_settings.has_hook(rest, path, host, one) for one in host.hooks.events)

        return Part("a hook", path, put, take, is_users)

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
                host_settings.server_entry(
                    host_settings.without_server(text, path, host), path, host
                )
                is not None
            ),
        )

    def has_own_server(self) -> bool:
        path = self.server().path
        with suppress(MuseError):
            entry = host_settings.server_entry(self.read(path), path, self.host)
            return host_settings.is_own_server(entry, self.host)
        return False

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
        names = filter(
            None, (*self._block_names(), *self.host.block_files, self.host.side_block_file)
        )
        texts = {self.path(name): self._glance(self.path(name)) for name in names}
        paths = [path for path, text in texts.items() if has_block(text) or is_bridge(text)]
        return list(map(self.block, dict.fromkeys(paths + self._imports_with_block())))

    def _block_names(self) -> Slot:
        return tuple(renamed_files(self.workspace, self.host)) or self.host.block_files

    def block_path(self) -> str | None:
        """A file that the host loads. With none, the start hook says what the block would."""
        names, host = self._block_names(), self.host
        loads_one = names in host.instructions.project_files
        own = None if loads_one else self._first(names, has_block)
        path = own or next(iter(self._imports_with_block()), None)
        present = (self.path(name) for name in names if self._exists(self.path(name)))
        new = host.new_block_file if host.new_block_file in names else names[0]
        if path := path or next(present, None):
            return path
        side = host.side_block_file
        return (self.path(side) if side else None) if self._would_hide(new) else self.path(new)

    def _would_hide(self, new: str) -> bool:
        """Whether some host reads another of the user's files only while `new` is not there."""
        folder = project_folder(self.workspace)
        for name in _HIDES.get(new, ()):
            is_bridged = new == "CLAUDE.md"  # an import keeps the one beside it in sight
            above = (one / name for one in folder.parents if is_bridged)
            places = [*Git(self.workspace).files_named(name), *above]
            if (
                not is_bridged
                and (own := self._glance(self.path(name)))
                and not holds_only_block(own)
            ):
                return True
            if any(place.parent != folder and place.is_file() for place in places):
                return True
        return False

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
        manifest = self.path(f"{GOOSE_PLUGIN}/plugin.json")
        return [
            Part(
                "the plugin's manifest",
                manifest,
                lambda text: text if read_settings(text, manifest) else _manifest_text(),
                lambda text: "" if read_settings(text, manifest) == _MANIFEST else text,
            ),
            self.hints(),
        ]

    def hints(self) -> Part:
        path = self.path(GOOSE_HINTS)
        return Part(
            "the import of the brief",
            path,
            lambda text: with_block(text, path, f"@{LOCAL}/{BRIEF_FILE}"),
            lambda text: without_block(text, path),
        )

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
