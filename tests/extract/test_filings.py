import random

import pytest

from namesakes.extract.document import Document
from namesakes.extract.filings import TEXT_BYTES
from namesakes.messages import encode
from namesakes.methods.recipe import choose_recipe
from namesakes.settings import Settings
from tests.pipeline.local import page
from tests.pipeline.test_order import vectorise


def filed(text, method=None):
    [weighted], _ = vectorise([page("p", text=text)], choose_recipe(Settings(method=method)))
    return weighted


def varied(size, letters="abcdefghijklmnopqrstuvwxyz"):
    return "".join(random.Random(size).choices(letters + "    ", k=size)).strip()


@pytest.mark.parametrize("letters", ["abcdefgh", "абвгдежз"])
def test_a_long_page_keeps_the_text_nearest_each_mention(letters):
    filler = varied(400_000, letters)
    text = f"start {filler} left Ada Quill right {filler} before Ada Quill after {filler} end"
    document = Document.unpack(filed(text).filing.document)
    assert 0.95 * TEXT_BYTES < len(document.body.encode()) <= TEXT_BYTES
    assert "left Ada Quill right" in document.body and "before Ada Quill after" in document.body
    assert set(document.body.split()) < set(text.split()) - {"start", "end"}
    assert [document.text[m.start : m.end] for m in document.mentions] == ["Ada Quill"] * 2


def test_a_page_dense_with_mentions_fits_any_broker():
    chance = random.Random(0)
    text = " ".join(f"Ada Quill {''.join(chance.choices('bcdfghjklm', k=8))}." for _ in range(30_000))
    assert len(encode(filed(text))) < 900_000


def test_the_snippet_is_whole_words_around_the_first_mention():
    text = "alpha " * 100 + "Dr ADA QUILL spoke. " + "omega " * 100
    snippet = filed(text).filing.snippet
    assert 280 <= len(snippet) <= 300
    assert set(snippet.split()) == {"alpha", "Dr", "ADA", "QUILL", "spoke.", "omega"}


@pytest.mark.parametrize("filler", ["山川草木", "menu\n\n"])
def test_text_with_few_spaces_is_not_cut_back_to_the_last_one(filler):
    filing = filed(f"{filler * 60_000} Ada Quill {filler * 60_000}").filing
    assert len(filing.snippet) > 280
    assert len(Document.unpack(filing.document).body.encode()) > 0.95 * TEXT_BYTES
