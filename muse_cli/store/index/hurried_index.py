"""The search index for a caller that cannot wait. What is left is read in the background."""

from muse_cli.store.index.passages import SearchIndex
from muse_cli.store.sources import Listing, list_sources
from muse_cli.store.workspace import Workspace

# So few files are read in less time than a second process would take to start on them.
FEW_FILES = 64

_SECONDS = 0.1
_SECONDS_FOR_FEW = 1.0


class HurriedIndex(SearchIndex):
    def __init__(self, workspace: Workspace) -> None:
        self._listed: Listing | None = list_sources(workspace, everything=True)
        is_small = len(self._listed) <= FEW_FILES
        super().__init__(workspace, seconds=_SECONDS_FOR_FEW if is_small else _SECONDS)
        if self.unread:
            from muse_cli.store.index.background import fill_caches_later

            fill_caches_later(workspace)

    def list_files(self) -> Listing:
        listed, self._listed = self._listed, None
        return super().list_files() if listed is None else listed
