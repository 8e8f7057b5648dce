"""The tools that change no Markdown."""

from collections.abc import Sequence

from muse_cli.brief import resume as briefs
from muse_cli.errors import MuseError
from muse_cli.handoff.render import lines_text
from muse_cli.handoff.status_lines import check_l0, list_l0
from muse_cli.history.timeline import timeline, timeline_text
from muse_cli.mcp_server.request import Request
from muse_cli.mcp_server.results import MOST_BYTES, page_of, with_page_note
from muse_cli.recall import show as refs
from muse_cli.recall.advice import advice_text
from muse_cli.recall.hits import hit_text
from muse_cli.recall.reminders.reminder import note_brief
from muse_cli.recall.search import DEFAULT_LIMIT, SearchResult, search
from muse_cli.recall.show import shown_text
from muse_cli.store.roles import known_role
from muse_cli.store.sources import branch_lesson_paths, lessons_path
from muse_cli.store.workspace import Workspace
from muse_cli.text.lines import split_lines
from muse_cli.text.safe import count, shorten
from muse_cli.text.tokens import estimate_tokens

_SEARCH_TOKENS = 1500
_RECENT = "2d"  # today and the two days before


def get_status(request: Request) -> str:
    findings = check_l0(request.workspace, request.now).findings
    stale = [finding.message for finding in findings if finding.code == "stale"]
    lines = lines_text(list_l0(request.workspace, request.now)).split("\n")
    return "\n".join([*(shorten(line, 300) for line in lines), *stale])


def list_roles(request: Request) -> str:
    workspace = request.workspace
    listed = list_l0(workspace, request.now)
    lines = (
        f"{one.role} ({one.path}, {_size(workspace, one.path)}): "
        f"{shorten(one.text or '(no L0 line)', 300)}"
        for one in listed.l0
    )
    return "\n".join(lines) or lines_text(listed)


def _size(workspace: Workspace, path: str) -> str:
    try:
        text = workspace.read(path) or ""
    except MuseError:
        return "unreadable"
    return f"{count(len(split_lines(text)), 'line')}, {count(estimate_tokens(text), 'token')}"


def get_role(request: Request, role: str, page: int = 1) -> str:
    return show(request, known_role(request.workspace, role), page=page)


def show(request: Request, ref: str, outline: bool = False, page: int = 1) -> str:
    shown = refs.show(request.workspace, ref, outline=outline, page=page)
    if shown.pages == 1:
        return shown_text(shown) or f"{shown.path} is empty."
    return with_page_note(shown.text, shown.page, shown.pages)


def search_memory(
    request: Request, query: str, also: Sequence[str] = (), scope: str = "all"
) -> str:
    workspace = request.workspace
    logs = f"{workspace.relative(workspace.memory_dir)}/".removeprefix("./")
    lasting = [lessons_path(workspace), *branch_lesson_paths(workspace)]
    paths = {"all": None, "recent": [logs], "longterm": lasting}[scope]

    def find(literal: bool) -> SearchResult:
        return search(
            workspace,
            query,
            request.now,
            also=also,
            limit=DEFAULT_LIMIT,
            budget=_SEARCH_TOKENS,
            since=_RECENT if scope == "recent" else None,
            literal=literal,
            paths=paths,
        )

    result = find(literal=False)
    # The shell server's users are used to finding a part of a word.
    hits = result.hits or find(literal=True).hits
    if not hits or result.advice.is_weak:
        wider = "" if scope == "all" else ' Scope "all" has more.'
        advice = advice_text(result.advice, "`also`")
        last = f"{'Weak matches' if hits else 'No hits'}.{wider} {advice}"
    else:
        last = "There are more hits. Add words to narrow the query." if result.more else ""
    return "\n\n".join(filter(None, [*map(hit_text, hits), last]))


def log(request: Request, page: int = 1, **filters: str) -> str:
    chosen = {name: filters.get(name) for name in ("role", "since", "path", "kind")}
    return page_of(
        timeline_text(timeline(request.workspace, request.now, limit=None, **chosen)), page
    )


def resume(request: Request, role: str | None = None) -> str:
    workspace, host_id = request.workspace, request.host_id
    chosen = request.role(role)
    brief = briefs.resume(workspace, chosen, request.now, max_bytes=MOST_BYTES, host_id=host_id)
    request.resumed[host_id] = brief.role
    note_brief(workspace, brief, host_id)
    workspace.notices.clear()  # they are part of the brief
    return brief.text
