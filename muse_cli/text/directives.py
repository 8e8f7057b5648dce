"""Reading directives from one file. Each place where one is written is a copy."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from muse_cli.text.document import Block, Document
from muse_cli.text.headings import date_in, outside_code
from muse_cli.text.items import is_legend
from muse_cli.text.patterns import lazy
from muse_cli.text.safe import printable, shorten
from muse_cli.text.words import ID_LENGTH, fold, short_id, words_key

EVERYONE = "all"
STRATEGY = "strategy"

_ID = r"[A-Za-z]{1,4}-?\d{1,6}[a-z]?"
_NAME = r"\w(?:[\w.]|-(?!-?>)){0,60}+"
_ROUTE = lazy(
    rf"[\W_]{{0,12}}?(?P<source>{_NAME})[*\s]{{0,4}}(?:→|-{{1,2}}>|－>|⟶|➡\ufe0f?)[*\s]{{0,4}}"
    rf"(?P<targets>{_NAME}(?:[/／]{_NAME})?(?:\s?[,+&、，]\s?{_NAME}(?:[/／]{_NAME})?){{0,9}})"
)
_IS_ID = lazy(_ID)
_LEADING_ID = lazy(rf"[\W_]{{0,8}}({_ID})(?![A-Za-z0-9])")
# A 🟡 before P1 or a severity is a label, not a state.
MARK = lazy(r"✅|🟡(?![\ufe0f\s*]*+(?:P[0-3]|[Mm]edium|中(?:\W|优|等|$))(?![A-Za-z0-9]))")
_MARK_FIRST = lazy(r"[\s*_]*+(?:(?i:status|state|状态)[*\s]*+[:：][*\s]*+)?[✅🟡]")
STILL_TO_DO = lazy(
    r"(?i)待执行|待处理|待办|待完成|待开始|未执行|未开始|未完成|执行中|进行中|待 ?\w{1,20} ?处理"
    r"|\bnot (?:yet )?(?:started|done)\b|\bstill (?:to[ -]?do|pending|open)\b"
    r"|\b(?:to[ -]?do|pending|in progress|waiting)\b(?! (?!for|on|review|exec|impl)[a-z])"
)
RECEIVED = lazy(r"(?i)已接收|已拉取|已收到|\b(?:received|pulled|acknowledged|acked)\b")
_DONE = lazy(
    r"(?i)已完成|已处理|已执行|已验证|已修复|无需操作|\b(?:done|completed?|handled|resolved)\b"
)
_QUOTED = lazy(r"\*\*.*?\*\*|~~.*?~~")
_BOLD = lazy(r"\*\*(.+?)\*\*")
_ABOUT_DIRECTIVES = lazy(r"(?i)directive|指令|📡")
_NOISE = lazy(
    r"[📡🟡✅*\ufe0f]|<!--.{0,200}?-->|[(（][\d/:\s-]{3,20}[)）]|通知|\(received(?:, done)?\)"
)
_TRIMMED = " :：—–-|,"


class Copy(NamedTuple):
    """Lines count from 1, and `end_line` is included."""

    id: str
    title: str
    to: str  # a role, or EVERYONE
    project: str  # the prefix of the target, if it has one
    sender: str
    state: str  # pending, received (it still waits), standing (✅, but only "received") or done
    form: str  # line, heading, row or bullet
    owner: str  # the role whose file this is; empty for a shared strategy file
    date: str
    path: str
    line: int
    end_line: int
    mark_line: int  # where its state is written
    body: str
    is_shared: bool  # it speaks to several roles, and each answers in its own file

    @property
    def waits(self) -> bool:
        return self.state in ("pending", "received")


def read_copies(document: Document, path: str, owner: str, roles: Collection[str]) -> list[Copy]:
    reader = _Reader(document, path, owner, roles)
    return [copy for index in range(len(document.blocks)) for copy in reader.copies_at(index)]


def is_numbered(identity: str) -> bool:
    """An id that somebody gave, such as S7, as against one made from the words."""
    return bool(_IS_ID.fullmatch(identity)) and not (
        len(identity) == ID_LENGTH and identity.islower()
    )


def state_in(text: str) -> str:
    """The state that a line's mark gives; empty if it has none."""
    text = outside_code(text).replace("🟡→✅", "✅").replace("🟡 → ✅", "✅")
    mark = MARK.search(text)
    if not mark:
        return ""
    # A title in bold may well hold a word such as "pending".
    remark = _QUOTED.sub("", text[mark.end() : mark.end() + 300])
    received = RECEIVED.search(remark)
    if mark[0] == "🟡":
        return "received" if received else "pending"
    done, to_do = _DONE.search(remark), STILL_TO_DO.search(remark)
    if to_do and not (done and done.start() < 4):
        return "received" if received else "pending"
    return "standing" if received and not done else "done"


