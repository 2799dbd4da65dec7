"""The choices that make a method, and the presets and TOML files that hold them."""

import tomllib
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from namesakes.errors import NamesakesError

DEFAULT = "long-shi"

Share = Annotated[float, Meta(gt=0, le=1)]


class _Choices(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass


class UnitChoices(_Choices, frozen=True, kw_only=True):
    numbers: bool = False


class Weighting(_Choices, frozen=True, kw_only=True):
    query: Literal["none", "f1", "f2", "f3"] = "f2"
    dmax: Annotated[int, Meta(ge=1, le=254)] = 11


class Similarity(_Choices, frozen=True, kw_only=True):
    measure: Literal["cosine", "overlap"] = "cosine"


class Clustering(_Choices, frozen=True, kw_only=True):
    algorithm: Literal["single-link"] = "single-link"
    threshold: Share = 0.11


class Method(_Choices, frozen=True, kw_only=True):
    name: str
    units: UnitChoices = UnitChoices()
    weighting: Weighting = Weighting()
    similarity: Similarity = Similarity()
    clustering: Clustering = Clustering()


def presets() -> dict[str, dict[str, Any]]:
    return tomllib.loads((files("namesakes") / "data" / "methods.toml").read_text("utf-8"))


def load_method(name: str) -> Method:
    """A preset by its name, or a TOML file that varies the preset named in its `extends`."""
    known = presets()
    try:
        if name in known:
            choices = known[name]
        else:
            choices = {"extends": DEFAULT} | tomllib.loads(Path(name).read_text("utf-8-sig"))
        return msgspec.convert(_inherit(choices, known) | {"name": Path(name).stem}, Method)
    except OSError:
        raise NamesakesError(f"The method {name} is neither a file nor one of {', '.join(known)}.") from None
    except ValueError as error:
        raise NamesakesError(f"{name}: {error}.") from None


def _inherit(choices: dict[str, Any], known: dict[str, dict[str, Any]]) -> dict[str, Any]:
    choices = dict(choices)
    if (parent := choices.pop("extends", None)) is None:
        return choices
    if str(parent) not in known:
        raise ValueError(f"`extends` must be one of {', '.join(known)}")
    merged = _inherit(known[parent], known)
    for key, value in choices.items():
        merged[key] = merged.get(key, {}) | value if isinstance(value, dict) else value
    return merged
