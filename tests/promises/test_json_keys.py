"""Every documented JSON key. Keys may be added, and none may go."""

import pytest

ITEM = (
    "id text kind role priority path line date maybe_done suggested_by state waits_on until parent"
)
DIRECTIVE = "id title to state path line role sender result failed"
FINDING = "code level path line message fix"
HIT = "path line end_line text date layer score heading state superseded changed_since"
L0 = "role path text version"
WRITES = {"": "dry_run", "changes": "path action diff"}

# By command: the keys of the object (""), and of each list or object in it.
KEYS = {
    "resume build": {
        "": "role latest_tag text prefix_sha256 omitted",
        "l0": L0,
        "open_items": ITEM,
        "directives": DIRECTIVE,
        "tokens": "budget used full_load",
        "warnings": "code message",
    },
    "resume build --budget 400": {"omitted": "ref title tokens"},
    "show build --outline": {
        "": "ref path line end_line text tokens page pages",
        "sections": "ref title level line end_line tokens",
    },
    "bye build -m Done": WRITES
    | {
        "": "role path line retry closed l0_before l0_after role_file_tokens state_replaced "
        "archive_due old_logs_due commit dry_run"
    },
    "l0": {"l0": L0},
    "l0 set build --status ok": WRITES | {"": "role before after dry_run"},
    "l0 check": {"": "ok latest_tag remedies fixed", "findings": FINDING},
    "l0 check --fix": WRITES | {"fixed": "role before after"},
    "todo --role build": {"": "role older other_roles", "items": ITEM},
    "todo add More --role build": WRITES | {"": "id text role path line"},
    "todo done vhtbt5": WRITES | {"": "action already_closed", "items": ITEM},
    "todo wait vhtbt5 --until 3d": WRITES | {"": "action", "items": ITEM},
    "todo edit vhtbt5 --to qa": WRITES | {"": "action", "items": ITEM},
    "log": {"entries": "date role title branch path line"},
    "log --kind issue": {"entries": "id date role title branch path line"},
    "forget vhtbt5": WRITES,
    "capture": {"": "sessions"},
    "directive --role build": {"directives": DIRECTIVE},
    "directive ack S1": WRITES | {"directives": DIRECTIVE},
    "directive send qa Check --sender build": WRITES | {"": "id title to sender path line"},
    "note Hello --role build": WRITES | {"": "id kind path line duplicate superseded"},
    "remember Hello": WRITES | {"": "id kind path line duplicate superseded"},
    "archive": {
        "": "logs logs_kept carried_forward carried_to changes",
        "roles": "tokens_before tokens_after moved",
    },
    "doctor": {"": "ok", "findings": FINDING},
    "triage": {"": "total needs_review", "groups": "pattern count dates samples suggestion"},
    "init": {"": "root roles default_role logs open_items git", "findings": FINDING},
    "role add docs": WRITES | {"": "role path"},
    "allow": {"": "allowed stored_in"},
    "install git": WRITES | {"": "targets notes"},
    "search BOM": {"": "more", "hits": HIT},
    "ask BOM": {"": "layer stale more leads nearest", "hits": HIT},
    "status": {
        "": "latest_tag branch",
        "roles": "role path l0 version freshness tokens budget open_items p0_items directives "
        "last_handoff",
        "activity": "date entries",
        "tokens": "role budget used full_load",
        "findings": FINDING,
    },
    "context": {
        "": "brief_lands findings",
        "segments": "zone kind label path tokens cached",
        "cached_prefix": "tokens ends_at",
    },
    "stats": {
        "": "sessions repeated advice",
        "answers": "L0 L1 L2 missed",
        "fetches": "ask search search_missed show",
        "tokens": "briefs fetched calls full_load",
    },
    "show nothing": {"error": "code message hint"},
}


@pytest.fixture
def busy(project):
    notes = "".join(f"- Convention number {n} of this role\n" for n in range(80))
    project.role(
        "build", "v0.9.0 | ship | ok", f"## To do\n- [ ] P0 Handle the BOM\n## Notes\n{notes}"
    )
    project.role("qa", body="📡 **S1→BUILD**: 🟡 **Add retries**\n")
    project.write("memory/2026-03-09.md", "## Issues\n- Timed out at 3\n- Timed out at 4\n")
    return project


@pytest.mark.parametrize("command", KEYS)
@pytest.mark.needs("git")
def test_a_command_keeps_its_keys(busy, command):
    result = busy.json(*command.split(), code=None)
    assert result["schema"] == 1
    for name, keys in KEYS[command].items():
        part = result[name] if name else result
        assert set(keys.split()) <= set(part[0] if isinstance(part, list) else part), name
