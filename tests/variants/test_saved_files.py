"""The same file, saved in each way that an editor or a shell may save it, means the same."""

import unicodedata

import pytest

from muse_cli.errors import MuseError
from muse_cli.handoff.fields import Handoff, read_handoff
from muse_cli.markdown.document import parse
from muse_cli.memory.directives import read_copies
from muse_cli.memory.item_edits import close_items
from muse_cli.memory.l0 import read_l0
from muse_cli.store.config import Config, parse_config, parse_paths
from muse_cli.store.reading import decode
from tests.memory.reading import as_log

ROLES = ["build", "qa"]
MEMORY = (
    "<!-- L0: v1.2.0 | ship | ok -->\n## 다음 단계\n- P0 Mend the café\n\n"
    "📡 **S7→QA**: 🟡 **Verify**\n\n- [x] Parse quotes\n- [ ] 修复导入\n"
)
SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "two boms": lambda text: f"\ufeff{text}".encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "no final newline": lambda text: text.rstrip().encode(),
    "trailing spaces": lambda text: text.replace("\n", " \t\n").encode(),
    "no-break spaces": lambda text: text.replace(" ", "\u00a0").encode(),
    "nfd": lambda text: unicodedata.normalize("NFD", text).encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "unmarked utf-16": lambda text: text.encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "ctrl-z": lambda text: text.rstrip().encode() + b"\x1a",
    "trailing nuls": lambda text: text.encode() + bytes(4096),
    "a hole of nuls": lambda text: text.encode().replace(b"\n", b"\n" + bytes(512), 1),
}
saved = pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)


def mentions(text):
    return as_log(text, "2026-03-02").mentions


def meaning(text):
    copies = read_copies(parse(text), "", "build", ROLES)
    items = [(one.id, one.is_open, one.priority, one.line) for one in mentions(text)]
    return read_l0(text).version, items, [(one.id, one.to, one.state) for one in copies]


@saved
def test_memory_reads_the_same_and_is_edited_in_place(save):
    data = save(MEMORY)
    file = decode(data, "a.md")
    assert meaning(file.text) == meaning(MEMORY)
    assert file.encode(file.text) == data
    closed = close_items(file.text, [one for one in mentions(file.text) if one.is_open])
    assert [one.is_open for one in mentions(closed)] == [False] * 3
    assert len(closed) == len(file.text) + len("✅ ")


@saved
def test_settings_read_the_same(save):
    config = decode(save('budget = 3000\ndefault_role = "build"\n'), "config.toml").text
    assert parse_config(config) == (Config(budget=3000, default_role="build"), [])
    paths = decode(save("```\nMEMORY_ROOT: ../hq\n# STRATEGY_PATH: no\n```\n"), "paths.md").text
    assert parse_paths(paths) == {"MEMORY_ROOT": "../hq"}


@pytest.mark.parametrize("form", ["bom", "crlf", "utf-16", "ctrl-z", "trailing nuls"])
@pytest.mark.parametrize("text", ["# Importer\n## Next\n- 修复\n", '{"next": ["修复"]}\n'])
def test_bye_takes_its_input_however_it_was_saved(folder, form, text):
    folder.role("build")
    folder.write("in.txt", SAVED[form](text))
    assert "+- [ ] 修复\n" in folder.muse("bye", "--from", "in.txt", "--dry-run").stdout


@pytest.mark.parametrize(
    ("encoding", "words"),
    [("cp1252", "é è"), ("gbk", "修复 测试"), ("shift_jis", "確認 修正"), ("cp1251", "один два")],
)
def test_a_legacy_encoding_is_named_and_never_changed(folder, encoding, words):
    folder.role("build")
    data = "".join(f"- [ ] Fix {word}\n" for word in words.split()).encode(encoding)
    log = folder.write("memory/2026-03-09.md", data)
    brief = folder.json("resume")
    assert [warning["code"] for warning in brief["warnings"]] == ["invalid-utf8"]
    assert len(brief["open_items"]) >= 1
    refusal = folder.muse("todo", "done", brief["open_items"][0]["id"], code=1)
    assert "memory/2026-03-09.md:1 is not valid UTF-8" in refusal.stderr
    assert log.read_bytes() == data


def test_utf16_that_powershell_appended_is_read_and_named(folder):
    role = folder.role("build", body="- [ ] First\n")
    role.write_bytes(role.read_bytes() + "- [ ] Second\r\n- [ ] Third\r\n".encode("utf-16-le"))
    brief = folder.json("resume")
    assert [item["text"] for item in brief["open_items"]] == ["First", "Second", "Third"]
    assert "mixed-encoding" in [warning["code"] for warning in brief["warnings"]]


@pytest.mark.parametrize(
    "text",
    [
        "Default-Role = “build”\nstats = False",
        '```toml\ndefault_role\u00a0＝ "build"\nstats = "false"\n```',
    ],
)
def test_typed_settings(text):
    assert parse_config(text) == (Config(default_role="build", stats=False), [])


@pytest.mark.parametrize(
    "text",
    [
        'memory_dir = "docs\\notes"',
        'project = "caf\udce9"',
        "budget = 1\nBudget = 2",
        'budget = "lots"',
        "a" + ".a" * 50_000 + " = 1",
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_a_doubtful_setting_is_named(text):
    assert [fault.code for fault in parse_config(text)[1]] == ["bad-config"]


@pytest.mark.parametrize(
    "text",
    [
        "- **Memory root:** `../hq`\t# shared",
        "ＭＥＭＯＲＹ＿ＲＯＯＴ：../hq",
        "```\nMEMORY_ROOT: ../hq\n```\n- `MEMORY_ROOT`: optional",
        "MEMORY_ROOT: ../hq\n\n`STRATEGY_PATH`: the file that projects share",
        "MEMORY_ROOT = “../hq”\n<!--\nMEMORY_ROOT: ../old\n-->",
    ],
)
def test_typed_paths(text):
    assert parse_paths(text) == {"MEMORY_ROOT": "../hq"}


@pytest.mark.parametrize(
    "text",
    [
        "# 2026-03-10\n## [build] Importer (14:05)\n### Done\n- a\n### Issues\n- None\n### Next\n- b",
        "Title: Importer\n- Done: a\n- Next: b",
        "# Importer\n**完成：**\n1、a\n**下一步：**\n・b",
        "# Importer\n## NEXT STEPS\n- [X] a\n- [/] b",
        '```JSON\r\n{"Title": "Importer", "completed": "a", "Next Steps": ["b"]}\r\n```\r\n',
    ],
)
def test_typed_handoffs(text):
    handoff = read_handoff(text, "stdin", ROLES)
    assert handoff == Handoff("Importer", done=("a",), next=("b",))


def test_json_with_a_comment_is_refused_not_logged_as_prose():
    with pytest.raises(MuseError, match="not valid JSON"):
        read_handoff('// the handoff\n{"next": ["a"]}', "stdin", ROLES)
