"""The index agrees with the disk, and nothing that happens to it changes a result."""

import os
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import date

import pytest

from muse_cli.recall.query import parse_query
from muse_cli.recall.retrieval import rank_passages
from muse_cli.store.index.passages import SearchIndex
from tests.project import TODAY

INDEX = ".muse/.local/index.db"


@pytest.fixture
def shop(folder):
    folder.role("build")
    for number in range(30):
        folder.write(f"memory/note-{number}.md", f"- zebra {number}\n" + "\n- some hay\n" * 50)
    folder.write(TODAY, "- lion\n")
    return folder


def holders(index, word):
    today = date(2026, 3, 10)
    matches = rank_passages(index, parse_query(word, today), today).matches
    return {match.row.path for match in matches if match.is_direct}


def found(project, word):
    with SearchIndex(project.open()) as index:
        return holders(index, word)


@pytest.mark.skipif(os.name == "nt", reason="Windows reports no time of change")
def test_an_edit_of_the_same_size_and_mtime_is_seen(shop):
    for old, new in [("lion", "wolf"), ("wolf", "bear"), ("bear", "lion")]:
        assert found(shop, old) == {TODAY}
        before = os.stat(shop.root / TODAY)
        os.utime(shop.write(TODAY, f"- {new}\n"), ns=(before.st_atime_ns, before.st_mtime_ns))
        assert (found(shop, old), found(shop, new)) == (set(), {TODAY})


def test_renames_and_deletions_are_seen(shop):
    found(shop, "lion")
    (shop.root / TODAY).rename(shop.root / "memory/cats.md")
    assert found(shop, "lion") == {"memory/cats.md"}
    shop.write("memory/cats.md", "")
    shop.write("memory/dogs.md", "- wolf\n")
    assert (found(shop, "lion"), found(shop, "wolf")) == (set(), {"memory/dogs.md"})
    (shop.root / "memory/dogs.md").unlink()
    assert found(shop, "wolf") == set()


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: b"not a database" * 99,
        lambda data: data[: len(data) // 2],
        lambda data: data[: len(data) // 2].ljust(len(data), b"\xff"),
        lambda data: data[:60] + b"\0\0\0\7" + data[64:],  # the version
    ],
    ids=["empty", "garbage", "truncated", "overwritten", "other-version"],
)
def test_a_damaged_index_is_made_anew(shop, damage):
    right = found(shop, "zebra")
    shop.write(INDEX, damage((shop.root / INDEX).read_bytes()))
    assert found(shop, "zebra") == right


@pytest.mark.parametrize("locking", ["NORMAL", "EXCLUSIVE"])
def test_a_locked_index_still_gives_what_is_on_disk(shop, locking):
    found(shop, "lion")
    shop.write(TODAY, "- wolf\n")
    with closing(sqlite3.connect(shop.root / INDEX)) as other:
        other.execute(f"PRAGMA locking_mode = {locking}")
        other.execute("BEGIN EXCLUSIVE")
        assert [hit["path"] for hit in shop.json("search", "wolf")["hits"]] == [TODAY]


def test_no_room_for_an_index(shop):
    shop.write(".muse/.local", "a file where the folder should be")
    assert len(found(shop, "zebra")) == 30


@pytest.mark.skipif(os.name == "nt" or os.geteuid() == 0, reason="permissions must apply")
def test_a_read_only_folder(shop):
    found(shop, "lion")
    shop.write(TODAY, "- wolf\n")
    (shop.root / INDEX).chmod(0o444)
    (shop.root / INDEX).parent.chmod(0o555)
    assert found(shop, "wolf") == {TODAY}


def test_a_killed_build_leaves_nothing_partial(shop):
    script = (
        "import os, pathlib\n"
        "from muse_cli.store.workspace import open_workspace\n"
        "from muse_cli.store.index.passages import SearchIndex\n"
        "die = lambda done, total: done == 20 and os._exit(9)\n"
        "SearchIndex(open_workspace(pathlib.Path.cwd()), progress=die)\n"
    )
    shop.run([sys.executable, "-c", script], code=9)
    assert len(found(shop, "zebra")) == 30


def test_a_caller_in_a_hurry_is_told_what_is_unread(shop):
    with SearchIndex(shop.open(), seconds=0) as index:
        assert index.unread == 31
    assert len(found(shop, "zebra")) == 30


def test_a_caller_in_a_hurry_reads_past_a_writer(shop):
    found(shop, "lion")
    shop.write(TODAY, "- wolf\n")
    with closing(sqlite3.connect(shop.root / INDEX)) as other:
        other.execute("BEGIN IMMEDIATE")
        with SearchIndex(shop.open(), seconds=0) as index:
            assert index.unread
            assert len(holders(index, "zebra")) == 30


def test_first_searches_at_once_agree(shop):
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda _: shop.json("search", "zebra", "--limit=50"), range(5)))
    assert [len(result["hits"]) for result in results] == [30] * 5


def test_an_unreadable_file_is_named_and_the_rest_searched(shop):
    shop.write("memory/blob.md", bytes(range(256)) * 9 + b"\0" * 99)
    shop.write("memory/latin.md", b"- caf\xe9 wolf\n")
    result = shop.muse("search", "wolf")
    assert "memory/latin.md:1" in result.stdout
    assert "memory/blob.md" in result.stderr


def test_a_first_build_that_helpers_share_has_each_file_once(project):
    for number in range(300):
        lines = "".join(f"- Checked batch {line}\n" for line in range(20))
        project.write(f"memory/note-{number}.md", f"{lines}- [ ] Feed zebra {number}\n")
    assert len(project.items()) == 300
    assert len(project.json("search", "zebra", "--limit", "400")["hits"]) == 300
