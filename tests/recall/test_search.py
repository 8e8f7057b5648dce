"""What search finds, and in what order."""

import os
from datetime import date, datetime, timedelta

import pytest

from muse_cli.memory.statements import statement_id
from muse_cli.recall.render import search_text
from muse_cli.recall.search import search
from muse_cli.text.tokens import estimate_tokens
from tests.project import NOW, TODAY


@pytest.fixture
def shop(folder):
    folder.role("build")
    folder.role("qa", "v1.0.0 | verify | all pass")
    return folder


def result(project, query, **options):
    return search(project.open(), query, datetime.fromisoformat(NOW), **options)


def find(project, query, **options):
    return result(project, query, **options).hits


def paths(project, query, **options):
    return [hit.path for hit in find(project, query, **options)]


@pytest.mark.parametrize(
    ("query", "text", "decoy"),
    [
        ("why are we retrying uploads?", "Retry a failed upload", "Why are we here?"),
        ("cafe resume", "Le café, résumé", "other"),
        ("Straße", "strasse", "other"),
        ("ＡＰＩ", "the API", "other"),
        ("用户", "修复了新用户登录的问题", "使用窗户"),
        ("雨", "今天下雨了", "今天晴"),
        ("雨", "下大雨", "晴"),
        ("数据库连接池", "调大数据库连接池的上限", "连接数据"),
        ("itgc", "重跑gen-itgc后", "other"),
        ("キャッシュ", "画像キャッシュを削除した", "キャンセル"),
        ("배포", "금요일에는 배포를 하지 않는다", "배송"),
        ("ภาษา", "รองรับภาษาไทยแล้ว", "other"),
        ("हिन्दी", "हिन्दी में", "other"),
        ("user name", "Renamed getUserName", "other"),
        ("getUserName", "Calls get_user_name()", "Get the name of a user"),
        ("weasyprint", "Chose WeasyPrint", "other"),
        ("WeasyPrint", "pip install weasyprint", "print it"),
        ("2026.4.10", "Upgraded to 2026.4.10.", "10 of 4 in 2026"),
        ("2.10", "Tagged v2.10.1", "2 of 10"),
        ("DEC-0054", "See fix/DEC-0054-x", "See DEC-0055"),
        ("src/a.py", "Edited src/a.py", "Edited src/b.py"),
        ("C++", "Ported to C++", "Ported to C"),
        ('"', 'A lone " mark', "other"),
        ("🔥", "It is on 🔥", "other"),
        ("to be or not", "To be or not", "other"),
        ("postgre", "On PostgreSQL", "other"),
    ],
)
def test_finds(shop, query, text, decoy):
    shop.write("memory/2026-03-01.md", f"# Log\n\n- {text}\n")
    shop.write("memory/2026-03-02.md", f"# Log\n\n- {decoy}\n")
    hit = find(shop, query)[0]
    assert (hit.path, hit.line, hit.text) == ("memory/2026-03-01.md", 3, f"- {text}")


@pytest.mark.parametrize(
    "query", ['zebra" OR "x', "NEAR(zebra x)", "terms:zebra", "zebra*", "-zebra", "zebra'); --\0"]
)
def test_a_query_is_never_syntax(shop, query):
    shop.write(TODAY, "- zebra\n")
    assert paths(shop, query) == [TODAY]


def test_every_kind_of_memory_is_searched(shop):
    files = ["CLAUDE.md", ".muse/archive/old.md", "memory/archive/2020-01-01.md", "memory/a/b.md"]
    for path in (*files, "README.md"):
        shop.write(path, "zebra\n")
    shop.role("qa", "v1 | zebra", "- zebra too\n")
    layers = {(hit.path, hit.layer) for hit in find(shop, "zebra")}
    assert layers == {(".muse/qa.md", "L0"), (".muse/qa.md", "L1")} | {(one, "L2") for one in files}


def test_among_equals_the_newer_wins_whatever_the_mtimes(shop):
    os.utime(shop.write("memory/2021-05-01.md", "- Pin the zebra\n"), (1, 1))
    shop.write("memory/2021-01-01.md", "- Pin the zebra\n")
    assert paths(shop, "zebra") == ["memory/2021-05-01.md", "memory/2021-01-01.md"]


