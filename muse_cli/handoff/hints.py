"""What `bye` points out when it was probably not given what its caller meant."""

from collections.abc import Sequence
from datetime import datetime

from muse_cli.store.index.catalog import Catalog
from muse_cli.store.sessions import CURRENT_SECONDS, load_sessions, own_sessions
from muse_cli.store.workspace import Workspace
from muse_cli.text.safe import shell_word, shorten
from muse_cli.text.secrets import mask_secrets
from muse_cli.text.words import ID_LENGTH, similar, terms, words_key
from muse_cli.work.agenda import ranked

_MOST_COMPARED = 200  # of texts, and of items
_ID_LIKENESS = 0.8  # one character wrong or missing, or two in each other's place


def warn_of_another_open_role(workspace: Workspace, role: str, host_id: str, now: datetime) -> None:
    open_roles = [
        session.role
        for session in own_sessions(load_sessions(workspace), host_id)
        if session.is_open and now.timestamp() - session.resumed < CURRENT_SECONDS
    ]
    if open_roles and role not in open_roles:
        cause = f"the open role is {open_roles[0]}, but this handoff is for {role}."
        workspace.warn("other-role", f"{cause} If that is a slip, run: muse undo")


def name_likely_items(catalog: Catalog, role: str, done: Sequence[str]) -> None:
    """For work that was logged as words, and closed nothing."""
    if not done:
        return
    from difflib import get_close_matches

    items = {item.id: item for item in ranked(catalog.items.open(role=role))[:_MOST_COMPARED]}
    item_terms = {identity: terms(words_key(item.text)) for identity, item in items.items()}
    for text in done[:_MOST_COMPARED]:
        if len(text) <= ID_LENGTH + 2 and " " not in text:
            likely = get_close_matches(text.strip("[]").lower(), items, 1, _ID_LIKENESS)
        else:
            own = terms(words_key(text))
            likely = [identity for identity, other in item_terms.items() if similar(own, other)]
        for identity in likely[:1]:
            words = shorten(mask_secrets(items[identity].text)[0], 80)
            catalog.workspace.warn(
                "likely-item",
                f'"{shorten(text, 60)}" closed nothing. If you meant [{identity}] {words}, '
                f"run: muse todo done {identity} --role {shell_word(role)}",
            )
