"""People, places and organisations, from spaCy."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_128

from namesakes.errors import NamesakesError
from namesakes.text.spans import Spans, spans_of
from namesakes.text.tokens import Tokens

if TYPE_CHECKING:
    from spacy.language import Language

PERSON, PLACE, ORGANISATION = "person", "place", "organisation"

# The labels of spaCy's English models, and of its other languages'.
_KINDS = {"PERSON": PERSON, "PER": PERSON, "GPE": PLACE, "LOC": PLACE, "FAC": PLACE, "ORG": ORGANISATION}
_UNUSED = frozenset(("tagger", "morphologizer", "parser", "senter", "attribute_ruler", "lemmatizer"))
_PASSAGE = 20_000  # characters read at once, which bounds spaCy's memory


class Entity(NamedTuple):
    start: int
    end: int
    kind: str


def find_entities(text: str, model: str) -> list[Entity]:
    entities = []
    start = 0
    while start < len(text):
        end = start + _PASSAGE
        if end < len(text):
            end = text.rfind("\n", start, end) + 1 or text.rfind(" ", start, end) + 1 or end
        for span in _load(model)(text[start:end]).ents:
            if span.label_ in _KINDS:
                entities.append(Entity(start + span.start_char, start + span.end_char, _KINDS[span.label_]))
        start = end
    return entities


def entity_spans(text: str, tokens: Tokens, near: NDArray[np.bool_], model: str) -> Spans:
    """The entities in the passages whose tokens are `near`. The rest of the text is never read."""
    firsts, ends = np.flatnonzero(np.diff(near, prepend=False, append=False)).reshape(-1, 2).T
    starts, stops = tokens.starts[firsts], tokens.ends[ends - 1]
    passages = [text[start:stop] for start, stop in zip(starts.tolist(), stops.tolist(), strict=True)]
    offsets = np.cumsum([0, *(len(passage) + 1 for passage in passages)])
    found = np.array([entity[:2] for entity in find_entities("\n".join(passages), model)], np.intp)
    begun, ended = found.reshape(-1, 2).T
    within = offsets.searchsorted(begun, "right") - 1
    shift = (starts - offsets[:-1])[within]
    firsts = tokens.ends.searchsorted(begun + shift, "right")
    ends = tokens.starts.searchsorted(np.minimum(ended + shift, stops[within]))
    return spans_of(tokens.hashes, firsts, ends).where(firsts < ends)


def model_digest(model: str) -> bytes:
    """Of what decides the entities, so a package and a copy of its folder agree."""
    digest = xxh3_128()
    folder = model_folder(model)
    for path in sorted(folder.rglob("*")):
        if path.is_file() and _UNUSED.isdisjoint(path.relative_to(folder).parts):
            with path.open("rb") as file:
                while chunk := file.read(1 << 20):
                    digest.update(chunk)
    return digest.digest()


def model_folder(model: str) -> Path:
    """Where a model's config.cfg is, found without the seconds that spaCy takes to load."""
    folder = Path(model)
    if not folder.is_dir() and model.isidentifier() and (spec := find_spec(model)) and spec.origin:
        folder = Path(spec.origin).parent
    if not (folder / "config.cfg").is_file():  # a package keeps its model one level down
        folder = max(folder.glob("*/config.cfg"), default=folder / "config.cfg").parent
    if not (folder / "meta.json").is_file():
        raise NamesakesError(
            f"The NER model {model} is neither a spaCy package nor a model's folder. "
            "`python -m spacy download en_core_web_sm` gets one."
        )
    return folder


@cache
def _load(model: str) -> "Language":
    import spacy

    folder = model_folder(model)
    try:
        language = spacy.load(folder if Path(model).is_dir() else model, exclude=_UNUSED)
    except (OSError, ValueError) as error:
        raise NamesakesError(f"The NER model {model} does not load: {error}") from None
    if "tok2vec" in language.pipe_names and not language.get_pipe("tok2vec").listening_components:  # type: ignore[attr-defined]
        language.remove_pipe("tok2vec")
    return language
