"""An offline estimate of how many o200k_base tokens a text costs.

Each character falls in one of 16 classes and costs what its class costs after the class before
it: a letter after a space opens a word, so it is dear, and a letter after a letter is cheap.
Characters outside ASCII add a cost for their UTF-8 lead byte, which tells scripts apart.

Every step is one pass in C over bytes, and nothing is compiled, because this runs at each
start. `benchmarks/tokens.py` measures the error and refits the two cost tables.
"""

# Costs are in hundredths of a token, so that each fits a byte and tables work with `translate`.
SCALE = 100

# Indexed by the first byte of a character. Newline must be class 0: a text then starts as if
# after a newline, which makes the weights of lines add up to the weight of the whole.
_MEMBERS = (
    b"\n\r",
    b" \t",
    b"aeiou",
    b"bcdfghlmnprstwy",
    b"jkqvxz",  # Rare in English, so a sign of words that split into more tokens.
    b"ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    b"0123456789",
    b"-=*#_~",  # Long runs of these merge into one token.
    b".,",
    b"",  # Everything else in ASCII.
    bytes(range(0xC2, 0xCE)) + b"\xe1",  # Accented Latin, including Vietnamese.
    bytes(range(0xCE, 0xE1)),  # Greek, Cyrillic, Hebrew, Arabic, Indic scripts and Thai.
    b"\xe3",  # Kana and CJK punctuation.
    bytes(range(0xE4, 0xEA)),  # Han.
    bytes(range(0xEA, 0xEE)),  # Hangul.
    b"\xe2" + bytes(range(0xEE, 0x100)),  # Symbols, full-width forms and emoji.
)
_OTHER = 9

# fmt: off
# A row for the class before, a column for the class of the character, in the order above.
PAIR_COSTS = bytes((
     19, 136,  69,  66,  92,  65,  88,  16, 103,  65, 248, 255,  96,  30,  80, 180,
     22,   1,   9,   1,  44,  24,  80,  79,   1,  36,   1,   1,  47, 143,  38,  19,
     99,  94,  18,   1,   9,  93,  99,  78,  91,  81,  59, 100,  95,  96,  99,  87,
     69,  51,  14,  11,  37,  92,  89,  71, 102,  46,  29, 103, 108, 107,  98,  60,
    110,  38,  44,  82,  12, 130,  86,  72,  79, 116,  69, 100,  96, 133,  99,  93,
    136,   9,  38,  23,  90,  22,  91,  99,  86,  47,  85, 104,  97,  98,  79,  92,
     68,  20,  88, 118, 121, 191,  35,  84,  90, 104,  98,  99,  98, 101,  98, 108,
     29, 106,  29,  18,  20,   1, 136,   6,  47,   1,  54,  19, 100,  92, 100,  69,
      1,   3,  40,   1,   1,  29, 128,  16,   1,  25,  34,  81, 102,  99, 100,  24,
      1,  85,  60, 103,  76,  46,  69,  76,  42,   9, 123,  81, 106, 133, 103,  71,
    255,   1,   1,  14,  65, 100, 100,  83,   1,  97,  74,  85,  99, 100, 100, 106,
    108,   1, 100, 100, 100,  92, 103,  77, 110, 111,  79,  28, 100, 100, 100,  76,
     24,  96, 114, 117,  99,  86, 103,  99, 101, 127,  99, 100,  56,  45, 100,  65,
    152,  66,  95,  97,  98, 103, 105,  87,  92, 111,  99, 100,  90,  70, 100,   1,
    149,  69, 100, 100, 100, 101, 100, 100,  89,  93, 100, 100, 100, 100,  27,  94,
     59, 100,  52,   1,  44,  66,  97,  86,  28,  67,  50,  21,  21,   1,  94, 127,
))
# The extra cost of each lead byte from 0xC0 to 0xFF.
LEAD_COSTS = bytes((
     60,  60,   0,   0,  54, 137,   0,  13,  60,  60,  60,  60,  10,  60,  22,   0,
      2,   0,  60,  60,   0,   5,   0,  23,   1,  29,  27,  31,  60,  60,  60,  60,
     16,   0,   0,   8,   0,   0,   0,   4,   0,  89,   0,  41,   1,  31,  60,   0,
     95,  60,  60,  60,  60,  60,  60,  60,  60,  60,  60,  60,  60,  60,  60,  60,
))
# fmt: on
# Each is the shortfall on manuals in that language, divided among such characters.
_TRADITIONAL_HAN, _UKRAINIAN_LETTER = 48, 115


def _class_table() -> bytes:
    table = bytearray([_OTHER]) * 256
    for number, members in enumerate(_MEMBERS):
        for byte in members:
            table[byte] = number
    return bytes(table)


_CLASSES = _class_table()
_CONTINUATIONS = bytes(range(0x80, 0xC0))
_NOT_LEADS = bytes(range(0xC0))
_NOT_HAN = bytes(range(0xE4)) + bytes(range(0xEA, 0x100))
_LEAD_TABLE = bytes(0xC0) + LEAD_COSTS


def counted_bytes(text: str) -> bytes:
    """Return the UTF-8 that costs are counted on. Lone surrogates pass as three bytes each."""
    # A drawn line merges into few tokens, unlike the other symbols that share its lead byte.
    return text.replace("\u2500" * 4, "--").encode("utf-8", "surrogatepass")


def class_pairs(data: bytes) -> bytes:
    """Return a byte for each UTF-8 character: 16 times the class before it, plus its own."""
    classes = data.translate(_CLASSES, _CONTINUATIONS)
    # As one big integer, a single shift lays every class beside its neighbour.
    number = int.from_bytes(classes, "big")
    return (number | number >> 4).to_bytes(len(classes), "big")


def token_weight(text: str) -> float:
    """Return the unrounded estimate. Weights of pieces that end in a newline add up exactly."""
    data = counted_bytes(text)
    cost = sum(class_pairs(data).translate(PAIR_COSTS))
    if not text.isascii():
        cost += sum(data.translate(_LEAD_TABLE, _NOT_LEADS)) + surcharge(text, data)
    return cost / SCALE


def surcharge(text: str, data: bytes) -> int:
    """The vocabulary knows simplified Chinese and Russian better than their neighbours."""
    cost = _UKRAINIAN_LETTER * (text.count("і") + text.count("ї"))
    if han := len(data.translate(None, _NOT_HAN)):
        simplified = text.encode("gb2312", "ignore").decode("gb2312").encode()
        cost += _TRADITIONAL_HAN * (han - len(simplified.translate(None, _NOT_HAN)))
    return cost


def estimate_tokens(text: str) -> int:
    """Return the estimated token count, which is 0 only for an empty text."""
    return max(1, round(token_weight(text))) if text else 0


def rough_tokens(lines: list[str]) -> int:
    """From the bytes alone, for text that is only weighed and never packed."""
    return len("\n".join(lines).encode(errors="replace")) * 2 // 7