@pytest.mark.parametrize(
    ("phrase", "day"), [("in January", "01-15"), ("last week", "03-04"), ("上周", "03-04")]
)
def test_a_date_boosts_but_does_not_filter(shop, phrase, day):
    for one in ("01-15", "03-04", "03-10"):
        shop.write(f"memory/2026-{one}.md", "- Tuned the retries\n")
    found = paths(shop, f"retries {phrase}")
    assert (found[0], len(found)) == (f"memory/2026-{day}.md", 3)


def test_a_date_alone_gives_that_day(shop):
    shop.write("memory/2026-03-09.md", "- Fed the zebra\n")
    shop.write("memory/2026-01-01.md", "- It rained yesterday\n")
    assert paths(shop, "what did we do yesterday?") == ["memory/2026-03-09.md"]


@pytest.mark.parametrize("literal", [False, True])
def test_filters(shop, literal):
    shop.write("memory/2026-01-01.md", "- zebra\n")
    shop.write(TODAY, "## [qa] Checks\n- zebra of qa\n\n## [build] Work\n- zebra of build\n")
    shop.write("MEMORIES.md", "- zebra (2026-03-05, id abc234)\n")

    def found(**options):
        return {(hit.path, hit.line) for hit in find(shop, "zebra", literal=literal, **options)}

    assert found(since="7d") == {(TODAY, 2), (TODAY, 5), ("MEMORIES.md", 1)}
    assert found(since="2026-03-10", role="QA") == {(TODAY, 2)}
    assert found(role="build") == {(TODAY, 5), ("memory/2026-01-01.md", 1), ("MEMORIES.md", 1)}
    assert found(paths=["MEMORIES.md"]) == {("MEMORIES.md", 1)}


def test_neighbouring_hits_merge(shop):
    shop.write(TODAY, "## Zoo\r\n- zebra one\r\n\r\n- zebra two\r\n- a lion\r\n")
    (hit,) = find(shop, "zebra")
    assert (hit.line, hit.end_line, hit.text) == (2, 4, "- zebra one\n\n- zebra two")
    assert (hit.date, hit.heading) == ("2026-03-10", "Zoo")


@pytest.mark.parametrize("literal", [False, True])
def test_matches_that_merge_still_fill_the_limit(shop, literal):
    shop.write(TODAY, "".join(f"- zebra {number}\n" for number in range(400)))
    found = result(shop, "zebra", literal=literal)
    assert (len(found.hits), found.more) == (8, True)


def test_a_heading_brings_the_text_under_it(shop):
    shop.write(TODAY, "## Zebra care\n- Feed twice\n\n## Lions\n- Keep away\n")
    assert [hit.text for hit in find(shop, "zebra")] == ["## Zebra care\n- Feed twice"]


def test_a_decision_about_something_else_is_no_hit(shop):
    shop.write(TODAY, "### Decisions\n- Retry twice\n- Paint it blue\n")
    assert [hit.text for hit in find(shop, "what did we decide about retries?")] == [
        "- Retry twice"
    ]


@pytest.mark.parametrize("literal", [False, True])
@pytest.mark.parametrize(
    ("filler", "word"), [("lorem ipsum ", " zebra "), ("天地玄黄宇宙" * 2, "斑马")]
)
def test_a_word_deep_in_a_huge_line(shop, filler, word, literal):
    shop.write(TODAY, f"# Log\n{filler * 1000}{word}{filler * 1000}\n")
    (hit,) = find(shop, word.strip(), literal=literal)
    assert hit.line == hit.end_line == 2
    assert word in hit.text
    assert 200 < len(hit.text) < 700


def test_bookkeeping_does_not_match(shop):
    shop.write(TODAY, "## Work\n<!-- muse:bye abc -->\n- Fed it <!-- muse:keep -->\n")
    assert find(shop, "muse keep bye") == []


