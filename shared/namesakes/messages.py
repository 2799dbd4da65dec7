"""What passes between the stages: one page under one name. On the wire and on disk it is MessagePack."""

from datetime import datetime
from enum import IntEnum, StrEnum
from typing import Any, NamedTuple, TypeVar

import numpy as np
from msgspec import Struct, msgpack
from numpy.typing import NDArray

from namesakes.records import Origin

T = TypeVar("T")


class Role(StrEnum):
    """What a page has to do with the name it is filed under: the column `mention`."""

    ABOUT = "about"
    LISTED = "listed"
    ABSENT = "absent"


class Version(NamedTuple):
    """Orders the versions of a page under a name. The greatest is kept."""

    spelled: int  # 2 if the body spells the name, 1 if only the title or snippet does, else 0
    fetched_at: datetime
    digest: bytes  # of the content, to break a tie


class Filing(Struct, frozen=True, array_like=True):
    """What is stored of a page under a name, whatever the method."""

    origin: Origin
    name_key: str
    spelling: str
    url_key: bytes
    url: str
    title: str
    snippet: str
    matched_by: str | None  # "name", "nickname" or "alias"; None if the page never spells it
    version: Version
    document: bytes  # a packed Document, from which the units can always be found again


Bearers = tuple[tuple[str, float], ...]  # Wikipedia articles on people of the name, and how well each fits


class Facts(NamedTuple):
    """Each is a set of bits, and 0 if it is not stated. Two that are stated and share no bit conflict."""

    middle_initial: int = 0
    middle_name: int = 0
    suffix: int = 0
    year_of_birth: int = 0


class Traits(Struct, frozen=True, array_like=True):
    """What counts about a page besides its units."""

    site: int = 0  # the hash of its site
    several: bool = False  # it is about several bearers of the name, so it must bridge none
    facts: Facts = Facts()
    commonness: float = 0.0  # of the name: log10 of how many people bear it


class Passage(Struct, frozen=True, array_like=True, eq=False):
    """The tokens of a stretch of text. The columns are those of `Context`."""

    hashes: NDArray[np.uint64]
    kinds: NDArray[np.uint8]
    lengths: NDArray[np.uint8]


class Context(Struct, frozen=True, array_like=True, eq=False, tag=True):
    """The tokens near the name, as parallel arrays, and the entities and concepts among them."""

    hashes: NDArray[np.uint64]
    kinds: NDArray[np.uint8]  # as the tokeniser gives them
    lengths: NDArray[np.uint8]  # in characters; 0 for a token that is no unit
    to_name: NDArray[np.uint16]  # characters to the nearest mention that is more than a surname
    to_mention: NDArray[np.uint16]
    lines: NDArray[np.uint16]  # an index into the next two
    line_lengths: NDArray[np.uint8]
    line_mentions: NDArray[np.bool_]
    phrases: tuple[NDArray[np.uint64], NDArray[np.uint16], NDArray[np.uint16]] | None  # as `Spans`
    page: Passage  # a longer stretch of the page, which says what its story is
    role: Role
    traits: Traits
    bearers: Bearers


class Units(Struct, frozen=True, array_like=True, eq=False, tag=True):
    """The occurrences of a page's units, as parallel arrays."""

    hashes: NDArray[np.uint64]
    distances: NDArray[np.uint8]  # in sentences, to the nearest mention
    rarities: NDArray[np.uint8]  # the IDF, in steps
    role: Role
    layout: "Layout | None" = None  # only for content relevance
    bearers: Bearers = ()


class Layout(Struct, frozen=True, array_like=True, eq=False):
    """Where and how each occurrence stands on its page."""

    places: NDArray[np.uint8]  # from 0 at the top to 255 at the foot
    marks: NDArray[np.uint8]  # a bit for each of `extract.layout.MARKS`


class Flag(IntEnum):
    """The bits of `Details.flags`. A unit has a flag if any of its occurrences does."""

    WORD = 1  # It is a word, and not merely the continuation of a proper name.
    CAPITAL = 2
    NUMBER = 4
    DESCRIBES = 8  # It is a word on the name's own line, and close to the name.


class Details(Struct, frozen=True, array_like=True, eq=False):
    """What the scorer needs beyond a page's weights. The first three have an entry for each unit."""

    beside: NDArray[np.float16]  # its weight as a word right beside the name
    rarities: NDArray[np.uint8]  # the IDF, in steps
    flags: NDArray[np.uint8]
    page_words: NDArray[np.uint32]  # the short hashes of the whole page's heaviest words, ascending
    page_weights: NDArray[np.float16]


class Vector(Struct, frozen=True, array_like=True, eq=False):
    """All that the clusterer knows of a page."""

    hashes: NDArray[np.uint64]  # of distinct units, ascending
    weights: NDArray[np.float32]
    role: Role
    bearers: Bearers = ()
    traits: Traits = Traits()
    echoes: NDArray[np.uint32] | None = None  # for each unit, the hash of the words around it
    details: Details | None = None


class Extracted(Struct, frozen=True, array_like=True):
    filing: Filing
    fingerprint: str
    units: Context | Units


class Weighted(Struct, frozen=True, array_like=True):
    filing: Filing
    fingerprint: str
    vector: Vector


class Envelope(Struct, frozen=True, array_like=True):
    """The head of both messages, which stays readable when a release changes the rest."""

    filing: Filing
    fingerprint: str


def encode(message: object) -> bytes:
    return msgpack.encode(message, enc_hook=_from_array)


def decode(data: bytes, kind: type[T]) -> T:
    return msgpack.decode(data, type=kind, dec_hook=_to_array)


def _from_array(array: NDArray[Any]) -> tuple[str, bytes]:
    return array.dtype.str, array.tobytes()


def _to_array(_: type, value: tuple[str, bytes]) -> NDArray[Any]:
    return np.frombuffer(value[1], value[0])
