"""The catalog without the logs, for a caller that has no time to list them."""

from muse_cli.workspace.catalog import Catalog
from muse_cli.workspace.sources import Listing, list_standing_files


class RoleCatalog(Catalog):
    """Only the constitution, the role files and the strategy file."""

    file_name = "roles.db"

    def list_files(self) -> Listing:
        return list_standing_files(self.workspace)
