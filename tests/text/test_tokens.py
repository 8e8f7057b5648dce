import hashlib
from pathlib import Path

import pytest

from muse_cli.text.tokens import LEAD_COSTS, PAIR_COSTS, estimate_tokens, token_weight

SAMPLES = Path(__file__).parent / "samples"
NAMES = ["en", "zh", "ja", "ko", "ru", "mixed"]


@pytest.fixture(scope="module")
def true_count():
    return pytest.importorskip("rs_bpe.bpe", exc_type=ImportError).openai.o200k_base().count


def sample(name):
    return (SAMPLES / f"{name}.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", NAMES)
def test_a_short_note_is_close(name, true_count):
    # About 150 tokens each, so the error averages out less than it does over a brief.
    text = sample(name)
    assert estimate_tokens(text) == pytest.approx(true_count(text), rel=0.12)


@pytest.mark.parametrize(
    "text",
    [
        "專案的記憶儲存在本機檔案，每次開始工作時會讀取狀態與尚未處理的問題，結束時寫下這次的決定。",
        "Пам'ять проєкту зберігається у звичайних файлах, і після кожної сесії її оновлюють відповідно до рішень.",
    ],
)
def test_traditional_chinese_and_ukrainian_are_close(text, true_count):
    assert estimate_tokens(text) == pytest.approx(true_count(text), rel=0.12)


def test_a_brief_of_notes_is_within_a_twentieth(true_count):
    text = "\n".join(map(sample, NAMES))
    assert estimate_tokens(text) == pytest.approx(true_count(text), rel=0.05)


UNUSUAL = {
    "han": "项目记忆保存在本地文件" * 100,
    "one han": "中" * 1000,
    "emoji": "🎉🚀✅🐛🔥" * 50,
    "hashes": "\n".join(hashlib.sha256(bytes([n])).hexdigest() for n in range(20)),
    "digits": "1234567890" * 100,
    "url": "https://example.com/team/billing/pull/4821/files?diff=split#r1093\n",
    "code": "def total(rows):\n    return sum(row['cents'] for row in rows if row['paid'])\n",
    "box": "┌" + "─" * 40 + "┐\n│ waiting for the nightly build to finish │\n",
    "german": "Die Rechnungen werden jeden Monat geprüft und anschließend verschickt.",
    "polish": "Faktury są sprawdzane co miesiąc, a następnie wysyłane do klientów.",
    "arabic": "تتم مراجعة الفواتير كل شهر ثم ترسل إلى العملاء.",
    "hindi": "हर महीने बिलों की जाँच की जाती है और फिर उन्हें ग्राहकों को भेजा जाता है।",
    "thai": "ใบแจ้งหนี้จะได้รับการตรวจสอบทุกเดือนแล้วจึงส่งให้ลูกค้า",
}


@pytest.mark.parametrize("kind", UNUSUAL)
def test_unusual_text_is_near_the_true_count(kind, true_count):
    text = UNUSUAL[kind]
    assert 2 / 3 <= estimate_tokens(text) / true_count(text) <= 1.5


@pytest.mark.parametrize("character", "axA-=. \n─")
def test_long_runs_are_near_the_true_count(character, true_count):
    text = character * 2000
    assert 0.4 <= estimate_tokens(text) / true_count(text) <= 5


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_line_weights_add_up(newline):
    text = "\n\n".join([*map(sample, NAMES), *UNUSUAL.values()]).replace("\n", newline)
    lines = text.splitlines(keepends=True)
    assert sum(map(token_weight, lines)) == pytest.approx(token_weight(text))


def test_every_character_adds_weight():
    text = sample("mixed") + sample("en")
    weights = [token_weight(text[:end]) for end in range(len(text) + 1)]
    assert weights == sorted(set(weights))


def test_only_empty_text_is_free():
    assert estimate_tokens("") == 0
    assert token_weight("") == 0
    # The step visits every lead byte, and the surrogates.
    for point in [*range(128), *range(128, 0x110000, 61)]:
        assert token_weight(chr(point)) > 0
        assert estimate_tokens(chr(point)) >= 1


def test_lone_surrogates_are_counted():
    name = b"caf\xe9 \xff.md".decode("utf-8", "surrogateescape")
    assert token_weight(name) > token_weight("caf .md")


def test_cost_tables_are_whole():
    assert (len(PAIR_COSTS), len(LEAD_COSTS)) == (256, 64)
    assert min(PAIR_COSTS) > 0
