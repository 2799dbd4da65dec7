"""The time of a fetch, as crawlers and spreadsheets write it."""

import re
from datetime import UTC, datetime

from namesakes.errors import Rejected

# Hours from UTC of the zones that Java's Date.toString() prints. CST is Chicago and IST is India, as in Java.
_ZONES = {
    "UTC": 0, "UT": 0, "GMT": 0, "Z": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "EET": 2,
    "EEST": 3, "MSK": 3, "TRT": 3, "WAT": 1, "SAST": 2, "EAT": 3, "PKT": 5, "IST": 5.5, "ICT": 7, "WIB": 7,
    "HKT": 8, "SGT": 8, "AWST": 8, "JST": 9, "KST": 9, "ACST": 9.5, "ACDT": 10.5, "AEST": 10, "AEDT": 11,
    "NZST": 12, "NZDT": 13, "BRT": -3, "ART": -3, "EDT": -4, "EST": -5, "CDT": -5, "CST": -6, "MDT": -6,
    "MST": -7, "PDT": -7, "PST": -8, "AKDT": -8, "AKST": -9, "HST": -10,
}  # fmt: skip
_EPOCH = re.compile(r"(\d{9,10})(?:\.\d+)?|(\d{10})\d{3}")  # seconds, or milliseconds
_YEAR_FIRST = re.compile(r"\d{4}")
_DOTTED = re.compile(r"\d\d?\.\d\d?\.\d{4}")  # written only where the day comes first


def parse_time(text: str) -> datetime:
    """The time in UTC, which is also the zone of a time that names none."""
    try:
        if epoch := _EPOCH.fullmatch(text):
            return datetime.fromtimestamp(float(text) / (1 if epoch[1] else 1000), UTC)
        try:
            time = datetime.fromisoformat(re.sub(r"^(\d{8})(\d{6})$", r"\1T\2", text))
        except ValueError:
            time = _parse_spelled(text)
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, ArithmeticError):
        raise Rejected("bad date", f"{text[:60]!r} is not a date; write it as 2024-03-05T14:30:00Z") from None


def _parse_spelled(text: str) -> datetime:
    from dateutil.parser import parse

    if len(text) > 100:
        raise ValueError(text)
    # dateutil reads GMT+8 as POSIX does, eight hours behind. JavaScript adds the zone's name in brackets.
    plain = re.sub(r"(?:GMT|UTC)(?=[+-]\d)|\(.*\)$", "", text)
    orders = (False, False) if _YEAR_FIRST.match(text) else (True, bool(_DOTTED.match(text)))
    # Two readings with different defaults agree only if the text leaves nothing open.
    first, second = (
        parse(
            plain,
            default=datetime(2001 + n, 1 + 2 * n, 1 + n, tzinfo=UTC),
            dayfirst=day_first,
            tzinfos=_offset,
        )
        for n, day_first in enumerate(orders)
    )
    if first != second:
        raise Rejected("bad date", f"{text!r} can be read in more than one way; write it as YYYY-MM-DD")
    return first


def _offset(zone: str | None, seconds: int | None) -> int:
    if seconds is None and zone and zone not in _ZONES:
        raise ValueError(zone)
    return int(_ZONES[zone or "UTC"] * 3600) if seconds is None else seconds
