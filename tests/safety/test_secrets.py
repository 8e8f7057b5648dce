"""No secret reaches a log, the index, the brief or a commit, and ordinary text is never mangled."""

import os

import pytest

from tests.project import TODAY, YESTERDAY

VALUE = "Zq81hTn4Lw0pXe72"
TOKEN = "ghp_" + VALUE * 2 + "abcd"
KEY = "PRIVATE KEY-----"


def holders(project):
    files = (one for one in project.root.rglob("*") if one.is_file() and ".git" not in one.parts)
    return [one.name for one in files if VALUE.lower().encode() in one.read_bytes().lower()]


@pytest.mark.parametrize(
    "text",
    [
        f"redis://:{VALUE}@host",
        f"DB_PASSWORD={VALUE}",
        f"Authorization: Bearer {VALUE}{VALUE}",
        f"https://hooks.slack.com/services/T0000000/B0000000/{VALUE}abcdefgh",
        f'{{"key": "-----BEGIN {KEY}\\n{VALUE * 4}\\n-----END {KEY}\\n"}}',
        *(f"{name}={VALUE}" for name in ("DB_PASSWORD_PROD", "SECRET_KEY_BASE", "ENCRYPTION_KEY")),
        *(f"{label}{VALUE}" for label in ("密码：", "пароль: ", "the password is ", ";Pwd=")),
        *(f"{run}{VALUE}" for run in ("login --password ", "curl -u admin:", "mysql -u me -p")),
        f"postgres://app:Hun#{VALUE}@db/x",
        f"app:{VALUE}@tcp(db:3306)/x",
        f"'password' => '{VALUE}'",
        f"`API_KEY`: `{VALUE}{VALUE}`",
        f"https://example.com/bot123456789:AA{VALUE}{VALUE}x/send",
        TOKEN.replace("_", "\\_"),
        *(f"{code}{TOKEN}" for code in ("\x1b[32m", "\\u001b[1m", "a%253D")),
        *(f"{lead}{VALUE}" for lead in ("DB_PASSWORD=k9(", "DB_PASSWORD=abc123;", "passphrase: ")),
        *(f"{lead}{VALUE}" for lead in ("The password for staging is ", "Пароль от базы: ")),
        *(f"{run} {VALUE}" for run in ("sshpass -p", "redis-cli -h db -a", "ENV DB_PASSWORD")),
        *(f"{lead}{VALUE}" for lead in ("name: DB_PASSWORD\n  value: ", "password: >-\n  ")),
        *(f"{lead}{VALUE * 2}'" for lead in ("environ['API_KEY'] = '", "AccountKey=", "?sig=")),
        f"| DB_PASSWORD | {VALUE} |",
        f"postgres%3A%2F%2Fapp%3A{VALUE}%40db",
        f"&quot;password&quot;:&quot;{VALUE}&quot;",
        f"Key: -----BEGIN RSA {KEY}\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES,0A\n\n{VALUE * 4}\n",
        f"first line\\n{TOKEN}",
        f"https://example.com/?next=token%3D{TOKEN}",
    ],
)
def test_it_is_masked(project, text):
    project.muse("bye", "build", "-m", f"Saw {text}", "--issue", text, "--state", text)
    project.muse("remember", text)
    project.muse("search", "saw")
    assert holders(project) == []


@pytest.mark.parametrize(
    "text",
    [
        "http://localhost:3000?to=a@example.com",
        f"img:1@sha256:{'ab12' * 16}",
        "TOKEN=$TOKEN",
        "USE_TOKEN=disabled",
        "login(password=new_password1)",
        "SORT_KEY=created_at",
        "http://localhost:3000/users/a@example.com",
        "docker run -u 1000:1000 app",
        "the password is incorrect",
        "密码已修改",
        "CACHE_KEY=build-cache-v2",
    ],
)
def test_it_is_kept(project, text):
    project.muse("note", text, "--role", "build")
    assert text in project.read(TODAY)


def test_a_branch_name_is_masked(project):
    project.git("checkout", "-qb", f"fix-{TOKEN}")
    project.muse("bye", "build", "--done", "Work")
    assert VALUE not in project.read(TODAY) + project.brief()


def test_one_typed_by_hand_is_neither_shown_nor_committed(project):
    project.role("build", body=f"Deploy with {TOKEN}\n")
    assert VALUE not in project.brief() + project.muse("search", "deploy").stdout
    result = project.muse("bye", "build", "--done", "Work", "--commit", code=None)
    assert ".muse/build.md:4" in result.stdout + result.stderr
    assert VALUE not in project.git("log", "-p") and "Work" in project.read(TODAY)


def test_masking_leaves_no_copy_behind(project):
    project.write(YESTERDAY, f"## [build] Day\n- [ ] Deploy with {TOKEN}\n")
    project.muse("todo", "done", next(iter(project.items().values()))["id"])
    project.muse("search", "deploy")
    project.muse("doctor", "--mask-secrets", code=None)
    assert holders(project) == []
    assert os.name == "nt" or not (project.root / ".muse/.local").stat().st_mode & 0o077


def test_a_key_in_paragraphs_of_a_markdown_handoff_is_masked(project):
    key = f"-----BEGIN {KEY}\n\n{VALUE * 4}\n-----END {KEY}\n"
    project.muse("bye", "build", "--from", "-", stdin=f"## Notes\n{key}")
    assert holders(project) == []


def test_a_token_typed_into_a_lasting_entry_stays_there(project):
    project.write("MEMORIES.md", f"- [decision] Deploy with {TOKEN}\n")
    assert VALUE not in project.brief() + project.muse("log", "--kind", "decision").stdout
    assert holders(project) == ["MEMORIES.md"]


@pytest.mark.parametrize(
    "text",
    [
        "GITHUB_TOKEN=read-only and API_KEY=op://dev/stripe/key",
        "Send a Bearer RFC6750-compliant header",
        "The token is base64-encoded, the password utf8mb4, the secret sha256sum",
        "Fixed the token in 9f8a7b6c5d4e3f2a1b0c9d8e7f6a5b4c9f8a7b6c",
    ],
)
def test_words_about_secrets_are_kept(project, text):
    project.muse("note", text, "--role", "build")
    assert text in project.read(TODAY)


@pytest.mark.parametrize("title", ["Password", "**Пароль**", "Admin password", "API key"])
def test_a_tables_column_of_secrets_is_masked(project, title):
    rows = f"| db1 | `{VALUE}` | eu-west1a |\n| db2 | $DB2_PASS | see vault |\n"
    table = f"| Host | {title} | Zone |\n|---|---|---|\n{rows}"
    result = project.muse("bye", "build", "--from", "-", stdin=f"## Notes\n{table}")
    assert "masked 1 secret" in result.stderr
    project.muse("bye", "build", "--state", table)
    assert holders(project) == []
    project.write(YESTERDAY, f"## Servers\n{table}")
    shown = project.brief() + project.muse("show", YESTERDAY).stdout
    assert VALUE not in shown and all(one in shown for one in ("eu-west1a", "$DB2_PASS"))
