"""A record's JSON: decoded within the limits, and its fields read through a mapping."""

import json
import re
from collections.abc import Iterator
from typing import Any

import msgspec

from namesakes.errors import Rejected
from namesakes.intake import limits
from namesakes.intake.mapping import NATIVE_MARK, Paths, find

Message = dict[str, Any]

_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)


def encode_native(**fields: object) -> bytes:
    """Build a native message. Bytes become base64."""
    return msgspec.json.encode({NATIVE_MARK: True} | {key: value for key, value in fields.items() if value})


def decode(data: bytes) -> Message:
    if len(data) > limits.RECORD_BYTES:
        raise limits.too_large("the record", limits.RECORD_BYTES)
    if len(data) > limits.JSON_VALUES and _has_too_many_values(data):
        raise Rejected("too large", f"the record is over the limit of {limits.JSON_VALUES:,} JSON values")
    too_deep = Rejected("nested too deeply", f"the JSON is over the limit of {limits.JSON_DEPTH} levels")
    try:
        try:
            message = msgspec.json.decode(data)
        except ValueError:  # Python crawlers write lone surrogates and NaN, which only this parser takes
            message = json.loads(data, strict=False)
    except RecursionError:
        raise too_deep from None
    except UnicodeDecodeError as error:
        raise Rejected("not JSON", f"byte {error.start + 1} is not UTF-8; save the file as UTF-8") from None
    except ValueError as error:
        raise Rejected("not JSON", str(error)) from None
    if not isinstance(message, dict):
        raise Rejected("not a JSON object", 'a record is one object, such as {"url": ...}')
    level: list[Any] = [message]
    for _ in range(limits.JSON_DEPTH):
        children = (node.values() if isinstance(node, dict) else node for node in level)
        level = [child for values in children for child in values if isinstance(child, (dict, list))]
        if not level:
            return message
    raise too_deep


def _has_too_many_values(data: bytes) -> bool:
    def over(text: bytes) -> bool:
        return sum(map(text.count, (b",", b"[", b"{"))) > limits.JSON_VALUES

    return over(data) and over(_STRING.sub(b"", data, 2 * limits.JSON_VALUES))


def values_at(message: Message, paths: Paths) -> list[str]:
    """The strings at the first path that has any: one, or a list's."""
    for path in paths:
        found = find(message, path)
        if found is None:
            continue
        if isinstance(found, str):
            if (text := clean(found)) and not text.isspace():
                return [text]
            continue
        items = found if isinstance(found, list) else [found]
        if any(isinstance(item, (dict, list)) for item in items):
            if any(other.startswith(f"{path}.") for other in paths):
                continue  # the mapping has looked inside it
            raise Rejected("bad field", f"`{path}` must be text, or a list of texts")
        texts = (clean(str(item)) for item in items if item is not None)
        if values := [text for text in texts if text and not text.isspace()]:
            return values
    return []


def value_at(message: Message, paths: Paths) -> str:
    """A field that has one value. Nutch and Scrapy's item loaders send even these as lists."""
    values = values_at(message, paths)
    return values[0].strip() if values else ""


def strings(value: Any, path: str = "") -> Iterator[tuple[str, str]]:
    """Every string in a message, with its path."""
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, list):
        for item in value:
            yield from strings(item, path)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from strings(item, f"{path}.{key}"[-200:] if path else key)


def clean(text: str) -> str:
    """Drop NULs and lone surrogates, which PostgreSQL refuses."""
    if not text.isascii():
        text = text.encode(errors="ignore").decode()
    return text.replace("\0", "") if "\0" in text else text
