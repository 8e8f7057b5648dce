"""`search --literal`: the lines that hold an exact string. It reads the files, not the index."""

import os
from collections.abc import Iterator

from muse_cli.errors import MuseError
from muse_cli.memory.escaping import as_typed
from muse_cli.memory.layouts.file_names import log_date
from muse_cli.memory.passage import Passage
from muse_cli.memory.passage_cutting import HUGE_LINE, printable_lines
from muse_cli.recall.ranking import Match
from muse_cli.store.index.code import cut_code, list_code, source_text
from muse_cli.store.index.passages import Scope, cut_memory
from muse_cli.store.reading import decode, read_bytes
from muse_cli.store.sources import list_sources
from muse_cli.store.workspace import Workspace
from muse_cli.text.lines import split_lines
from muse_cli.text.secrets import mask_in_place

_AROUND = 200


def grep(
    workspace: Workspace, wanted: str, scope: Scope, code: bool, most: int | None
) -> list[Match]:
    """Undated files, then the newest logs, then code. It stops once `most` hits are certain."""
    memory = sorted(list_sources(workspace, everything=True), reverse=True)
    memory.sort(key=lambda path: workspace.source(path).date or "9", reverse=True)
    files = [(path, False) for path in memory]
    files += [(path, True) for path in (list_code(workspace) if code else ())]
    wanted = printable_lines(wanted)
    matches: list[Match] = []
    files_with_hits = 0
    for path, is_code in files:
        text = _read(workspace, path, is_code)
        searched = text if wanted in text or is_code else as_typed(text)
        if wanted not in searched:
            continue
        passages = (cut_code if is_code else cut_memory)(workspace, path, text)
        rows = _rows(path, searched, wanted, passages)
        found = [row for row in rows if scope.admits(path, row.role, row.date)]
        matches += [Match(row, 0.5 if row.state else 1.0, (), (), True) for row in found]
        files_with_hits += bool(found)
        if most is not None and files_with_hits > most:
            break
    return sorted(matches, key=lambda match: -match.score)


def _read(workspace: Workspace, path: str, is_code: bool) -> str:
    try:
        data = read_bytes(os.path.join(workspace.root, path), path) or b""
        text = source_text(data, path) if is_code else decode(data, path).text
        return printable_lines(mask_in_place(text))
    except MuseError as error:
        workspace.warn_of(error)
        return ""


def _rows(path: str, text: str, wanted: str, passages: list[Passage]) -> Iterator[Passage]:
    """Each matching line, labelled like the passage that it is in or follows."""
    lines = split_lines(text)
    around = Passage(0, path, "L2", 0, 0, "", "", "text", "", "", "", log_date(path), "", "", "")
    later = passages[::-1]
    line, counted, position = 1, 0, text.find(wanted)
    while position >= 0:
        line += text.count("\n", counted, position)
        end_line = line + wanted.rstrip("\n").count("\n")
        while later and later[-1].line <= line:
            around = later.pop()
        quoted, kind = "\n".join(lines[line - 1 : end_line]), around.kind.replace("window", "text")
        if len(quoted) > HUGE_LINE:
            quoted, kind = _window(quoted, wanted), "window"
        yield around._replace(
            id=line, line=line, end_line=end_line, text=quoted, gap="\n", kind=kind
        )
        counted, line_end = position, text.find("\n", position + len(wanted) - 1)
        position = text.find(wanted, line_end + 1) if line_end >= 0 else -1


def _window(line: str, wanted: str) -> str:
    start = max(line.find(wanted) - _AROUND, 0)
    end = start + len(wanted) + 2 * _AROUND
    return ("…" if start else "") + line[start:end] + ("…" if end < len(line) else "")
