"""Token-shaped secrets. They have a known prefix, or a label and some prefix; a hash has none."""

import re

from muse_cli.text.patterns import lazy

MASK = "[masked secret]"

_SECRET = lazy(
    r"""
    (?<![A-Za-z0-9])(?:
        gh[pousr]_[A-Za-z0-9]{20,} | github_pat_\w{20,} | glpat-[\w-]{20,}
      | sk-(?:ant|proj|svcacct|or)-[\w-]{16,} | sk-(?=[a-zA-Z]{0,64}\d)[A-Za-z0-9]{20,}
      | [sr]k_(?:live|test)_[A-Za-z0-9]{16,} | whsec_[A-Za-z0-9]{24,}
      | xox[abeprs]-[A-Za-z0-9-]{10,} | (?:AKIA|ASIA)[A-Z0-9]{16}(?<!EXAMPLE)(?![A-Za-z0-9])
      | AIza[\w-]{35} | ya29\.[\w-]{30,} | npm_[A-Za-z0-9]{30,} | pypi-AgE[\w-]{30,}
      | ntn_[A-Za-z0-9]{40,} | secret_[A-Za-z0-9]{43} | lin_api_[A-Za-z0-9]{40}
      | gsk_[A-Za-z0-9]{48,} | xai-[A-Za-z0-9]{60,} | sbp_[a-f0-9]{40} | dop_v1_[a-f0-9]{64}
      | hf_[A-Za-z0-9]{30,} | SG\.[\w-]{20,30}\.[\w-]{40,}
      | (?<![\w-])eyJ[\w-]{8,}+\.eyJ[\w-]{8,}+\.[\w-]{8,}
    )
    | -----BEGIN[A-Z ]{0,30}PRIVATE\ KEY-----
      (?:\s*+[A-Za-z0-9+/=]{16,}+)++(?:[\sA-Za-z0-9+/=]{0,40}-----END[A-Z ]{0,40}-----)?
    | (?<=://)[^\s:/@]{1,64}:(?P<password>(?![$<{*\[]|pass(?:word)?@)[^\s/@]{8,128})(?=@)
    | (?i:api[ _-]?key|token|secret)["'*]{0,2}\ ?[:=][\ "'*`]{0,5}+
      (?P<labelled>[a-z]{2,10}+[_-](?:live_|sk_)?(?=[A-Za-z]{0,64}+\d)(?=\d{0,64}+[A-Za-z])
        [A-Za-z0-9]{24,}+)
    """,
    re.VERBOSE | re.ASCII,
)


def mask_secrets(text: str) -> tuple[str, int]:
    """`text` with each secret replaced, and how many there were."""
    return _SECRET.subn(
        lambda found: (
            found[0].removesuffix(found["password"] or found["labelled"] or found[0]) + MASK
        ),
        text,
    )


def secret_lines(text: str) -> list[int]:
    """The lines (from 1) on which a secret starts."""
    lines, line, position = [], 1, 0
    for found in _SECRET.finditer(text):
        line += text.count("\n", position, found.start())
        position = found.start()
        lines.append(line)
    return sorted(set(lines))
