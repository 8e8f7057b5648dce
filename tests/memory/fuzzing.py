"""Random Markdown, and what must hold of every parser and edit whatever the text."""

from datetime import date
from functools import partial

from muse_cli.errors import MuseError
from muse_cli.handoff.fields import read_handoff
from muse_cli.markdown.document import append_lines, parse
from muse_cli.memory import archiving, escaping
from muse_cli.memory import passage_cutting as passages
from muse_cli.memory.directive_edits import add_directive, directive_lines, mark_done
from muse_cli.memory.directive_states import gather
from muse_cli.memory.directives import read_copies
from muse_cli.memory.item_edits import add_to_do, close_items
from muse_cli.memory.item_states import open_item
from muse_cli.memory.l0 import read_l0, write_l0
from muse_cli.memory.lessons import read_lessons
from muse_cli.memory.state import replace_state
from muse_cli.memory.threads import threads_of
from muse_cli.recall import query
from muse_cli.store.config import parse_config, parse_paths
from muse_cli.text import safe, search_terms
from muse_cli.text.grouping import pattern_of
from muse_cli.text.lines import lines_with_ends, split_lines
from muse_cli.text.secrets import mask_secrets
from muse_cli.work.l0_refresh import Work, refresh_l0
from tests.memory.reading import as_log, as_note, as_role

ROLES = ("build", "qa", "strategy")
DAY = "2026-03-02"

LEADS = ["", "", "", "- ", "- ", "* ", "1. ", "3) ", "  - ", "      - ", "\t", "  ", "> ", "> - "]
LEADS += ["# ", "## ", "### ", "##", "＃", "•", "1、", "– ", "| ", "-", "\u200b", "\u3000"]
MARKS = ["[ ] ", "[x] ", "[/] ", "[]", "［ ］", "🔲 ", "⬜", "⏳ ", "✅ ", "🟡 ", "🔴 ", "📡 "]
WORDS = ["Fix it", "修复", "배포", "шаг", "Next steps", "Done", "Decisions", "Current state"]
WORDS += ["待办", "P0 ", "[qa]", "S7→BUILD", "QA->BUILD", "S9", "received", "v1.2", "14:05", DAY]
WORDS += ["Branch: ", "MEMORY_ROOT:", "budget =", "sk-", "eyJ", "last ", "a", "1"]
SIGNS = ["**", "~~", "`", "|", " | ", " ", ":", "：", ", ", ".", "(", ")", "[", "]", '"', "{", "\\"]
SIGNS += ["<!--", "-->", "<b>", "_", "-", "=", "/", "#", "\0", "\x1a", "\x1b", "\udce9", "\u0301"]
LINES = ["", "", "", "---", "===", "```", "~~~", "|-|-|", "<!-- L0: v1 | a -->", "<!-- L0: "]
LINES += ["<!-- muse:ignore -->", "<!-- muse:keep -->", "<<<<<<< a", "**Next:**", "## To do"]
FRAGMENTS = sorted({*LEADS, *MARKS, *WORDS, *SIGNS, *LINES} - {""})


def random_markdown(random):
    lines = []
    for _ in range(random.randint(1, 14)):
        words = random.choices(WORDS + WORDS + SIGNS + MARKS, k=random.randint(0, 4))
        line = random.choice(LEADS) + random.choice(["", random.choice(MARKS)]) + "".join(words)
        lines.append(random.choice(LINES) if random.random() < 0.3 else line)
    end = random.choice(["\n", "\n", "\r\n", "\r"])
    return end.join(lines) + random.choice(["", end])


def read_memory(text):
    log, role = as_log(text), as_role(text)
    gather(role.directives + read_copies(role.document, "", "strategy", ROLES), "shop")
    for mention in log.mentions[:3]:
        family = [one for one in log.mentions + role.mentions if one.key == mention.key]
        list(map(open_item, threads_of(family)))
    assert all(one.date == DAY for one in (*log.entries, *log.statements))
    return role.pieces


def read_input(text):
    try:
        return read_handoff(text, "stdin", ROLES)
    except MuseError:
        return None


def rewrite_role_file(text):
    replace_state(as_role(text), ["New"])
    archiving.finished_parts(as_role(text), archiving.Needed((), ()))
    add_to_do(text, ["- [ ] New"])


