"""One command, a fault at each of its write steps in turn, and what must hold afterwards."""

import os
import random
import re
import shlex
import shutil
import signal
from collections import Counter
from pathlib import Path
from unittest.mock import patch

from muse_cli.store.host_session import HOST_SESSION_VARIABLES
from tests.project import Project
from tests.safety.scenarios import HOOK_INPUT, furnish
from tests.safety.wrapper import HAND_EDIT

FAULTS = ("kill", "interrupt", "full", "denied", "edit", "save")
_TEMPORARY = re.compile(r"(?:^|/)(?:part-|staged-)|\.muse-part$")
_INODE_MARK = re.compile(rb"(?<=muse:auto )\w{12}")  # differs in each copy of the workspace
_GITS_OWN = re.compile(r"/\.git/(?!hooks|info|config$)")


def words_in(state):
    return Counter(word for data, _ in state.values() for word in re.findall(rb"\w+", data))


class Trials:
    """`system` is empty, or `mounts` for one on which no rename can leave its folder."""

    def __init__(self, forker, folder, scenario, system):
        self.forker, self.scenario, self.system = forker, scenario, system
        self.top, self.template = folder / "live", folder / "template"
        self.project = Project(self.top / "shop")
        os.environ["XDG_CONFIG_HOME"] = str(self.top / "config")
        furnish(self.project)
        scenario.prepare(self.project, self._prepare_with)
        for database in self.top.rglob("*.db*"):  # a copy would not be believed anyway
            database.unlink()
        shutil.copytree(self.top, self.template)
        self._lead_up()
        self.old, self.retried, self.injected = self.state(), [], Counter()
        old_bytes = {path: Path(path).read_bytes() for path in self.old}
        undisturbed = self.run()
        assert undisturbed.code == 0, undisturbed.output
        self.steps, self.new = undisturbed.steps, self.state()
        self.history, self.folders = self.git_state(), self.empty_folders()
        assert self.new != self.old, undisturbed.output
        changed = [
            path
            for path in sorted({*self.old, *self.new})
            if self.old.get(path) != self.new.get(path)
            and path.endswith(".md")
            and not path.endswith("SKILL.md")  # once edited it is the user's, and left alone
        ]
        changed.sort(key=self._when_written)
        self.victims = {path: old_bytes.get(path, b"").hex() for path in changed}

    def _lead_up(self):
        if self.scenario.follows:
            self._prepare_with(self.scenario.follows)

    def _when_written(self, path):
        return max(at for at, step in enumerate(self.steps) if repr(path) in step)

    def _prepare_with(self, command, session=""):
        with patch.dict(os.environ, {HOST_SESSION_VARIABLES[0]: session}):
            run = self.forker.run(self.project.root, shlex.split(command), stdin=HOOK_INPUT)
        assert run.code == 0, run.output

    def run(self, **fault):
        return self.forker.run(
            self.project.root,
            self.scenario.arguments,
            stdin=HOOK_INPUT,
            system=self.system,
            **fault,
        )

    def files(self):
        return [f"{folder}/{name}" for folder, _, names in os.walk(self.top) for name in names]

    def state(self):
        return {
            path: (_INODE_MARK.sub(b"", Path(path).read_bytes()), os.stat(path).st_mode)
            for path in self.files()
            if not ("/.local/" in path or _GITS_OWN.search(path) or _TEMPORARY.search(path))
        }

    def litter(self):
        return [path for path in self.files() if _TEMPORARY.search(path)]

    def empty_folders(self):
        walk = os.walk(self.top)
        return {
            one
            for one, *inside in walk
            if not (any(inside) or _GITS_OWN.search(one) or ".local" in one)
        }

    def git_state(self):
        if "--commit" not in self.scenario.arguments:
            return None
        return self.project.git("status", "--porcelain"), self.project.git("log", "--format=%s %T")

    def places(self, fault, sample=None):
        """The steps at which `fault` applies, or a seeded choice of them."""
        places = list(range(len(self.steps)))
        if fault in ("edit", "save"):
            # After the last file is in place, an edit has nothing to race with.
            places = places[: max(map(self._when_written, self.victims), default=-1) + 1]
        if fault == "save" or (
            fault == "edit" and self.system
        ):  # no portable call replaces a file only if it is unchanged
            last_calls = {
                self._when_written(path)
                for path in self.victims
                if (fault == "save" if path in self.old else self.system)
            }
            places = [at for at in places if at not in last_calls]
        if sample is None:
            return places
        chosen = random.Random(f"{self.scenario.command} {fault}").sample(
            places, min(sample, len(places))
        )
        if fault == "kill":  # and always between two files, where a retry has most to get right
            chosen += [self._when_written(path) for path in self.victims][1:3]
        return sorted(set(chosen))

    def check(self, fault, at):
        shutil.rmtree(self.top)
        shutil.copytree(self.template, self.top)
        self._lead_up()
        run = self.run(fault=fault, at=at, victims=self.victims)
        if len(run.steps) <= at:  # an index reads a file that was just written once more, or not
            assert len(run.steps) >= len(self.steps) - 3, run.output
            return
        if fault in ("edit", "save") and run.steps[at] != self.steps[at]:
            return  # for the same reason it came at another step, where it may not apply
        self.injected[fault] += 1
        state = self.state()
        lost = (words_in(self.old).keys() & words_in(self.new).keys()) - words_in(state).keys()
        assert not lost, f"text is in neither place: {lost}"
        if fault in ("edit", "save"):
            was_made_by_hand = self.scenario.refuses_repeat and " exists" in run.output
            assert run.code == int(was_made_by_hand), run.output
            extra = words_in(state) - words_in(self.new)
            assert extra[HAND_EDIT.encode()] == 1, "the hand edit is not there once"
            assert not any(extra[word] for word in words_in(self.new)), f"repeated: {extra}"
            assert not self.litter()
            return
        for path in {*state, *self.old, *self.new}:
            is_away = path not in state and path.endswith(self.scenario.moves or "/")
            is_whole = state.get(path) in (self.old.get(path), self.new.get(path))
            assert is_whole or is_away, f"{path} is torn"
        if fault == "kill":
            assert run.code == -signal.SIGKILL, run.output
        elif fault != "interrupt":
            self._check_report(run, state, at)
        # Most errors leave the disk just as an earlier one did, whose retry has been seen to work.
        left = (state, sorted(self.files()), self.empty_folders())
        if fault != "kill" and left in self.retried:
            return
        retry = self.run()
        assert retry.code in (0, int(self.scenario.refuses_repeat)), retry.output
        state = self.state()
        differing = [path for path in {*state, *self.new} if state.get(path) != self.new.get(path)]
        assert not differing, (
            f"a retry ends elsewhere: { {one: state.get(one, [b''])[0][-400:] for one in differing} }"
        )
        assert self.git_state() == self.history, f"git differs: {self.git_state()}"
        assert not self.litter(), f"litter: {self.litter()}"
        assert self.scenario.may_leave_folders or self.empty_folders() == self.folders, "folders"

        self.retried.append(left)

    def _check_report(self, run, state, at):
        """The exit code and the message tell the truth."""
        assert run.code in (0, 1) and "Traceback" not in run.output, run.output
        if run.code == 0 and self.scenario.arguments[0] != "hook":
            assert state == self.new, "exit 0, but the change is not on disk"
        if "Nothing was changed" in run.output:
            assert state == self.old, run.output
        if state in (self.old, self.new) and not run.steps[at].startswith("os.remove"):
            assert not self.litter(), f"litter after an error: {self.litter()}"
