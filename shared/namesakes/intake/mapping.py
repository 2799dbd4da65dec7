"""Where a crawler's JSON keeps each field of the native message. docs/formats.md describes the files."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from namesakes.errors import NamesakesError

# Set in the messages that our own readers build, which are native under any mapping.
NATIVE_MARK = "namesakes_native"

_PRESETS = Path(__file__).parents[1] / "data" / "formats"

Paths = tuple[str, ...]


class Mapping(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Each field lists dotted paths, and the first that holds a value is read. The defaults are native."""

    url: Paths = ("url",)
    name: Paths = ("name",)
    title: Paths = ("title",)
    snippet: Paths = ("snippet",)
    html: Paths = ("html",)
    html_base64: Paths = ("html_base64",)
    text: Paths = ("text",)
    markdown: Paths = ("markdown",)
    fetched_at: Paths = ("fetched_at",)
    status: Paths = ("status",)
    content_type: Paths = ("headers.content-type",)
    encoding: Paths = ()  # of html_base64
    success: Paths = ()
    pages: Paths = ()  # where a wrapper keeps its pages
    shapes: tuple[Paths, ...] = ()  # a record that has all the paths of one shape is in this format


NATIVE = Mapping()
_BY_SHAPE = Mapping()  # native, unless the record has a preset's shape


def load_mapping(format: str | None) -> Mapping:
    """Load a preset by its name, or a TOML file. With None, each record's shape chooses the preset."""
    if format is None:
        return _BY_SHAPE
    if preset := _presets().get(format.lower().replace("_", "-")):
        return preset
    if not Path(format).is_file():
        raise NamesakesError(f"The format {format!r} is neither a file nor one of: {', '.join(_presets())}.")
    return _read(Path(format), _presets())


def mapping_for(message: dict[str, Any], mapping: Mapping) -> Mapping:
    if NATIVE_MARK in message:
        return NATIVE
    if mapping is _BY_SHAPE and not message.keys() <= _NATIVE_KEYS:
        for preset in _presets().values():
            if any(all(find(message, path) is not None for path in shape) for shape in preset.shapes):
                return preset
    return mapping


_NATIVE_KEYS = {path.partition(".")[0] for paths in msgspec.structs.astuple(NATIVE) for path in paths}


def find(value: Any, path: str) -> Any:
    """The value at a dotted path, or None. Keys match in any case, and a list stands for its first item."""
    if path in _NATIVE_KEYS and isinstance(value, dict) and value.keys() <= _NATIVE_KEYS:
        return value.get(path)
    while path:
        if isinstance(value, list) and value:
            value = value[0]
        if not isinstance(value, dict):
            return None
        key, _, path = (path, "", "") if path in value else path.partition(".")
        if key not in value:
            wanted = key.lower()
            key = next((other for other in value if other.strip().lower() == wanted), key)
        value = value.get(key)
    return value


@cache
def _presets() -> dict[str, Mapping]:
    presets = {"native": NATIVE}
    for path in sorted(_PRESETS.glob("*.toml"), key=lambda path: path.stem):  # a base before its variants
        presets[path.stem] = _read(path, presets)
    return presets


def _read(path: Path, presets: dict[str, Mapping]) -> Mapping:
    try:
        table = tomllib.loads(path.read_text("utf-8-sig"))
        base = presets.get(str(table.pop("extends", "native")))
        if base is None:
            raise ValueError(f"`extends` must be one of {', '.join(presets)}")
        if unknown := table.keys() - set(Mapping.__struct_fields__):
            raise ValueError(f"{min(unknown)!r} is not one of {', '.join(Mapping.__struct_fields__)}")
        fields = {key: [value] if isinstance(value, str) else value for key, value in table.items()}
        if empty := [key for key, paths in fields.items() if isinstance(paths, list) and "" in paths]:
            raise ValueError(f"{empty[0]!r} has an empty path; write [] to leave it unread")
        return msgspec.convert({**msgspec.structs.asdict(base), "shapes": (), **fields}, Mapping)
    except UnicodeDecodeError:
        raise NamesakesError(f"The mapping {path} is not UTF-8. Save it as UTF-8.") from None
    except (OSError, ValueError, RecursionError) as error:
        raise NamesakesError(f"The mapping {path} is not valid: {error}.") from None
