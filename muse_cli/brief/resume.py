"""`muse resume`: the least context that lets a role carry on."""

from collections.abc import Collection, Mapping
from datetime import datetime

from muse_cli.brief.budget import Limits
from muse_cli.brief.digest import digest_of
from muse_cli.brief.git_news import git_news, merged_branches
from muse_cli.brief.material import Extract, Material, Past
from muse_cli.brief.model import Alert, Brief, Tokens, render
from muse_cli.brief.packing import pack
from muse_cli.brief.past import past_of
from muse_cli.errors import UsageError
from muse_cli.memory.directive_states import answers_to
from muse_cli.memory.l0 import status_line
from muse_cli.memory.l0_findings import judge_l0
from muse_cli.memory.pieces import HIDDEN, STATE, Piece
from muse_cli.store import counters, sessions
from muse_cli.store.git import Git
from muse_cli.store.host_session import host_session_id
from muse_cli.store.index.catalog import Catalog, Summary
from muse_cli.store.index.tables import Progress
from muse_cli.store.roles import choose_role
from muse_cli.store.sources import constitution_paths
from muse_cli.store.workspace import Workspace
from muse_cli.text.safe import count, one_line, printable, shell_word
from muse_cli.text.secrets import mask_in_place
from muse_cli.text.tokens import estimate_tokens
from muse_cli.work.agenda import agenda_of, recent_days
from muse_cli.work.lagging import current_l0, pending_for
from muse_cli.work.state_age import state_age

_CANDIDATE_BYTES = 5  # for each token of the limit, which is half as many again as will fit


def resume(
    workspace: Workspace,
    role: str | None,
    now: datetime,
    *,
    budget: int | None = None,
    max_bytes: int | None = None,
    full: bool = False,
    loaded: Collection[str] = (),
    loaded_lines: Mapping[str, int] | None = None,
    host_id: str | None = None,
    opens_session: bool = True,
    seconds: float | None = None,
    progress: Progress | None = None,
) -> Brief:
    """`seconds` bounds a first reading of logs.

    The host itself sends the `loaded` files, and of others their first `loaded_lines`.
    """
    if (budget is not None and budget < 1) or (max_bytes is not None and max_bytes < 1):
        raise UsageError("usage", "a limit must be above 0", "Use --full for no limit.")
    host_id = host_session_id() if host_id is None else host_id
    role = choose_role(workspace, role, now, host_id=host_id)
    limits = Limits() if full else Limits(budget or workspace.config.budget, max_bytes)
    git = Git(workspace)
    git.prefetch(branches=True)
    with Catalog(workspace, seconds=seconds, progress=progress) as catalog:
        material = _gather(catalog, git, role, now, loaded, host_id, limits)
        if loaded_lines:
            rest = [_after(one, loaded_lines.get(one.path, 0)) for one in material.constitution]
            material = material._replace(constitution=rest)
        full_load = _full_load(catalog, role, now)
    if opens_session:
        sessions.open_session(workspace, git, role, host_id, now)
    git.close()
    layout = pack(material, limits)
    tokens = Tokens(limits.tokens, estimate_tokens(render(layout.sections)), full_load)
    if opens_session:
        counters.count_brief(workspace, role, host_id, tokens, limits.size, loaded)
    return Brief(
        role=role,
        latest_tag=git.latest_tag.name if git.latest_tag else None,
        sections=layout.sections,
        l0=material.status_lines,
        open_items=layout.items,
        directives=layout.directives,
        warnings=material.alerts,
        omitted=layout.omitted,
        tokens=tokens,
    )


def _gather(
    catalog: Catalog,
    git: Git,
    role: str,
    now: datetime,
    loaded: Collection[str],
    host_id: str,
    limits: Limits,
) -> Material:
    workspace = catalog.workspace
    today = now.date().isoformat()
    summaries = catalog.summaries
    past = past_of(catalog, role, git.branch, today)
    if merged := merged_branches(workspace, git, past.other_branches):
        past = past_of(catalog, role, git.branch, today, merged)
    agenda = agenda_of(catalog, role, today, past.handoff, every_recent=not any(limits))
    digest = digest_of(
        catalog, role, today, past.handoff, int(limits.about_tokens * _CANDIDATE_BYTES)
    )
    age = state_age(catalog, git, role, now.date())
    last_day = past.handoff.date if past.handoff else ""
    instructions = {
        path: Extract(path, catalog.pieces(path)) for path in constitution_paths(workspace)
    }
    sent = [source.pieces for path, source in instructions.items() if path in loaded]
    git_changes = [mask_in_place(line) for line in git_news(workspace, git, role, past.handoff)]
    alerts = _l0_alerts(workspace, summaries, git, role)
    alerts += [] if past.captured else _unfinished_session(workspace, git, role, host_id, past)
    alerts += [
        Alert("circle", f"{one} and {other} wait for each other. End one: muse todo reopen {one}")
        for one, other in agenda.circles
    ]
    if catalog.unread:
        later = f"muse resume {shell_word(role)} reads them all"
        alerts.append(
            Alert("unread", f"{count(catalog.unread, 'older log')} not read yet: {later}.")
        )
    alerts += [
        Alert(code, one_line(text)) for code, text in (*workspace.notices, *catalog.faults())
    ]
    return Material(
        role=printable(role),
        constitution=[source for source in instructions.values() if source.pieces not in sent],
        status_lines=[
            status_line(name, path, current_l0(catalog, name, today))
            for name, path in workspace.roles.items()
        ],
        role_file=_role_file(catalog, role),
        past=past,
        digest=digest,
        today=today,
        item_ids=_item_ids(catalog, role, past, {item.id for item in agenda.items}),
        old_state=age.words if age else "",
        git_changes=git_changes,
        items=agenda.items,
        handoff_steps=agenda.from_handoff,
        unlisted_items=agenda.unlisted,
        other_roles_items=agenda.other_roles,
        unlisted_boxes=sum(catalog.unlisted_boxes().values()),
        directives=catalog.waiting_directives(role),
        answers=answers_to(catalog.directives, workspace.roles, role, last_day),
        alerts=alerts,
        position=mask_in_place(_position(git, now)),
    )


