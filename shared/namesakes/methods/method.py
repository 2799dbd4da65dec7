"""The choices that make a method, and the presets and TOML files that hold them."""

import tomllib
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from namesakes.errors import NamesakesError

DEFAULT = "default"

Share = Annotated[float, Meta(gt=0, le=1)]
Count = Annotated[int, Meta(ge=1, le=100_000)]


class _Choices(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass


Field = Literal["title", "metadata", "body"]


class UnitChoices(_Choices, frozen=True, kw_only=True):
    fields: Annotated[tuple[Field, ...], Meta(min_length=1)] = ("title", "metadata", "body")
    words: Literal["plain", "stems", "none"] = "plain"
    numbers: bool = False
    pairs: bool = False  # of neighbouring words, under the query relevance "nearness"
    entities: bool = False  # if there is a NER model
    concepts: bool = False  # if there is a dictionary


class Nearness(_Choices, frozen=True, kw_only=True):
    """The terms of a unit's weight; docs/scorer.md has the formula."""

    far_from_name: float = 0
    far_from_mention: float = 0
    same_line: float = 0
    line_length: float = 0
    idf: float = 1
    capital: float = 0
    pair: float = 0
    capital_pair: float = 0
    number_pair: float = 0
    phrase: float = 0
    beside_scale: Count = 1
    beside_reach: Count = 1
    beside_capital: float = 0
    describing_reach: Count = 1
    page_characters: Annotated[int, Meta(ge=1, le=10_000)] = 1
    page_words: Count = 1
    page_capital: float = 0


class Linkage(_Choices, frozen=True, kw_only=True):
    """The rules within which the scorer merges groups of pages. data/methods.toml explains each."""

    neighbours: Count = 1
    floor: Share = 1
    candidates: Count = 1
    margins: Annotated[tuple[float, ...], Meta(min_length=1, max_length=100)] = (0,)
    topic_pages: Annotated[int, Meta(ge=2, le=100)] = 2
    everyday_idf: Annotated[float, Meta(gt=0)] = 1
    capital_idf: float = 0
    rare_idf: float = 0
    least_words: Annotated[float, Meta(ge=0)] = 0
    least_telling: Annotated[float, Meta(ge=0)] = 0
    many_page_words: Count = 1
    most_conflict: Share = 1
    slots: Count = 1
    sample: Count = 1
    most_sampled: Count = 1
    sample_margin: float = 0
    largest_group: Count = 1
    most_groups: Count = 1
    suggest: Share = 1


class Weighting(_Choices, frozen=True, kw_only=True):
    idf: bool = True
    query: Literal["none", "f1", "f2", "f3", "nearness"] = "none"
    nearness: Nearness = Nearness()
    dmax: Annotated[int, Meta(ge=1, le=254)] = 11
    content: bool = False
    content_model: str | None = None  # a file from `namesakes train`; else the shipped one
    theta: Share = 0.5


class Similarity(_Choices, frozen=True, kw_only=True):
    measure: Literal["cosine", "overlap"] = "cosine"
    least_norm: Annotated[float, Meta(ge=0)] = 0  # a page with less to say counts as having this norm
    templates: bool = False  # discount the words that two pages of one site have verbatim in common
    beside_slots: float = 0  # the words next to a template's slots are not verbatim, and may add this much
    copy: Share = 1  # pages more similar than this are copies
    copy_on_site: Share = 1  # the same, for two pages of one site
    copy_units: int = 0  # pages with fewer units are too short to be called copies


class Clustering(_Choices, frozen=True, kw_only=True):
    algorithm: Literal["single-link", "k-medoids", "odds"] = "single-link"
    threshold: Share = 0.11
    # These two are for the algorithm "odds".
    scorer: str | None = None  # a file from `namesakes train`; else the shipped one
    linkage: Linkage = Linkage()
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
        if self.weighting.query == "nearness":
            if self.units.words != "plain" or len(set(self.units.fields)) < 3 or self.weighting.content:
                raise ValueError(
                    'the query relevance "nearness" takes plain words, all fields and no `content`'
                )
        elif self.units.pairs:
            raise ValueError('`pairs` need the query relevance "nearness"')
        elif self.clustering.algorithm == "odds":
            raise ValueError('the algorithm "odds" needs the query relevance "nearness"')
        euclidean = self.clustering.algorithm == "k-medoids" and self.clustering.distance != "dissimilarity"
        if euclidean and self.similarity.measure != "cosine":
            raise ValueError('k-medoids takes the measure "cosine", or else the distance "dissimilarity"')


@cache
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
        method = replace(method, weighting=replace(method.weighting, content_model=_beside(name, model)))
    if scorer := method.clustering.scorer:
        method = replace(method, clustering=replace(method.clustering, scorer=_beside(name, scorer)))
    return method


def restore_method(recorded: dict[str, Any]) -> Method:
    """A method that any release recorded. Keys that are gone are dropped, and new ones take the default's."""
    choices = _known_keys(recorded, Method)
    if choices["weighting"]["query"] != "nearness" and choices["clustering"]["algorithm"] == "odds":
        return load_method(DEFAULT)
    if choices["weighting"]["query"] == "nearness":
        choices = _merge(presets()[DEFAULT], choices)
    return msgspec.convert(choices, Method)


def _known_keys(choices: Any, kind: Any) -> Any:
    if not isinstance(choices, dict):
        return choices
    kinds = _field_types(kind)
    return {key: _known_keys(value, kinds[key]) for key, value in choices.items() if key in kinds}


@cache
def _field_types(kind: type[Struct]) -> dict[str, Any]:
    return {field.name: field.type for field in msgspec.structs.fields(kind)}


def _beside(method_file: str, path: str) -> str:
    return str((Path(method_file).parent / Path(path).expanduser()).resolve())


def _inherit(choices: dict[str, Any], known: dict[str, dict[str, Any]]) -> dict[str, Any]:
    choices = dict(choices)
    if (parent := choices.pop("extends", None)) is None:
        return choices
    if str(parent) not in known:
        raise ValueError(f"`extends` must be one of {', '.join(known)}")
    return dict(_merge(_inherit(known[parent], known), choices))


def _merge(base: Any, changes: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    return base | {key: _merge(base.get(key), value) for key, value in changes.items()}
