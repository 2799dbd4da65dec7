"""Fictional pages and small recipes, for the tests of the methods."""

from msgspec.structs import replace

from namesakes.concepts.building import Title, build_dictionary
from namesakes.extract.filings import TEXT_BYTES, make_document
from namesakes.methods.method import load_method
from namesakes.methods.recipe import make_recipe
from namesakes.names.name import parse_name
from namesakes.records import PageText
from namesakes.text.spans import hash_phrases
from namesakes.weigh.vectors import vector_of

NAME = "Ada Quill"


def document(body, title="", snippet="", description="", name=NAME, url="https://example.org/"):
    text = PageText(title, snippet, description, body)
    return make_document(url, text, parse_name(name), (), TEXT_BYTES)


def recipe(preset="long-shi", concepts=None, ner_model=None, **sections):
    method = load_method(preset)
    changes = {section: replace(getattr(method, section), **keys) for section, keys in sections.items()}
    return make_recipe(replace(method, **changes), concepts and str(concepts), ner_model)


def hashed(phrase):
    return int(hash_phrases([phrase])[1].hashes[0])


def weights(page, chosen):
    vector = vector_of(page, chosen)
    return dict(zip(vector.hashes.tolist(), vector.weights.tolist(), strict=True))


def dictionary(path, *titles):
    build_dictionary(lambda _: [Title(t) if isinstance(t, str) else t for t in titles], path)
    return path
