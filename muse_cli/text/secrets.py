"""Secrets: a token with a known prefix, or a value that a label or an address gives away."""

import re
from collections.abc import Iterator

from muse_cli.text.patterns import lazy

MASK = "[masked secret]"

_LONGEST_HEAD = 1000
# A token starts a word, or follows an escape such as \n or %3D, or a colour code.
_START = (
    r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-Fa-f]{2})|(?<=%25[0-9A-Fa-f]{2})"
    r"|(?<=\\u00[0-9A-Fa-f]{2})|(?<=[\[;]\dm)|(?<=[\[;]\d\dm))"
)
_GAP = r"(?:\s|\\{1,2}[nr]|%0[AD]|>)"
_KEY_HEADER = rf"{_GAP}*+(?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]{{0,100}}+"
_NO_REFERENCE = r"(?![$<{*\[%(]|(?i:pass(?:word)?|secret|x{3,}|your\w*)(?:@|\b))"
_SECRET = lazy(
    _START
    + r"""(?P<token>
        gh[pousr]\\?_[A-Za-z0-9]{20,} | github_pat_\w{20,} | glpat-[\w-]{20,}
      | sk-(?:ant|proj|svcacct|or)-[\w-]{16,} | sk-(?=[a-zA-Z]{0,64}\d)[A-Za-z0-9]{20,}
      | [sr]k_(?:live|test)_[A-Za-z0-9]{16,} | whsec_[A-Za-z0-9]{24,}
      | xox[abeprs]-[A-Za-z0-9-]{10,} | (?:AKIA|ASIA)[A-Z0-9]{16}(?<!EXAMPLE)(?![A-Za-z0-9])
      | AIza[\w-]{35} | ya29\.[\w-]{30,} | npm_[A-Za-z0-9]{30,} | pypi-AgE[\w-]{30,}
      | ntn_[A-Za-z0-9]{40,} | secret_[A-Za-z0-9]{43} | lin_api_[A-Za-z0-9]{40}
      | gsk_[A-Za-z0-9]{48,} | xai-[A-Za-z0-9]{60,} | sbp_[a-f0-9]{40} | dop_v1_[a-f0-9]{64}
      | hf_[A-Za-z0-9]{30,} | SG\.[\w-]{20,30}\.[\w-]{40,}
      | hv[sb]\.[\w-]{24,} | AGE-SECRET-KEY-1[A-Z0-9]{50,}
      | (?:bot)?\d{8,10}:AA[\w-]{32,}
      | (?<![_-])eyJ[\w-]{8,}+\.eyJ[\w-]{8,}+\.[\w-]{8,}
    )"""
    + rf"""
    | (?P<key>-----BEGIN[A-Z ]{{0,30}}PRIVATE\ KEY(?:\ BLOCK)?-----(?:{_KEY_HEADER}){{0,4}}
      (?:{_GAP}*+(?:[A-Za-z0-9+=]|\\?/){{16,}}+)++
      (?:(?:{_GAP}|[A-Za-z0-9+/=]){{0,40}}-----END[A-Z ]{{0,40}}-----)?)
    | :(?:\\?/){{2}}[^\s:/@?\#]{{0,64}}:{_NO_REFERENCE}
      (?P<password>[^\s/?\#]{{3,128}}|(?!\d*+[/?\#])[^\s@]{{3,64}})(?=@[\w\[])
    | %3A%2F%2F[\w.-]{{0,64}}%3A(?P<encoded>(?:(?!%2F)[\w%.~-]){{3,128}}?)(?=%40)
    | (?:hooks\.slack\.com\\?/(?:services|workflows|triggers)|discord(?:app)?\.com/api/webhooks)
      \\?/(?P<webhook>(?=[\w/\\-]{{0,80}}\d)[\w/\\-]{{20,}}+)
    | (?:\b[Bb]earer|Authorization\W{{1,6}}(?:Basic|[Tt]oken))(?:\ |%20)
      (?P<bearer>(?!\w*-[a-z]{{6,}}(?![\w.~+/-]))(?=[\w.~+/-]{{0,64}}[\d=]|[a-z]*+[A-Z]++[a-z]++[A-Z])[\w.~+/-]{{16,}}+=*+)
    | (?:PASSWORD|PASSWD|_PASS|_PWD|SECRET|TOKEN|(?:API_?|ACCESS_|SECRET_|PRIVATE_)KEY)=
      (?P<quote>\\?["'])?{_NO_REFERENCE}
      (?P<assigned>(?(quote)[^"'\\\n]{{4,200}}+|[^\s"'`\\,;)]{{4,200}}+
        (?:;[^\s"'`\\,;)=]{{4,200}}+(?!=))?))
    | (?i:api[ _-]?key|(?:access|secret|account)[_-]?key|token|secret|pass(?:w(?:or)?d|phrase))
      (?:[\\"'*`\]]|&quot;){{0,3}}(?::\ str)?\ ?(?:=>|[:=]|%3D)(?:[\ \\"'*`]|&quot;){{0,5}}+
      {_NO_REFERENCE}
      (?P<labelled>[^\s"'`\\,;&)]{{8,200}}+)
    | (?: (?:PASSWORD|SECRET|TOKEN|KEY)(?:_[A-Z0-9]{{1,12}}){{0,2}}=(?:'\$|["'])? | (?i:pwd)=
        | --(?:password|token|secret|api-key)\ ["']? | (?i:password(?:>|\ is\ |\ '))[`"']?
        | (?:密[码碼钥]|パスワード|비밀번호|[Пп]ароль)\ ?[:：=是は为]?\ ?[`"']?
        | (?:-u|--user)\ ["']?[\w.@-]{{1,64}}: | mysql\w*\ (?:[^\n]{{0,80}}?\ )??-p
        | (?:(?:docker|podman)\ login|sshpass)\ (?:[^\n]{{0,80}}?\ )??-p\ ?["']?
        | redis-cli\ (?:[^\n]{{0,80}}?\ )??-a\ ["']? | (?i:identified\ by)\ '
        | \w{{1,32}}:(?=[^\s@]{{8,64}}@tcp\()
      ){_NO_REFERENCE}(?P<hinted>(?:(?!@tcp)[!\#-&(*+\--:=?-\[^_a-~]){{8,200}}+)
    | (?: (?i:password|passphrase|secret|token|(?:api|access)[\ _]?key)[`"'*]{{0,2}}
          (?: \ (?:for|of|to)(?:\ [\w.@-]{{1,30}}){{1,3}}?(?:\ is|:) | \ ?\| | \s++value:
            | :\ ?[>|]?-?\r?\n | \ is )?\s
        | (?:[Пп]ароль|[Кк]люч|[Тт]окен)(?:\ (?:от|для|к)(?:\ [^\s:]{{1,30}}){{1,2}}|\ API)?\ ?[:—]
        | (?:キー|トークン|令牌)\ ?[:：=は是为] | [Ss]ession_?id= | [?&]sig= | "auth":
      )\s*+[`"']?{_NO_REFERENCE}(?P<nearby>[!\#-%*+\--:=?-Z^_a-z~]{{8,200}}+)
    """,
    re.VERBOSE | re.ASCII,
)
_LABELS = ("key", "token", "secret", "pass", "pwd")
# Most text has none of these, and is spared the pattern above.
_HINTS = (
    *("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "_pat_", "glpat", "sk-", "k_live", "k_test", "whsec"),
    *("xox", "akia", "asia", "aiza", "ya29", "npm_", "pypi-", "ntn_", "lin_api", "gsk_", "xai-"),
    *("sbp_", "dop_v1", "hf_", "sg.", "eyj", "@", "hooks.slack", "/webhooks", "bearer"),
    *("authorization", "secret_", "passw", ":aa", "p\\_", "-u ", "--user", "mysql", *_LABELS),
    *("hvs.", "hvb.", "%40", " login ", "redis-cli", "identified by", "sig=", '"auth"', "id="),
    *("密", "パスワード", "비밀번호", "ароль", "люч", "окен", "キー", "トークン", "令牌"),
)
_GIVES_A_VALUE = lazy(r"[:=%|]|--|\d[A-Za-z]")
_VALUE_FOLLOWS = lazy(r"(?::[ >|-]*|name: .*)\r?$")
_SETTING_VALUE = lazy(
    r"(?i)true|false|null|none|undefined|required|optional|changeme|unset|redacted"
    r"|\w+://[^@]*|vault:.*"
    r"|(?:en|dis)abled?|auto|default|\d{1,5}|\W+|[./~].*"
    r"|(?:os|process|env|settings|config|secrets)\..*|[a-z_.]{3,}\d*\(.*|(?-i:[A-Z]+(?:_[A-Z]+)+)"
)
_NO_NAME = lazy(r"(?=.*\d)(?=.*[A-Za-z])(?!.*[\[(/]\w*$)(?:.*[A-Za-z0-9]{20}|.*[!@#$%^*+?]\w)")
_NAME = lazy(r"[a-z]+(?:[_-][a-z]+)+[_-]?v?\d{0,2}|[\d:TZ-]+")  # a variable, or a date
# With only a word nearby to give it away, it must look like no name, hash or id.
_MADE_UP = lazy(r"(?=.*\d)(?:(?=.*[A-Z].*[A-Z])(?=.*[a-z])[^./:-]+|.*\w[!@#$%^*+?].*|\w{32})\.?$")
_PASSWORD = lazy(r"(?=.*\d)(?=.*[A-Za-z])[^.\[(/]+\.?$")
_COLUMN_TITLE = lazy(
    r"(?i)\|[ *`]*+(?:\w{1,20} )??(?:(?P<password>pass(?:word|phrase)?|pwd|密[码碼]|パスワード"
    r"|비밀번호|пароль)|secret|token|api[ _]?key)[ *`]*+(?=\|)"
)
_TABLE = lazy(r"(?m)^(?P<head> *+\|.*+)\n *+\|[ :|-]++\r?\n(?P<rows>(?: *+\|.*+\n?)++)")
_CELL = lazy(r"\|[ *`]*+(?P<value>[^\s|`*]{6,200}+(?=[ *`]*+(?:\||\r?$)))?|\n", re.MULTILINE)


def mask_secrets(text: str) -> tuple[str, int]:
    """`text` with each secret replaced, and how many there were."""
    places = _places(text)
    return _replaced(text, places, keeps_lines=False), len(places)


def mask_in_place(text: str) -> str:
    """With every line still on its own number."""
    return _replaced(text, _places(text), keeps_lines=True)


def secret_lines(text: str) -> list[int]:
    """The lines (from 1) on which a secret starts."""
    lines, line, position = [], 1, 0
    for start, _ in _places(text):
        line += text.count("\n", position, start)
        position = start
        lines.append(line)
    return sorted(set(lines))


def _places(text: str) -> list[tuple[int, int]]:
    places: list[tuple[int, int]] = []
    for start, end in _suspect_runs(text):
        position = max(start, places[-1][1]) if places else start
        while found := _SECRET.search(text, position, end):
            name = found.lastgroup or ""
            first, position = found.span(name)
            if _is_secret(name, found):
                places.append((first, position))
            else:
                position = first  # a token may stand inside what was no secret as a whole
    may_have_table = "|" in text and "\n" in text  # a status line has only the bars
    return _without_overlaps([*places, *_in_columns(text)]) if may_have_table else places


def _in_columns(text: str) -> Iterator[tuple[int, int]]:
    """The cells of a table that stand under a title such as "Password"."""
    for table in _TABLE.finditer(text):
        titles = {
            table["head"].count("|", 0, title.start()): _PASSWORD if title["password"] else _MADE_UP
            for title in _COLUMN_TITLE.finditer(table["head"][:_LONGEST_HEAD])
        }
        column = 0
        for cell in _CELL.finditer(text, *table.span("rows")) if titles else ():
            value, looks = cell["value"], titles.get(column)
            if value and looks and looks.match(value) and not _is_a_name(value):
                yield cell.span("value")
            column = 0 if cell[0] == "\n" else column + 1


def _is_a_name(value: str) -> bool:
    is_reference = value[0] in "$<{" or not value.isascii()
    return is_reference or bool(_SETTING_VALUE.fullmatch(value) or _NAME.fullmatch(value))


def _without_overlaps(places: list[tuple[int, int]]) -> list[tuple[int, int]]:
    apart: list[tuple[int, int]] = []
    for start, end in sorted(places):
        if apart and start < apart[-1][1]:
            apart[-1] = (apart[-1][0], max(apart[-1][1], end))
        else:
            apart.append((start, end))
    return apart


def _suspect_runs(text: str) -> list[tuple[int, int]]:
    """The lines that may hold a secret. Only a private key spans several."""
    if "PRIVATE KEY" in text:
        return [(0, len(text))]
    lowered = text.encode("ascii", "replace").lower().decode()  # each character keeps its place
    runs = set()
    for hint in _HINTS:
        end = 0
        while (found := (lowered if hint.isascii() else text).find(hint, end)) >= 0:
            start, end = lowered.rfind("\n", 0, found) + 1, lowered.find("\n", found)
            end = len(text) if end < 0 else end
            if hint in _LABELS and not _GIVES_A_VALUE.search(text, start, end):
                continue
            if hint in _LABELS and _VALUE_FOLLOWS.search(text, max(start, end - 80), end):
                end = len(text) if (later := lowered.find("\n", end + 1)) < 0 else later
            runs.add((start, end))
    return sorted(runs)


def _is_secret(name: str, found: re.Match[str]) -> bool:
    """After a label there may as well be a variable's name, a number or a sentence."""
    value = found[name]
    if name not in ("assigned", "labelled", "hinted", "nearby"):
        return True
    if not value.isascii() or _SETTING_VALUE.fullmatch(value):
        return False
    if name == "nearby":
        return bool(_MADE_UP.match(value))
    if name == "hinted":
        return bool(_PASSWORD.match(value)) and not _NAME.fullmatch(value)
    is_password = found[0][:4].lower() == "pass" and bool(_PASSWORD.match(value))
    if (name == "labelled" or found[0].startswith("TOKEN")) and _NAME.fullmatch(value):
        return False
    return name == "assigned" or is_password or bool(_NO_NAME.match(value))


def _replaced(text: str, places: list[tuple[int, int]], *, keeps_lines: bool) -> str:
    parts, position = [], 0
    for start, end in places:
        breaks = "\n" * text.count("\n", start, end) if keeps_lines else ""
        parts += [text[position:start], MASK, breaks]
        position = end
    return "".join([*parts, text[position:]])
