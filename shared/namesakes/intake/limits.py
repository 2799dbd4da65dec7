"""The limits on input. Past one, a record is refused with the reason; docs/messages.md lists them."""

from namesakes.errors import Rejected

MB = 1 << 20

RECORD_BYTES = 64 * MB  # after decompression; a crawler may send one page in several forms, escaped
BODY_BYTES = 32 * MB  # after base64, gzip and chunks are undone; characters, if it came as a string
TABLE_BYTES = 512 * MB  # a CSV, text list or workbook, unzipped; these are read whole
TABLE_CELLS = 20_000_000  # rows times columns in a workbook, empty cells included
JSON_DEPTH = 100
JSON_VALUES = 1_000_000
HTML_TAGS = 2_000_000
URL_LENGTH = 65_536
NAMES = 1_000

KEPT_BYTES = 4096  # the start of an oversized record, by which a user can recognise it


def too_large(what: str, limit: int) -> Rejected:
    return Rejected("too large", f"{what} is over the limit of {limit // MB} MB")
