"""A store's own files: sheets as people keep them, `store.toml` and policies."""

from adapters.stores.sheets.exporting import export
from adapters.stores.sheets.importing import import_files
from adapters.stores.sheets.limits import MOST_BYTES
from adapters.stores.sheets.photo_folder import photos_in
from adapters.stores.sheets.reading import files_in, read
from adapters.stores.sheets.report import ImportReport

__all__ = ["MOST_BYTES", "ImportReport", "export", "files_in", "import_files", "photos_in", "read"]
