"""People, places and organisations, from spaCy."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from namesakes.errors import NamesakesError

if TYPE_CHECKING:
    from spacy.language import Language

PERSON, PLACE, ORGANISATION = "person", "place", "organisation"

# The labels of spaCy's English models, and of its other languages'.
_KINDS = {"PERSON": PERSON, "PER": PERSON, "GPE": PLACE, "LOC": PLACE, "FAC": PLACE, "ORG": ORGANISATION}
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


def model_folder(model: str) -> Path:
    """Where a model's meta.json is, found without the seconds that spaCy takes to load."""
    folder = Path(model)
    if not folder.is_dir() and model.isidentifier() and (spec := find_spec(model)) and spec.origin:
        folder = Path(spec.origin).parent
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
    unused = ["tagger", "morphologizer", "parser", "senter", "attribute_ruler", "lemmatizer"]
    try:
        language = spacy.load(folder if folder == Path(model) else model, exclude=unused)
    except (OSError, ValueError) as error:
        raise NamesakesError(f"The NER model {model} does not load: {error}") from None
    if "tok2vec" in language.pipe_names and not language.get_pipe("tok2vec").listening_components:  # type: ignore[attr-defined]
        language.remove_pipe("tok2vec")
    return language