def _role_file(catalog: Catalog, role: str) -> Extract:
    """With the state that a pending entry has for it, if one does."""
    path = catalog.workspace.roles[role]
    pieces, summary = catalog.pieces(path), catalog.summaries.get(path)
    if not catalog.logs.entries(author=role, is_pending=True, sets_state=True, limit=1):
        return Extract(path, pieces)
    if (state := pending_for(catalog, role).state) is None:
        return Extract(path, pieces)
    place = summary and summary.state
    old = range(place.line, place.end_line + 1) if place else range(0)
    pieces = [
        one._replace(grade=HIDDEN) if one.line in old and not one.item_line else one
        for one in pieces
    ]
    text = printable("\n".join(["", "## Current state, from a newer entry", "", *state, ""]))
    line = pieces[-1].end_line if pieces else 1
    return Extract(
        path, [*pieces, Piece(line, line, -1, STATE, "", "", 0, text, estimate_tokens(text))]
    )


def _item_ids(catalog: Catalog, role: str, past: Past, own: set[str]) -> dict[tuple[str, int], str]:
    extracts = (past.handoff_text, *past.beside, *past.notes)
    paths = {catalog.workspace.roles[role], *(one.path for one in extracts if one)}
    return {
        (path, line): identity
        for path in paths
        for line, identity in catalog.items.open_lines(path)
        if identity in own
    }


def _after(source: Extract, lines: int) -> Extract:
    """Without its first lines, save the headings and items that the rest stands under."""
    first = next((one for one in source.pieces if one.end_line > lines), None)
    above, parent = set(), first.parent if first else -1
    while parent >= 0:
        above.add(parent)
        parent = source.pieces[parent].parent
    pieces = [
        piece if piece.end_line > lines or index in above else piece._replace(grade=HIDDEN)
        for index, piece in enumerate(source.pieces)
    ]
    return source._replace(pieces=pieces)


def _l0_alerts(
    workspace: Workspace, summaries: dict[str, Summary], git: Git, role: str
) -> list[Alert]:
    """Every stale line, and the other errors of the role's own."""
    return [
        Alert(finding.code, printable(finding.message))
        for name, path in workspace.roles.items()
        if path in summaries
        for finding in judge_l0(summaries[path].l0, path, git.latest_tag)
        if finding.code == "stale" or (name == role and finding.level == "error")
    ]


def _unfinished_session(
    workspace: Workspace, git: Git, role: str, host_id: str, past: Past
) -> list[Alert]:
    """Work that no handoff describes: after a crash, or a forgotten `bye`."""
    own = sessions.find_session(workspace, role, host_id) if past.checkpoints and host_id else None
    going_on = own.mark if own and own.is_open and own.host_id == host_id else None
    if entry := next((one for one in past.checkpoints if one.mark != going_on), None):
        message = f"The session of {entry.date} {entry.time} left no handoff, only {entry.ref}."
        return [Alert("no-handoff", message)]
    for session in sessions.load_sessions(workspace):
        if session.role == role and session.resumed:
            is_this_one = bool(host_id) and session.host_id == host_id
            if (
                session.is_open
                and not is_this_one
                and sessions.has_new_work(workspace, git, session)
            ):
                began = datetime.fromtimestamp(session.started).strftime("%Y-%m-%d %H:%M")
                message = f"The session begun {began} made changes, but ran no `muse bye`."
                if host_id and session.host_id:
                    message += " It may still be running."
                return [Alert("no-handoff", message)]
            if not is_this_one:
                break
    return []


def _position(git: Git, now: datetime) -> str:
    where = (
        f"branch {git.branch}"
        if git.branch
        else f"detached at {git.head[:7]}"
        if git.head
        else "no git"
    )
    tag = f"latest tag {git.latest_tag.name}" if git.latest_tag else "no version tag"
    return printable(f"{now:%Y-%m-%d %H:%M}, {where}, {tag}")


def _full_load(catalog: Catalog, role: str, now: datetime) -> int:
    """The constitution, all role files, the recent logs and the other sources."""
    today = now.date().isoformat()
    workspace = catalog.workspace
    logs = [
        log.tokens for day in recent_days(catalog, role, today) for log in catalog.log_files(on=day)
    ]
    files = (*constitution_paths(workspace), *workspace.roles.values(), *workspace.foreign_paths)
    return sum(logs) + sum(map(catalog.tokens, files))
