"""A built dictionary: sorted hashes in one memory-mapped file."""

import mmap
import struct
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import msgpack
from numpy.typing import NDArray

from namesakes.errors import NamesakesError
from namesakes.text.spans import Spans, hash_phrases, join
from namesakes.text.tokens import Hashes, chain

MAGIC = b"NSKDICT1"
# The magic; the lengths of the titles, the names, the prefix bits and the lists; a digest of the rest.
HEADER = struct.Struct("<8s4Q16s")
LONGEST = 12  # tokens in a title that is looked for

Listing = list[tuple[str, str]]  # each bearer's article, and what the disambiguation page says of them

_ADVICE = "`namesakes concepts build` makes one from Wikimedia's dumps or a glossary."


class Dictionary:
    def __init__(self, path: str | Path) -> None:
        try:
            with Path(path).open("rb") as file:
                data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            magic, titles, names, prefixes, lists, self.digest = HEADER.unpack_from(data)
        except OSError as error:
            raise NamesakesError(f"Cannot read the dictionary {path}: {error.strerror}. {_ADVICE}") from None
        except (ValueError, struct.error):
            magic = None
        if magic != MAGIC:
            raise NamesakesError(f"{path} is not a built dictionary. {_ADVICE}")
        sizes = [HEADER.size, 8 * titles, 8 * titles, 8 * names, 8 * (names + 1), prefixes, lists]
        if sum(sizes) != len(data):
            raise NamesakesError(f"The dictionary {path} is cut short or damaged. {_ADVICE}")
        parts: list[NDArray[Any]] = np.split(np.frombuffer(data, np.uint8), np.cumsum(sizes[:-1]))
        self._titles, self._articles, self._names, self._offsets = (part.view("<u8") for part in parts[1:5])
        self._prefixes, self._lists = parts[5:]

    def __len__(self) -> int:
        return len(self._titles)

    def match(self, tokens: Hashes, joined: NDArray[np.bool_]) -> Spans:
        """The longest titles from left to right, none overlapping, each under its article's hash.

        A title goes on into a token only where `joined` is true of that token.
        """
        joined = np.append(joined, False)
        firsts, phrases = np.arange(len(tokens)), tokens
        found = []
        for length in range(1, LONGEST + 1):
            places, hits = find(self._titles, phrases)
            found.append(Spans(self._articles[places[hits]], firsts[hits], firsts[hits] + length))
            byte, bit = prefix_bits(phrases, len(self._prefixes))
            going = joined[firsts + length] & (self._prefixes[byte] & bit > 0)
            if not len(firsts := firsts[going]):
                break
            phrases = chain(phrases[going], tokens[firsts + length])
        return _leftmost_longest(join(found))

    def bearers(self, name_key: str) -> Listing:
        (place,), (hit,) = find(self._names, hash_phrases([name_key])[1].hashes)
        if not hit:
            return []
        return msgpack.decode(self._lists[self._offsets[place] : self._offsets[place + 1]].data, type=Listing)


def find(keys: Hashes, wanted: Hashes) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """Where each is among the ascending keys, and whether it is there at all."""
    places = np.zeros(len(wanted), np.intp)
    if not len(keys):
        return places, places > 0
    order = wanted.argsort()  # searches in order share most of their path through memory
    places[order] = np.minimum(keys.searchsorted(wanted[order]), len(keys) - 1)
    return places, keys[places] == wanted


def prefix_bits(phrases: Hashes, size: int) -> tuple[NDArray[np.intp], NDArray[np.uint8]]:
    """The byte and the bit that are set if a longer title may begin so. `size` is a power of two."""
    return (phrases >> 3 & size - 1).astype(np.intp), (1 << (phrases & 7)).astype(np.uint8)


def _leftmost_longest(spans: Spans) -> Spans:
    spans = spans.where(np.lexsort((-spans.ends, spans.firsts)))
    following = spans.firsts.searchsorted(spans.ends).tolist()
    kept, at = [], 0
    while at < len(following):
        kept.append(at)
        at = following[at]
    return spans.where(np.array(kept, np.intp))
