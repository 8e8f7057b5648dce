"""What is wrong with an L0 line."""

import unicodedata

from muse_cli.memory.findings import Finding
from muse_cli.memory.l0 import L0, MAX_LENGTH
from muse_cli.text.safe import shell_word
from muse_cli.text.versions import Tag


def judge_l0(l0: L0 | None, path: str, tag: Tag | None) -> list[Finding]:
    name = path.rpartition("/")[2]
    findings = []

    def add(code: str, level: str, message: str, line: int = 0) -> None:
        fix = "muse l0 check --fix"
        if tag and code == "ahead":
            fix = f"muse l0 set {shell_word(name[:-3])} --version {tag.version.text}"
        findings.append(Finding(code, level, path, line or (l0.line if l0 else 1), message, fix))

    if l0 is None or not l0.text:
        add("missing", "error", f"⚠️ L0 missing: {name} has no L0 line")
        return findings
    if tag and (version := l0.version) is None:
        add(
            "no-version",
            "warning",
            f"L0 has no version: {name} does not start with one, and latest tag is {tag.name}",
        )
    elif tag and version and version.order != tag.version.order:
        says = f"{name} says {version.text} but latest tag is {tag.name}"
        if version.order < tag.version.order:
            add("stale", "error", f"⚠️ L0 stale: {says}")
        else:
            add("ahead", "warning", f"L0 ahead: {says}")
    if (length := len(unicodedata.normalize("NFC", l0.text))) > MAX_LENGTH:
        add(
            "too-long", "error", f"⚠️ L0 too long: {name} has {length} characters, over {MAX_LENGTH}"
        )
    if not l0.is_placed:
        add(
            "misplaced", "warning", f"L0 misplaced: {name} has it on line {l0.line}, not at the top"
        )
    for line in l0.others:
        add("misplaced", "warning", f"L0 misplaced: {name} has a further one on line {line}", line)
    return findings
