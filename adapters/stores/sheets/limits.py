"""How much one file may hold, and one import while the bot is serving."""

MEGABYTE = 1_000_000
MOST_BYTES = 100 * MEGABYTE
MOST_UNPACKED_BYTES = 300 * MEGABYTE
MOST_TEXT_BYTES = MEGABYTE  # of policies or settings
MOST_WORD_BYTES = 20 * MEGABYTE  # of a Word file's text with its markup
MOST_PHOTO_BYTES = 20 * MEGABYTE
MOST_ROWS = 500_000
MOST_CELLS = 10_000_000  # of a workbook, empty ones within its tables included

MOST_IMPORT_ROWS = 165_000
ROWS_A_PRODUCT = 3  # what its row counts as, since it takes that much more memory
