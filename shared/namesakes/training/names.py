"""Labelled names as vectors, each in several kinds of text."""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from namesakes.evaluate.corpus import Labelled
from namesakes.extract.document import Document
from namesakes.messages import Vector
from namesakes.methods.method import Method
from namesakes.methods.recipe import make_recipe
from namesakes.training import variants
from namesakes.weigh.vectors import vectors_of

AS_GIVEN = "as given"
ONE_TOPIC = "on one topic"


class LabelledSet(NamedTuple):
    title: str
    names: Sequence[Labelled]
    invented: bool = False  # The names are made up, so their commonness says nothing.
    distinct: bool = True  # No person is under two names, so names can be mixed into a crowd.


class Page(NamedTuple):
    key: bytes
    vector: Vector
    people: tuple[str, ...]  # It is empty if the labellers could not tell.


class TrainingName(NamedTuple):
    source: LabelledSet  # without its names
    name: str
    forms: dict[str, list[Page]]  # its pages, by the kind of text that they were rewritten as


def weigh_set(
    labelled: LabelledSet, method: Method, concepts: str | None = None, ner_model: str | None = None
) -> list[TrainingName]:
    # Vectors do not depend on the clustering, so no scorer is needed to make them.
    unscored = replace(method, clustering=replace(method.clustering, algorithm="single-link"))
    recipe, chance = make_recipe(unscored, concepts, ner_model), random.Random(labelled.title)
    weighed = []
    for name in labelled.names:
        people = defaultdict(list)
        for number, ids in enumerate(name.people):
            for filing in filter(None, map(name.pages.get, ids)):
                people[filing.url_key].append(f"{labelled.title}/{name.name}/{number}")
        documents = {f.url_key: Document.unpack(f.document) for f in name.pages.values() if f}
        if not people:
            continue
        forms = {}
        for form, rewrite in _rewriters(list(documents.values()), chance).items():
            vectors = vectors_of(map(rewrite, documents.values()), recipe)
            forms[form] = [Page(k, v, tuple(people[k])) for k, v in zip(documents, vectors, strict=True)]
        weighed.append(TrainingName(labelled._replace(names=()), name.name, forms))
    return weighed


def _rewriters(documents: list[Document], chance: random.Random) -> dict[str, Callable[[Document], Document]]:
    topic, share = variants.topic_words(documents, chance), chance.uniform(0.15, 0.6)
    rewriters: dict[str, Callable[[Document], Document]] = {
        AS_GIVEN: lambda document: document,
        ONE_TOPIC: partial(variants.on_one_topic, topic=topic, share=share),
    }
    if any(document.body for document in documents):
        rewriters |= {"as search results": variants.as_search_result, "in lower case": variants.in_lower_case}
    return rewriters
