"""Everything that decides a page's vector and a name's people, and the fingerprint that stands for it."""

from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from xxhash import xxh3_64

from namesakes.concepts.dictionary import Dictionary
from namesakes.errors import NamesakesError
from namesakes.methods.method import DEFAULT, Method, load_method
from namesakes.methods.scorer import Scorer, load_scorer
from namesakes.methods.trees import Trees, load_trees
from namesakes.settings import Settings
from namesakes.text.entities import model_digest, model_folder

# Raise it with any change of code that gives a stored page another vector.
REVISION = 2
_SHIPPED = ("alphabet.npz", "background.npz", "name_counts.npz", "public_suffix_list.dat")


class Recipe(Struct, frozen=True):
    method: Method
    concepts: str | None  # an absolute path
    ner_model: str | None  # an absolute path, or a package
    fingerprint: str
    scorer_digest: str | None
    revision: int

    def __str__(self) -> str:
        units, weighting = self.method.units, self.method.weighting
        parts = [
            _described("dictionary", self.concepts, units.concepts),
            _described("NER model", self.ner_model, units.entities),
            _described("content model", weighting.content_model, True) if weighting.content_model else "",
            _described("scorer", scorer, True) if (scorer := self.method.clustering.scorer) else "",
        ]
        *most, last = [part for part in parts if part] or [""]
        extras = f"{', '.join(most)} and {last}" if most else last
        return f"the method {self.method.name}" + (f" with {extras}" if extras else "")


class Resources(NamedTuple):
    """What a recipe puts to use. Whatever its method has no use for is None."""

    dictionary: Dictionary | None
    ner_model: str | None
    trees: Trees | None


def choose_recipe(settings: Settings, recorded: Recipe | None = None) -> Recipe:
    """What the settings ask for. Where they are silent, what the database recorded, or the default."""
    method = recorded.method if recorded and not settings.method else load_method(settings.method or DEFAULT)
    concepts, ner_model = (recorded.concepts, recorded.ner_model) if recorded else (None, None)
    if settings.concepts:
        concepts = None if settings.concepts.lower() == "none" else _located_dictionary(settings.concepts)
    if settings.ner_model:
        ner_model = None if settings.ner_model.lower() == "none" else _located_model(settings.ner_model)
    return make_recipe(method, concepts, ner_model)


def make_recipe(method: Method, concepts: str | None = None, ner_model: str | None = None) -> Recipe:
    scorer = load_scorer(method.clustering.scorer).digest if method.clustering.algorithm == "odds" else None
    fingerprint = _fingerprint(method, _open(method, concepts, ner_model), scorer)
    return Recipe(method, concepts, ner_model, fingerprint, scorer, REVISION)


def check_current(recipe: Recipe) -> None:
    """Refuse a recorded recipe whose vectors or people this release would not have made."""
    if recipe.revision != REVISION:
        raise NamesakesError(
            "The stored pages were clustered by another release. `namesakes reindex` brings them up to date."
        )
    if recipe.scorer_digest:
        scorer_of(recipe)


@lru_cache(maxsize=64)
def scorer_of(recipe: Recipe) -> Scorer:
    """Apart from the other resources, so that a correction needs neither the dictionary nor a NER model."""
    scorer = load_scorer(recipe.method.clustering.scorer)
    if scorer.digest != recipe.scorer_digest:
        raise NamesakesError(f"The scorer of {recipe} has changed. `namesakes reindex` applies the new one.")
    return scorer


@lru_cache(maxsize=64)
def resources(recipe: Recipe) -> Resources:
    opened = _open(recipe.method, recipe.concepts, recipe.ner_model)
    if _fingerprint(recipe.method, opened, recipe.scorer_digest) != recipe.fingerprint:
        raise NamesakesError(f"A file of {recipe} has changed since this command began.")
    return opened


def _open(method: Method, concepts: str | None, ner_model: str | None) -> Resources:
    return Resources(
        Dictionary(concepts) if concepts and method.units.concepts else None,
        ner_model if method.units.entities else None,
        load_trees(method.weighting.content_model) if method.weighting.content else None,
    )


def _fingerprint(method: Method, opened: Resources, scorer_digest: str | None) -> str:
    """Of contents and not of names or paths, so files may move and a preset may be copied."""
    dictionary, ner_model, trees = opened
    fields = tuple(sorted(set(method.units.fields)))
    choices = replace(
        method,
        name="",
        units=replace(method.units, fields=fields, entities=bool(ner_model), concepts=bool(dictionary)),
        weighting=replace(method.weighting, content_model=None),
        clustering=replace(method.clustering, scorer=None),
    )
    choices = msgspec.convert(msgspec.to_builtins(choices), Method)  # as when it is read back: 1 is 1.0
    contents = [
        dictionary and dictionary.digest,
        ner_model and model_digest(ner_model),
        trees and trees.digest,
        scorer_digest,
    ]
    if method.units.words == "stems":
        from namesakes.text.stems import stems_digest

        contents.append(stems_digest())
    digest = xxh3_64(msgspec.json.encode([REVISION, choices, contents]))
    for shipped in _SHIPPED:
        digest.update((files("namesakes") / "data" / shipped).read_bytes())
    return digest.hexdigest()


def _located_dictionary(path: str) -> str:
    Dictionary(located := Path(path).expanduser().absolute())
    return str(located)


def _located_model(model: str) -> str:
    folder = Path(model).expanduser()
    model_folder(located := str(folder.absolute()) if folder.is_dir() else model)
    return located


def _described(noun: str, given: str | None, used: bool) -> str:
    if not used:
        return f"no use for the {noun}" if given else ""
    return f"the {noun} {given}" if given else f"no {noun}"
