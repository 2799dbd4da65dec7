import re
import string

from hypothesis import given
from hypothesis import strategies as st

from namesakes.text.tokens import tokenise


def words(text):
    tokens = tokenise(text)
    return [text[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True)]


def test_letters_digits_and_ideographs_are_told_apart():
    assert words("Zoë's 1990s\xa0Москва, 東京😀हिन्दी") == [
        "Zoë",
        "s",
        "1990",
        "s",
        "Москва",
        "東",
        "京",
        "हिन्दी",
    ]


def test_case_and_accents_are_folded():
    assert tokenise("Café ŁÓDŹ ΟΔΟΣ").hashes.tolist() == tokenise("CAFE lodz οδός").hashes.tolist()


@given(st.text(string.ascii_letters[:3] + "ABC01 .-"))
def test_equal_words_and_no_others_have_equal_hashes(text):
    assert words(text) == re.findall(r"[a-zA-Z]+|\d+", text)
    pairs = set(zip(words(text.lower()), tokenise(text).hashes.tolist(), strict=True))
    assert len(pairs) == len({word for word, _ in pairs}) == len({hash_ for _, hash_ in pairs})


@given(st.text(), st.text())
def test_a_hash_does_not_depend_on_what_comes_before(before, text):
    assert tokenise(f"{before} {text}").hashes.tolist() == [*tokenise(before).hashes, *tokenise(text).hashes]