def read_typed_text(text):
    refresh_l0(
        safe.one_line(text), None, None, None, Work([(0, "Fix it")], ["a"], bool, [(1, "b")])
    )
    return (
        escaping.list_text(text),
        escaping.prose_lines(text),
        mask_secrets(text),
        pattern_of(text),
    )


def read_settings(text):
    return parse_config(text), parse_paths(text), read_l0(text)


def read_for_search(text):
    passages.read_passages(as_log(text), "")
    words = safe.one_line(text)
    search_terms.index_terms(words)
    query.parse_query(words, date.fromisoformat(DAY))


READERS = (read_memory, read_input, rewrite_role_file, read_typed_text, read_settings)
READERS += (partial(read_lessons, path="MEMORIES.md"), read_for_search)


def open_items(text, date=""):
    return [one for one in as_log(text, date).mentions if one.is_open]


def keeps_lines(old, new, changed=()):
    """Whether every line of `old` but those in `changed` is in `new`, in order and unaltered."""
    kept = [line for index, line in enumerate(lines_with_ends(old)) if index not in changed]
    remaining = iter(lines_with_ends(new))
    # A last line with no end may gain one.
    return all(any(line in (one, one.rstrip("\r\n")) for one in remaining) for line in kept)


def nothing_crashes(text):
    for reader in READERS:
        reader(text)


def pieces_cover_every_line(text):
    lines = [line for one in read_memory(text) for line in range(one.line, one.end_line + 1)]
    assert lines in ([], list(range(1, len(split_lines(text)) + 1)))


def an_append_reads_back(text):
    longer = append_lines(text, ["## [build] Entry (14:05)", "- [ ] Brand new"])
    assert longer.startswith(text)
    assert "brand new" in [one.key for one in open_items(longer)]


def an_added_item_is_open_and_the_rest_stays(text):
    longer = add_to_do(text, ["- [ ] Brand new"])
    assert keeps_lines(text, longer)
    assert "brand new" in [one.key for one in open_items(longer)]


def a_sent_directive_waits_and_the_rest_stays(text):
    longer = add_directive(text, "To do", directive_lines("S99", "qa", "🟡", text[:40] + "x", text))
    assert keeps_lines(text, longer)
    assert [
        one.waits for one in read_copies(parse(longer), "", "build", ROLES) if one.id == "S99"
    ] == [True]


def closing_changes_one_item(text):
    for item in open_items(text, date=DAY):
        for dropped in (None, "moot"):
            closed = close_items(text, [item], dropped=dropped)
            assert keeps_lines(text, closed, range(item.line - 1, item.end_line))
            assert item.line not in [one.line for one in open_items(closed, date=DAY)]


def closing_changes_one_directive(text):
    for copy in read_copies(parse(text), "", "strategy", ROLES):
        if copy.waits:
            closed = mark_done(text, copy)
            assert keeps_lines(text, closed, [copy.mark_line - 1])
            after = read_copies(parse(closed), "", "strategy", ROLES)
            assert copy.mark_line not in [one.mark_line for one in after if one.waits]


def a_new_l0_reads_back_and_the_rest_stays(text):
    old, new = read_l0(text), write_l0(text, "v2 | new")
    assert read_l0(new).text == "v2 | new"
    assert keeps_lines(text, new, range(old.line - 1, old.end_line) if old else ())


def a_new_state_loses_no_line(text):
    new, moved = replace_state(as_role(text), ["All new."])
    assert {line for line in split_lines(text) if line.strip()} <= {*split_lines(new), *moved}


def typed_text_forges_nothing(text):
    for lines in (escaping.prose_lines(text), [f"- {escaping.list_text(text)}"]):
        document = parse("\n".join(["Before", "", *lines, "", "## After"]))
        assert [heading.text for heading in document.headings()] == ["After"]
        assert not [one for one in as_note("\n".join(document.lines)).mentions if one.is_open]


PROPERTIES = (
    nothing_crashes,
    pieces_cover_every_line,
    an_append_reads_back,
    an_added_item_is_open_and_the_rest_stays,
    a_sent_directive_waits_and_the_rest_stays,
    closing_changes_one_item,
    closing_changes_one_directive,
    a_new_l0_reads_back_and_the_rest_stays,
    a_new_state_loses_no_line,
    typed_text_forges_nothing,
)