class _Reader:
    def __init__(self, document: Document, path: str, owner: str, roles: Collection[str]) -> None:
        self.document = document
        self.blocks = document.blocks
        self.path = path
        self.owner = owner
        self.roles = roles
        self.read_until = 0  # the end of the last directive's body

    def copies_at(self, index: int) -> Iterator[Copy]:
        block = self.blocks[index]
        if block.kind not in ("heading", "line", "item", "row") or not block.text:
            return
        route = self.route_of(block)
        if block.start < self.read_until and not (route and self.is_announced(block)):
            return
        if route:
            yield from self.routed(index, route)
        elif block.kind == "row":
            yield from self.table_row(block)
        elif block.kind == "item" and self.owner in ("", STRATEGY):
            yield from self.bullet(block)

    def is_announced(self, block: Block) -> bool:
        return block.kind == "heading" or "📡" in block.text[:6]

    def route_of(self, block: Block) -> re.Match[str] | None:
        text = block.text[:400]
        if "→" not in text and ">" not in text and "⟶" not in text and "➡" not in text:
            return None
        route = _ROUTE.match(text)
        if not route or not {"`", "\\"}.isdisjoint(text[: route.start("source")]):
            return None
        source, target = fold(route["source"]), self.targets(route)[0][1]
        has_id = _IS_ID.fullmatch(route["source"]) and not _IS_ID.fullmatch(target)
        to_role = target in self.roles or target == EVERYONE
        from_role = source in self.roles or source == STRATEGY
        plausible = (
            "📡" in text[:6]
            or (to_role and (has_id or from_role or block.kind == "heading"))
            or (has_id and source[0] == "s")
        )
        return route if plausible else None

    def targets(self, route: re.Match[str]) -> list[tuple[str, str]]:
        """Each target's project and role."""
        targets: list[tuple[str, str]] = []
        for written in re.split(r"\s?[,+&、，]\s?", route["targets"]):
            project, _, name = fold(written).rstrip("._").rpartition("/")
            # Chinese may follow the name with no space, as in "QA→BUILD通知".
            known = (
                role
                for role in self.roles
                if name.startswith(role) and not name[len(role) :][:1].isascii()
            )
            name = name if name in self.roles else next(known, name)
            if project in self.roles and name in self.roles:
                targets += [("", project), ("", name)]
            elif not targets or name in self.roles:
                targets.append((project or (targets[0][0] if targets else ""), name))
        return targets

    def routed(self, index: int, route: re.Match[str]) -> Iterator[Copy]:
        block = self.blocks[index]
        body, end = self.body_of(index)
        state, mark_line = state_in(block.text), block.start
        if not state:
            state, mark_line = _state_of_body(body)
        if not state:
            return
        self.read_until = end
        rest = block.text[route.end() :]
        if block.text.count("**", 0, route.end()) % 2:  # the bold that the route stands in
            rest = rest.replace("**", "", 1)
        title = _title(rest) or next(filter(None, (_title(line.text) for line in body)), "")
        source, targets = route["source"], self.targets(route)
        identity = ""
        if block.text[: route.start("source")].endswith("#"):  # an answer to one that had no id
            identity = source.lower()
        elif is_numbered(source) and fold(source) not in self.roles:
            identity = source.upper()
        for project, to in targets:
            words = words_key(f"{source} {to} {_dates(rest)} {title}")
            copy = self.copy(block, identity or short_id("directive", words), title, to, state, end)
            writer = "" if to == self.owner else self.owner or STRATEGY
            yield copy._replace(
                project=project,
                sender=writer if identity else fold(source),
                mark_line=mark_line + 1,
                is_shared=copy.is_shared or (len(targets) > 1 and to != self.owner),
            )

    def body_of(self, index: int) -> tuple[list[Block], int]:
        """The blocks under a directive's first line, and where they end."""
        first = self.blocks[index]
        body, end = [], first.end
        for position in range(index + 1, len(self.blocks)):
            block = self.blocks[position]
            if self.is_announced(block) and self.route_of(block):
                end = min(end, block.start)
                break
            if first.kind == "line" and self.goes_on(block, end):
                end = max(end, block.end)
            if block.start >= end:
                break
            body.append(block)
        return body, self.document.filled_end(first.start, end)

    def goes_on(self, block: Block, end: int) -> bool:
        """A body is the quote after the first line, or the lines that touch it."""
        is_quoted = self.document.lines[block.start].lstrip().startswith(">")
        touches = block.start <= end and self.document.lines[block.start - 1].strip()
        if block.kind in ("heading", "rule") or (not is_quoted and self.route_of(block)):
            return False
        return bool(touches) or (is_quoted and block.start <= end + 1)

    def table_row(self, block: Block) -> Iterator[Copy]:
        found = _LEADING_ID.match(block.text)
        state = found and next(filter(None, map(state_in, reversed(block.text.split(" | ")))), "")
        above = list(self.document.ancestors(block))
        if not (found and state and self.owner not in ("", STRATEGY)):
            return
        if any(_ABOUT_DIRECTIVES.search(one.text) for one in above[:3]) or (
            found[1][0] == "S" and found[1][1:].isdigit()
        ):
            cells = (
                cell for cell in block.text[found.end() :].split(" | ") if not MARK.search(cell)
            )
            title = next(filter(None, (_NOISE.sub("", cell).strip(_TRIMMED) for cell in cells)), "")
            yield self.copy(block, found[1].upper(), title, self.owner, state, block.end)

    def bullet(self, block: Block) -> Iterator[Copy]:
        if block.level > 1 or not MARK.match(block.text) or is_legend(block.text):
            return
        if any(re.search(r"(?i)legend|图例", one.text) for one in self.document.ancestors(block)):
            return
        title = _NOISE.sub("", block.text).strip(_TRIMMED)
        state = "pending" if block.text[0] == "🟡" else "done"
        if title:
            identity = short_id("directive", words_key(title))
            yield self.copy(block, identity, title, EVERYONE, state, block.end)._replace(
                sender=STRATEGY
            )

    def copy(self, block: Block, identity: str, title: str, to: str, state: str, end: int) -> Copy:
        end = max(self.document.filled_end(block.start, end), block.own_end)
        body = "\n".join(self.document.lines[block.own_end : end]).strip("\n")
        if state == "pending" and to == self.owner and block.kind == "row":
            state = "received"
        return Copy(
            id=identity,
            title=printable(shorten(title, 300)) or "(no title)",
            to=to,
            project="",
            sender="",
            state=state,
            form="bullet" if block.kind == "item" else block.kind,
            owner=self.owner,
            date=date_in(block.text),
            path=self.path,
            line=block.start + 1,
            end_line=end,
            mark_line=block.start + 1,
            body=printable(body),
            is_shared=to == EVERYONE,
        )


