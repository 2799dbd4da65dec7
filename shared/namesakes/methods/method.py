"""The choices that make a method, and the presets and TOML files that hold them."""

import tomllib
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from namesakes.errors import NamesakesError

DEFAULT = "long-shi"

Share = Annotated[float, Meta(gt=0, le=1)]


class _Choices(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass


Field = Literal["title", "metadata", "body"]


class UnitChoices(_Choices, frozen=True, kw_only=True):
    fields: Annotated[tuple[Field, ...], Meta(min_length=1)] = ("title", "metadata", "body")
    words: Literal["plain", "stems", "none"] = "plain"
    numbers: bool = False
    entities: bool = False  # if there is a NER model
    concepts: bool = False  # if there is a dictionary


class Weighting(_Choices, frozen=True, kw_only=True):
    idf: bool = True
    query: Literal["none", "f1", "f2", "f3"] = "none"
    dmax: Annotated[int, Meta(ge=1, le=254)] = 11
    content: bool = False
    content_model: str | None = None  # a file from `namesakes train`; else the shipped one
    theta: Share = 0.5


class Similarity(_Choices, frozen=True, kw_only=True):
    measure: Literal["cosine", "overlap"] = "cosine"


class Clustering(_Choices, frozen=True, kw_only=True):
    algorithm: Literal["single-link", "k-medoids"] = "single-link"
    threshold: Share = 0.11
    # These three are for k-medoids.
    distance: Literal["euclidean", "squared", "dissimilarity"] = "squared"
    alpha: Annotated[float, Meta(ge=0)] = 0.3
    epochs: Annotated[int, Meta(ge=1, le=100)] = 10


class Method(_Choices, frozen=True, kw_only=True):
    name: str
    units: UnitChoices = UnitChoices()
    weighting: Weighting = Weighting()
    similarity: Similarity = Similarity()
    clustering: Clustering = Clustering()

    def __post_init__(self) -> None:
        if self.units.words == "stems" and (self.weighting.content or self.weighting.idf):
            raise ValueError("stems have no background frequencies, so `idf` and `content` must be false")
        euclidean = self.clustering.algorithm == "k-medoids" and self.clustering.distance != "dissimilarity"
        if euclidean and self.similarity.measure != "cosine":
            raise ValueError('k-medoids takes the measure "cosine", or else the distance "dissimilarity"')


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
        method = msgspec.convert(_inherit(choices, known) | {"name": Path(name).stem}, Method)
    except OSError:
        raise NamesakesError(f"The method {name} is neither a file nor one of {', '.join(known)}.") from None
    except ValueError as error:
        raise NamesakesError(f"{name}: {error}.") from None
    if model := method.weighting.content_model:
        model = str((Path(name).parent / Path(model).expanduser()).resolve())
        method = replace(method, weighting=replace(method.weighting, content_model=model))
    return method


def _inherit(choices: dict[str, Any], known: dict[str, dict[str, Any]]) -> dict[str, Any]:
    choices = dict(choices)
    if (parent := choices.pop("extends", None)) is None:
        return choices
    if str(parent) not in known:
        raise ValueError(f"`extends` must be one of {', '.join(known)}")
    merged = _inherit(known[parent], known)
    for key, value in choices.items():
        merged[key] = {**merged.get(key, {}), **value} if isinstance(value, dict) else value
    return merged
