"""Striking through every copy of the decisions and lasting entries that a new one replaces."""

from collections.abc import Sequence

from muse_cli.errors import MuseError
from muse_cli.memory.item_edits import strike
from muse_cli.memory.kinds import Kind
from muse_cli.memory.lessons import Lesson, read_lessons
from muse_cli.memory.statements import Statement, same_words, statement_id
from muse_cli.store.drafts import Draft
from muse_cli.store.index.catalog import Catalog
from muse_cli.text.lines import Splice, splice, split_lines
from muse_cli.text.safe import shorten
from muse_cli.work.finding import find_items
from muse_cli.work.history import archived_statements
from muse_cli.work.lasting import all_lessons


def statements_called(catalog: Catalog, identity: str) -> list[Statement]:
    """Every copy, newest first. An issue goes by its item's id too."""
    issues = (one for one in find_items(catalog, identity) if one.kind == Kind.ISSUE)
    names = [identity, *(statement_id(one.text) for one in issues)]
    logged = next(filter(None, map(catalog.logs.called, names)), None)
    archived = () if logged else reversed(archived_statements(catalog.workspace))
    return logged or [one for one in archived if identity in (one.id, one.twin_id)]


class Superseded:
    """Each is named by its id or its exact words."""

    def __init__(
        self, catalog: Catalog, draft: Draft, names: Sequence[str], successor: str
    ) -> None:
        self._draft = draft
        self._lessons = all_lessons(catalog.workspace, draft.read) if names else []
        found = [one for name in names for one in self._called(catalog, name)]
        self.ids = {one.id for one in found}
        self._words = {same_words(one.text) for one in found}
        self._logs = sorted({one.path for one in found if isinstance(one, Statement)})
        if same_words(successor) in self._words:
            raise MuseError("same-entry", "an entry cannot supersede itself", "Change the words.")

    def _called(self, catalog: Catalog, name: str) -> list[Lesson | Statement]:
        lessons = self._lessons
        identity, words = name.strip().strip("[]").lower(), same_words(name)
        named = [one for one in lessons if one.id == identity]
        logged = catalog.logs.called(identity) if named else statements_called(catalog, identity)
        found: list[Lesson | Statement] = [*named, *logged]
        if not found:
            alike: list[Lesson | Statement] = [
                *lessons,
                *catalog.logs.statements(identity=statement_id(name)),
            ]
            alike = [one for one in alike if statement_id(one.text) == statement_id(name)]
            alike = alike or [*statements_called(catalog, statement_id(name))]
            found = [one for one in alike if same_words(one.text) == words] or alike
        if not found:
            hint = "Nothing was changed. The brief shows each id; exact words do too."
            raise MuseError(
                "unknown-id", f"no decision or entry is called {shorten(name, 60)!r}", hint
            )
        for kind in (Lesson, Statement):
            if len({same_words(one.text) for one in found if isinstance(one, kind)}) > 1:
                hint = "Nothing was changed. Give its exact words."
                raise MuseError("ambiguous-id", f"{name!r} names several entries", hint)
        return found

    def strike(self, successor: str) -> list[str]:
        """Each place that was struck through."""
        draft, places = self._draft, []
        lesson_paths = dict.fromkeys(one.path for one in self._lessons)
        for path in (*self._logs, *lesson_paths):
            text = draft.read(path)
            is_lessons = path in lesson_paths
            entries = read_lessons(text, path) if is_lessons else draft.memory_file(path).statements
            old = [
                one
                for one in entries
                if one.holds and one.id in self.ids and same_words(one.text) in self._words
            ]
            lines, remark = split_lines(text), f"(superseded by {successor})"
            edits = [
                Splice(
                    one.line - 1, one.end_line, strike(lines[one.line - 1 : one.end_line], remark)
                )
                for one in old
            ]
            if edits:
                draft.write(path, splice(text, edits))
            places += [f"{path}:{one.line}" for one in old]
        return places