@pytest.mark.parametrize("in_log", [False, True])
def test_a_superseded_entry_is_marked_and_below_its_successor(shop, in_log):
    successor = "Jobs go through SQS"
    identity = statement_id(successor)
    shop.write(TODAY, f"- ~~Use Redis for the queue~~ (superseded by {identity})\n")
    if in_log:
        shop.write("memory/2026-03-09.md", f"### Decisions\n- {successor}\n")
    else:
        shop.write("MEMORIES.md", f"- [decision] {successor} (2026-03-09, id {identity})\n")
    new, old = find(shop, "redis queue")
    assert successor in new.text
    assert (new.state, old.state) == ("", "superseded")
    assert "[superseded]" in search_text(result(shop, "redis queue"))


def test_a_successor_on_the_next_line_is_shown_first(shop):
    shop.muse("remember", "Use Redis for the queue")
    identity = shop.read("MEMORIES.md").rpartition("id ")[2][:6]
    shop.muse("remember", "Jobs go through SQS", "--supersedes", identity)
    new, old = find(shop, "redis")
    assert "SQS" in new.text
    assert (old.state, old.date) == ("superseded", "2026-03-10")


def test_entries_that_supersede_each_other_end(shop):
    entry = "- ~~zebra~~ (superseded by {}) (2026-03-09, id {})\n\n# Other\n"
    shop.write("MEMORIES.md", entry.format("aaaaaa", "bbbbbb") + entry.format("bbbbbb", "aaaaaa"))
    assert len(find(shop, "zebra")) == 2


def test_literal_is_exact_and_needs_no_index(shop):
    shop.write(TODAY, "- call a.b(*x)\n\n- call A.B(*x)\n\n- calls a b x\n<!-- muse:keep -->\n")
    assert [hit.line for hit in find(shop, "ll a.b(*", literal=True)] == [1]
    assert [hit.line for hit in find(shop, "muse:keep", literal=True)] == [6]
    assert not (shop.root / ".muse/.local/index.db").exists()


def write_days(project, days, text):
    for number in range(days):
        project.write(f"memory/{date(2026, 3, 10) - timedelta(number)}.md", text(number))


@pytest.mark.parametrize("budget", [1, 30, 100, 1000])
def test_a_budget_bounds_the_rendering_and_lifts_the_limit(shop, budget):
    write_days(shop, 60, lambda n: f"- The zebra number {n} ate all of the hay in the barn\n")
    found = result(shop, "zebra", budget=budget)
    assert found.more
    assert budget * 0.7 - 30 <= estimate_tokens(search_text(found)) <= budget
    assert len(find(shop, "zebra")) == 8
    assert len(find(shop, "zebra", limit=100)) == 60


def test_a_hit_over_the_budget_is_cut_not_dropped(shop):
    shop.write(TODAY, "- zebra " + "and so on " * 90)
    (hit,) = find(shop, "zebra", budget=60)
    assert hit.text.startswith("- zebra")
    assert hit.text.endswith("…")


def test_common_words_together_are_found_in_the_oldest_of_many_logs(shop):
    common = "- alpha\n- x\n- y\n- beta\n- x\n- y\n- gamma\n- x\n- y\n" * 10
    write_days(shop, 100, lambda _: common)
    shop.write("memory/2020-01-01.md", "- gamma then beta then alpha\n")
    assert paths(shop, "alpha beta gamma")[0] == "memory/2020-01-01.md"
    assert paths(shop, "alpha on 2025-12-05")[0] == "memory/2025-12-05.md"


@pytest.mark.parametrize("literal", [False, True])
def test_code_is_what_git_tracks_and_comes_last(project, tmp_path, literal):
    (tmp_path / "outside.py").write_text("zebra")
    (project.root / "link.py").symlink_to(tmp_path / "outside.py")
    project.write("src/zoo.py", "import os\n\n# zebra\n")
    project.write("blob.bin", b"zebra" + bytes(range(256)) * 9 + b"\0" * 99)
    project.write(TODAY, "- zebra\n")
    project.commit("Add code")
    project.write("untracked.py", "zebra")
    assert paths(project, "zebra", literal=literal) == [TODAY]
    hits = find(project, "zebra", literal=literal, code=True)
    assert [(hit.path, hit.line) for hit in hits] == [(TODAY, 1), ("src/zoo.py", 3)]
