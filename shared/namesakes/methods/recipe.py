"""Everything that decides a page's vector, and the fingerprint that stands for it."""

from importlib.resources import files

import msgspec
from msgspec import Struct
from xxhash import xxh3_64

from namesakes.methods.method import DEFAULT, Method, load_method
from namesakes.settings import Settings

# Raise it with any change of code that gives a stored page another vector.
REVISION = 1
_SHIPPED = ("alphabet.npz", "background.npz")


class Recipe(Struct, frozen=True):
    method: Method
    concepts: str | None
    ner_model: str | None
    fingerprint: str

    def __str__(self) -> str:
        return f"method {self.method.name}, dictionary {self.concepts}, NER model {self.ner_model}"


def choose_recipe(settings: Settings, recorded: Recipe | None = None) -> Recipe:
    """What the settings ask for. Where they are silent, what the database recorded, or the default."""
    method = recorded.method if recorded and not settings.method else load_method(settings.method or DEFAULT)
    concepts = settings.concepts or (recorded.concepts if recorded else None)
    ner_model = settings.ner_model or (recorded.ner_model if recorded else None)
    digest = xxh3_64(msgspec.json.encode([REVISION, msgspec.structs.replace(method, name="")]))
    for shipped in _SHIPPED:
        digest.update((files("namesakes") / "data" / shipped).read_bytes())
    return Recipe(method, concepts, ner_model, digest.hexdigest())
