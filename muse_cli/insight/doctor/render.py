"""The findings of `doctor`, as text."""

from typing import TYPE_CHECKING

from muse_cli.memory.findings import Finding, finding_line
from muse_cli.output.lists import LONG_LIST, condensed
from muse_cli.text.safe import count

if TYPE_CHECKING:
    from muse_cli.insight.doctor.checkup import Checkup


def _findings_of_a_kind(findings: list[Finding]) -> list[str]:
    by_fix: dict[str, list[Finding]] = {}
    for finding in findings:
        by_fix.setdefault(finding.fix, []).append(finding)
    if len(by_fix) > LONG_LIST:
        return condensed(findings, _message, lambda one: f"{finding_line(one)} [fix: {one.fix}]")
    lines = []
    for fix, alike in by_fix.items():
        lines += [line.lstrip() for line in condensed(alike, _message, finding_line)]
        lines += [f"    fix: {fix}"] if fix else []
    return lines


def _message(finding: Finding) -> str:
    return finding.message


def checkup_text(checkup: "Checkup") -> str:
    lines = [f"Masked the secrets in {change.path}" for change in checkup.changes]
    by_kind: dict[tuple[str, str], list[Finding]] = {}
    for finding in checkup.findings:
        by_kind.setdefault((finding.level, finding.code), []).append(finding)
    lines += [line for findings in by_kind.values() for line in _findings_of_a_kind(findings)]
    errors = sum(finding.level == "error" for finding in checkup.findings)
    total = f"{count(errors, 'error')}, {count(len(checkup.findings) - errors, 'warning')}."
    return "\n".join([*lines, total if checkup.findings else "No problems found."])
