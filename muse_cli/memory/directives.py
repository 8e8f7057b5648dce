"""Reading directives from one file. Each place where one is written is a copy."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from muse_cli.markdown.blocks import Block, Document
from muse_cli.memory.headings import USUAL_ROLES, date_in, is_legend_title
from muse_cli.memory.state_words import (
    DONE,
    MARK,
    RECEIVED,
    deciding_mark,
    is_legend,
    is_state_only,
    names_a_state,
    state_in,
)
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
_LEADING_ID = lazy(rf"[\W_]{{0,8}}({_ID})(?![A-Za-z0-9]|\.\d)")  # v2.17 is a version
_MARK_FIRST = lazy(r"[\s*_]*+(?:(?i:status|state|状态)[*\s]*+[:：][*\s]*+)?[✅🟡]")
_BOLD = lazy(r"\*\*(.+?)\*\*")
_ABOUT_DIRECTIVES = lazy(r"(?i)directive|指令|📡")
_ABOUT_SENT = lazy(r"(?i)\b(?:sent|issued|outgoing|outbox)\b|已发|发出|已下")
# Other things that people number S1, S2 and so on.
_ABOUT_OTHER_ROWS = lazy(
    r"(?i)\b(?:sprint|severity|step|stage|scenario|stor(?:y|ies)|service|component|risk|slice"
    r"|session|phase|bucket)s?\b|场景|阶段|步骤|风险|服务"
)
_ABOUT_RISKS = lazy(r"(?i)^\W*(?:(?:key |known |top )?risks?\b|风险|リスク|리스크|риски)")
_NEXT_ARROW = lazy(r"[*\s]*+(?:→|--?>)")
_SENTENCE_GOES_ON = lazy(r"[*\s]*+\w")
_NOISE = lazy(
    r"[📡🟡✅*\ufe0f]|<!--.{0,200}?-->|[(（][\d/:\s-]{3,20}[)）]|通知|\(received(?:, done)?\)"
)
_OUTCOME = lazy(
    r"(?m)^[>\s]{0,8}(?P<word>Result|Failed) \([^\n]{1,80}?, (?P<date>\d{4}-\d\d-\d\d)\):? ?"
    r"(?P<text>.*)"
)
_TRIMMED = " :：—–-|,"


class Outcome(NamedTuple):
    """What the receiver reported on closing a directive."""

    result: str
    failed: bool
    date: str


class DirectiveCopy(NamedTuple):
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

    @property
    def outcome(self) -> Outcome | None:
        """The last that its body tells of. A copy that was opened again has none."""
        found = [] if self.waits else _OUTCOME.findall(self.body)
        if not found:
            return None
        word, date, text = found[-1]
        return Outcome(text.strip(), word == "Failed", date)


def read_copies(
    document: Document, path: str, owner: str, roles: Collection[str]
) -> list[DirectiveCopy]:
    reader = _Reader(document, path, owner, roles)
    return [copy for index in range(len(document.blocks)) for copy in reader.copies_at(index)]


def is_numbered(identity: str) -> bool:
    """An id that somebody gave, such as S7, as against one made from the words."""
    return bool(_IS_ID.fullmatch(identity)) and not (
        len(identity) == ID_LENGTH and identity.islower()
    )


class _Reader:
    def __init__(self, document: Document, path: str, owner: str, roles: Collection[str]) -> None:
        self.document = document
        self.blocks = document.blocks
        self.path = path
        self.owner = owner
        self.roles = roles
        self.read_until = 0  # the end of the last directive's body
        self.stateless_until = 0  # the end of the last body in which no state was found
        self.in_legend = False  # under a "Legend" heading or label

    def copies_at(self, index: int) -> Iterator[DirectiveCopy]:
        block = self.blocks[index]
        if block.kind not in ("heading", "line", "item", "row") or not block.text:
            return
        if block.kind == "heading" or (block.kind == "line" and not block.level):
            self.in_legend = is_legend_title(block.text)
        route = self.route_of(block)
        if block.start < self.read_until and not (route and self.is_announced(block)):
            return
        if route:
            yield from self.routed(index, route)
        elif block.kind == "row":
            yield from self.table_row(block)
        elif block.kind == "item" and self.owner in ("", STRATEGY) and not self.in_legend:
            yield from self.bullet(block)

    def is_announced(self, block: Block) -> bool:
        """Whether a route here starts a directive even inside the body of another."""
        if block.kind == "heading" or "📡" in block.text[:6]:
            return True
        route = _ROUTE.match(block.text, 0, 400)
        return bool(route and is_numbered(route["source"]) and state_in(block.text))

    def route_of(self, block: Block) -> re.Match[str] | None:
        text = block.text[:400]
        if "→" not in text and ">" not in text and "⟶" not in text and "➡" not in text:
            return None
        route = _ROUTE.match(text)
        if not route or not {"`", "\\"}.isdisjoint(text[: route.start("source")]):
            return None
        return route if "📡" in text[:6] or self.is_plausible(block, route) else None

    def is_plausible(self, block: Block, route: re.Match[str]) -> bool:
        """With no 📡, an arrow may as well be a pipeline's, a migration's or a sentence's."""
        rest = block.text[route.end() :]
        if _NEXT_ARROW.match(rest) or (block.kind != "heading" and _is_sentence(rest)):
            return False
        source, (project, target) = fold(route["source"]), self.targets(route)[0]
        has_id = bool(_IS_ID.fullmatch(source)) and not _IS_ID.fullmatch(target)
        if target not in self.roles and target != EVERYONE:
            is_named_as_role = project or target in USUAL_ROLES or route["targets"].isupper()
            return has_id and source[0] == "s" and bool(is_named_as_role)
        from_role = source in self.roles or source in USUAL_ROLES
        return has_id or from_role or (block.kind == "heading" and not route["source"].istitle())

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

    def routed(self, index: int, route: re.Match[str]) -> Iterator[DirectiveCopy]:
        block = self.blocks[index]
        state, mark_line = state_in(block.text), self.mark_line(block)
        if not state and block.start < self.stateless_until and not self.is_announced(block):
            return
        body, end = self.body_of(index)
        if not state:
            state, mark_line = _state_of_body(body)
        if not state:
            self.stateless_until = end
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

    def mark_line(self, block: Block) -> int:
        """A wrapped item may have its mark on a later line."""
        lines = range(block.start, block.own_end)
        return next((at for at in lines if deciding_mark(self.document.lines[at])), block.start)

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

    def table_row(self, block: Block) -> Iterator[DirectiveCopy]:
        found = _LEADING_ID.match(block.text)
        if not found or self.owner in ("", STRATEGY) or re.fullmatch("P[0-3]", found[1]):
            return
        cells = block.text[found.end() :].split(" | ")
        # The last cell that starts with a mark, before a remark that merely holds one.
        marked = [cell for cell in cells if _is_marked_first(cell)] or cells
        state = next(filter(None, map(state_in, reversed(marked))), "")
        if not state:
            return
        above = [one.text[:200] for one in self.document.ancestors(block) if not self.route_of(one)]
        if not _is_directive_table(found[1], above):
            return
        words = [_NOISE.sub("", cell).strip(_TRIMMED) for cell in cells if not MARK.search(cell)]
        to, sender = self.owner, ""
        if _ABOUT_SENT.search(" ".join(above[:2])) and not RECEIVED.search(" ".join(above[:2])):
            named = (fold(cell).lstrip("→> ") for cell in words)
            to = next((name for name in named if name in (*self.roles, EVERYONE)), "")
            sender = self.owner
        title = next((cell for cell in words if cell and fold(cell).lstrip("→> ") != to), "")
        if to:
            yield self.copy(block, found[1].upper(), title, to, state, block.end)._replace(
                sender=sender
            )

    def bullet(self, block: Block) -> Iterator[DirectiveCopy]:
        if block.level > 1 or not MARK.match(block.text) or is_legend(block.text):
            return
        if block.parent >= 0 and _ABOUT_RISKS.match(self.blocks[block.parent].text[:40]):
            return  # there, 🟡 is a severity
        title = _NOISE.sub("", block.text).strip(_TRIMMED)
        state = "pending" if block.text[0] == "🟡" else "done"
        if not names_a_state(title):
            identity = short_id("directive", words_key(title))
            yield self.copy(block, identity, title, EVERYONE, state, block.end)._replace(
                sender=STRATEGY
            )

    def copy(
        self, block: Block, identity: str, title: str, to: str, state: str, end: int
    ) -> DirectiveCopy:
        end = max(self.document.filled_end(block.start, end), block.own_end)
        body = "\n".join(self.document.lines[block.own_end : end]).strip("\n")
        if state == "pending" and to == self.owner and block.kind == "row":
            state = "received"
        return DirectiveCopy(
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
            mark_line=self.mark_line(block) + 1,
            body=printable(body),
            is_shared=to == EVERYONE,
        )


