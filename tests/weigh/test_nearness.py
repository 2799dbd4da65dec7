"""The default method's vectors, whatever the page and whichever pages it is weighed with."""

import random

import numpy as np
import pytest

from namesakes.extract.context import find_contexts
from namesakes.messages import Context, decode, encode
from namesakes.methods.method import load_method
from namesakes.methods.recipe import make_recipe
from namesakes.text.tokens import tokenise
from namesakes.weigh.nearness import weigh_contexts
from tests.methods.pages import document

METHOD = load_method("default")
RECIPE = make_recipe(METHOD)
PIECES = [
    "Ada Quill",
    "Quill",
    "Kelvane",
    "Monday",
    "racehorses",
    "of",
    "1955",
    "7",
    "\n",
    "医",
    "院",
    "医院",
    ".",
]


def context(*page, **fields):
    return decode(encode(*find_contexts([document(*page, **fields)], RECIPE)), Context)


def weigh_context(context, method):
    return weigh_contexts([context], method)[0]


def weight(vector, word):
    return vector.weights[vector.hashes == tokenise(word).hashes[0]].sum()


@pytest.mark.parametrize("seed", range(5))
def test_a_vector_is_the_same_in_any_batch(seed):
    chance = random.Random(seed)
    pieces = PIECES + ["".join(chance.choices("bcdfgaeiou", k=6)) for _ in range(300 * seed)]
    sizes = chance.choices([0, 1, 3, 40, 900, 30_000], [9, 9, 9, 9, 9, 0.3], k=150)
    documents = [
        document(
            " ".join(chance.choices(pieces, k=size)),
            chance.choice(["", "Kelvane", "Ada Quill of Kelvane"]),
            name=chance.choice(["Ada Quill", "Ada van Kelvane", "医院"]),
        )
        for size in sizes
    ]
    contexts = list(find_contexts(documents, RECIPE))
    assert list(map(encode, contexts)) == [encode(*find_contexts([each], RECIPE)) for each in documents]
    together = weigh_contexts(contexts, METHOD)
    assert list(map(encode, together)) == [encode(weigh_context(each, METHOD)) for each in contexts]
    assert all((vector.hashes[1:] > vector.hashes[:-1]).all() for vector in together)


@pytest.mark.parametrize("body", ["", "...", "Ada Quill", "Ada Quill of the"])
def test_a_page_that_says_nothing_has_no_units(body):
    assert len(weigh_context(context(body), METHOD).hashes) == 0


@pytest.mark.parametrize("filler", ["-\n" * 395, "zq " * 260, "医院" * 395, "Kelvane" * 110])
def test_the_largest_pages_keep_their_weights(filler):
    page = context(f"Ada Quill treats racehorses.\n{filler}\n" * (180_000 // len(filler.encode())))
    assert (np.diff(page.lines.astype(int)) >= 0).all()
    first, *_, last = weigh_contexts([page] * 16, METHOD)
    assert encode(first) == encode(last)
    assert weight(first, "racehorses") > 1


def test_a_word_weighs_less_far_from_the_name_and_in_a_menu():
    filler = " and so on" * 20
    near, far, menu = (
        weight(weigh_context(context(body), METHOD), "racehorses")
        for body in (
            f"Ada Quill racehorses{filler}",
            f"Ada Quill{filler} racehorses",
            "Ada Quill\nracehorses",
        )
    )
    assert near > 2 * max(far, menu) > 0


def test_only_a_page_without_a_body_takes_words_from_its_path():
    url = "https://kelvane.example/equine%20surgeons.htm?from=drumbleton"
    result, page = (weigh_context(context(body, "Ada Quill", url=url), METHOD) for body in ("", "Ada Quill"))
    assert weight(result, "equine") > 0 == weight(result, "htm") == weight(result, "drumbleton")
    assert len(page.hashes) == 0
