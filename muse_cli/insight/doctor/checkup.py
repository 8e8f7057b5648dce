"""All of the checks, and the one repair that no other command makes."""

from datetime import datetime
from typing import Any, NamedTuple

from muse_cli.hosts.install_checks import install_findings
from muse_cli.insight.doctor import file_checks, path_checks, work_checks
from muse_cli.memory.findings import Finding
from muse_cli.memory.l0_findings import judge_l0
from muse_cli.setup.git_hooks import lost_check
from muse_cli.store.drafts import Change, Draft, edit
from muse_cli.store.git import Git
from muse_cli.store.index.catalog import Catalog
from muse_cli.store.workspace import Workspace
from muse_cli.text.secrets import mask_secrets


class Checkup(NamedTuple):
    ok: bool
    findings: list[Finding]  # errors first
    changes: tuple[Change, ...]

    def public(self) -> dict[str, Any]:
        return {"ok": self.ok, "findings": self.findings, "changes": self.changes}


def doctor(
    workspace: Workspace, now: datetime, *, mask: bool = False, dry_run: bool = False
) -> Checkup:
    changes = _mask_secrets(workspace, dry_run) if mask else ()
    git = Git(workspace)
    texts = file_checks.read_all(workspace)
    with Catalog(workspace) as catalog:
        summaries = catalog.summaries
        findings = [
            *(
                one
                for path in workspace.roles.values()
                if path in summaries
                for one in judge_l0(summaries[path].l0, path, git.latest_tag)
            ),
            *file_checks.damage(texts),
            *file_checks.half_read(catalog, texts),
            *file_checks.over_budget(catalog, texts),
            *file_checks.future_logs(catalog, now),
            *work_checks.disagreeing_items(catalog),
            *work_checks.ticked_in_the_archive(catalog, texts),
            *work_checks.directive_faults(catalog),
            *work_checks.idle(catalog, now),
            *work_checks.unmarked_checklists(catalog),
            *path_checks.gone_paths(catalog, git, texts, now),
            *install_findings(workspace),
            *lost_check(workspace),
            *path_checks.unused_tags(workspace, git),
        ]
    findings += file_checks.from_notices(workspace)
    findings = [one._replace(message=mask_secrets(one.message)[0]) for one in findings]
    findings.sort(key=lambda finding: finding.level != "error")
    return Checkup(not any(one.level == "error" for one in findings), findings, changes)


def _mask_secrets(workspace: Workspace, dry_run: bool) -> tuple[Change, ...]:
    def plan(draft: Draft) -> None:
        for path, text in file_checks.read_all(workspace).items():
            if mask_secrets(text)[1] and not workspace.source(path).is_foreign:
                draft.write(path, mask_secrets(draft.read(path))[0])

    return edit(workspace, plan, dry_run=dry_run, purges=True)[1]