def _is_sentence(after_route: str) -> bool:
    """Words run on from the route, and on again after the mark."""
    mark = deciding_mark(after_route) if _SENTENCE_GOES_ON.match(after_route) else None
    after_mark = after_route[mark.end() :] if mark else ""
    return bool(_SENTENCE_GOES_ON.match(after_mark)) and not is_state_only(after_mark[:300])


def _is_directive_table(identity: str, above: list[str]) -> bool:
    """`above` holds the table's head and its headings, nearest first."""
    if any(_ABOUT_DIRECTIVES.search(text) for text in above[:3]):
        return True
    is_s_number = identity[0] == "S" and identity[1:].isdigit()
    return is_s_number and not any(_ABOUT_OTHER_ROWS.search(text) for text in above[:2])


def _state_of_body(body: list[Block]) -> tuple[str, int]:
    """A report may open with ✅ results and end with 🟡: it waits until a later line says done."""
    state, line = "", 0
    for block in body:
        is_marked = block.kind in ("line", "item") and _is_marked_first(block.text)
        found = state_in(block.text) if is_marked and not is_legend(block.text) else ""
        if not found:
            continue
        waits = state in ("pending", "received")
        if not waits or (block.kind == "line" and found == "done" and DONE.search(block.text)):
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


def _dates(text: str) -> str:
    found = re.search(r"[(（][\d/:\s-]{3,20}[)）]", text[:100])
    return found[0] if found else ""