def _state_of_body(body: list[Block]) -> tuple[str, int]:
    """A report may open with ✅ results and end with 🟡: it waits until a later line says done."""
    state, line = "", 0
    for block in body:
        found = state_in(block.text) if _MARK_FIRST.match(block.text) else ""
        if not found or (block.kind not in ("line", "item")) or not _is_marked_first(block.text):
            continue
        waits = state in ("pending", "received")
        if not waits or (block.kind == "line" and found == "done" and _DONE.search(block.text)):
            state, line = found, block.start
    return state, line


def _is_marked_first(text: str) -> bool:
    found = _MARK_FIRST.match(text)
    return bool(found and MARK.match(text, found.end() - 1))


def _title(text: str) -> str:
    """The words of a line, without its state."""
    text = text[:1000]
    if (bold := _BOLD.search(text)) and not is_state_only(bold[1]):
        return _NOISE.sub("", bold[1]).strip(_TRIMMED) if MARK.match(bold[1]) else bold[1].strip()
    mark = MARK.search(text)
    before = _NOISE.sub("", text[: mark.start()] if mark else text).strip(_TRIMMED)
    after = _NOISE.sub("", text[mark.end() :]).strip(_TRIMMED) if mark else ""
    return before or ("" if is_state_only(after) else after)


def is_state_only(text: str) -> bool:
    """Whether `text` says how a directive stands, and nothing of what it asks."""
    rest = _DONE.sub("", RECEIVED.sub("", STILL_TO_DO.sub("", text)))
    return not any(character.isalpha() for character in rest)


def _dates(text: str) -> str:
    found = re.search(r"[(（][\d/:\s-]{3,20}[)）]", text[:100])
    return found[0] if found else ""
