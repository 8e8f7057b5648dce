"""A fault in the memory, with its place and the way to mend it."""

from typing import Any, NamedTuple


class Finding(NamedTuple):
    code: str
    level: str  # error or warning
    path: str
    line: int
    message: str
    fix: str = ""  # the command, or the step, that mends it

    def public(self) -> dict[str, Any]:
        return {
            "code": self.code,
            "level": self.level,
            "path": self.path,
            "line": self.line,
            "message": self.message,
            "fix": self.fix,
        }


def finding_line(finding: Finding) -> str:
    return f"{finding.path}:{finding.line}: {finding.level}: {finding.message}"
