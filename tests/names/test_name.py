import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from namesakes.errors import Rejected
from namesakes.names.name import MAX_LENGTH, parse_name

SPELLINGS = {
    "john smith": [
        "John Smith",
        "Smith, John",
        "Smith,John",
        "JOHN SMITH",
        "john  smith ",
        "SMITH John",
        "John SMITH",
        "JOHN Smith",
        "John\xa0Smith",
        "John_Smith",
        '"John Smith"',
        "Ｊｏｈｎ Ｓｍｉｔｈ",
        "\u202aJohn Smi\xadth\u202c",
        "John F. Smith",
        "Smith, John Fitzgerald",
        'John "Jack" Smith',
        "John Smith (actor)",
        "Dr. John Smith",
        "Dr.John Smith",
        "The Rt. Hon. Sir John Smith MP",
        "Smith, Prof. John",
        "John Smith Jr.",
        "John Smith, Jr., Ph.D.",
        "Smith Jr., John",
        "Smith, John, III",
        "John Smith, MA",
        "John Smith MA",
        "JOHN SMITH, M.D.",
        "John Smith, CEO",
    ],
    "jose garcia": ["José García", "Jose Garcia", "JOSÉ GARCÍA", unicodedata.normalize("NFD", "José García")],
    "soren strauss": ["Søren Strauß", "SOREN STRAUSS"],
    "isil yilmaz": ["Işıl Yılmaz", "IŞIL YILMAZ", "İsil Yilmaz"],
    "sean obrien": ["Sean O'Brien", "Seán O’Brien", "O´Brien, Sean", "Sean OBrien", "Sean Oʼbrien"],
    "mary smithjones": ["Mary Smith-Jones", "Smith‑Jones, Mary", "Mary Smith–Jones"],
    "jeanluc picard": ["Jean-Luc Picard", "Picard, Jean‐Luc"],
    "ludwig vanbeethoven": ["Ludwig van Beethoven", "Beethoven, Ludwig van", "Van Beethoven, Ludwig"],
    "robert deniro": ["Robert De Niro", "Robert DeNiro", "DE NIRO Robert"],
    "gabriel marquez": ["Gabriel García Márquez", "García Márquez, Gabriel"],
    "jack ma": ["Jack Ma", "JACK MA", "Ma, Jack", "Jack MA", "Dr. Jack Ma, PhD"],
    "mary do": ["Mary Ann Do", "MARY ANN DO", "DO, Mary Ann", "Do, Mary Ann"],
    "mary bishop": ["Bishop, Mary Ann", "Mary Bishop", "Bishop Mary Bishop"],
    "major garrett": ["Major Garrett", "Garrett, Major"],
    "van morrison": ["Van Morrison", "Morrison, Van"],
    "naoki ii": ["Naoki Ii", "Ii, Naoki"],
    "scott fitzgerald": ["F. Scott Fitzgerald", "Fitzgerald, F. Scott"],
    "jk rowling": ["J. K. Rowling", "J.K. Rowling", "JK Rowling", "Rowling, J.K.", "J.K.Rowling"],
    "suharto": ["Suharto", "SUHARTO"],
    "山田太郎": ["山田太郎", "山田 太郎", "山田\u3000太郎", "山田, 太郎"],
    "김민수": ["김민수", "김 민수", unicodedata.normalize("NFD", "김민수")],
    "иван петров": ["Иван Петров", "ПЕТРОВ, Иван Ильич"],
    "राहुल शर्मा": ["राहुल शर्मा"],
}


@pytest.mark.parametrize(("key", "text"), [(key, text) for key in SPELLINGS for text in SPELLINGS[key]])
def test_spellings_of_one_name_share_a_key(key, text):
    assert parse_name(text).key == key


def test_parts_and_spelling():
    assert parse_name("**Müller, José**").spelling == "José Müller"
    name = parse_name("O’Brien Jr., Dr. Seán Patrick F., PhD")
    assert (name.given, name.middle, name.family, name.suffix) == ("sean", "patrick f", "o brien", "jr")
    assert name.spelling == "Seán Patrick F. O’Brien Jr."


@pytest.mark.parametrize(
    ("one", "other"), [("Jong-un Kim", "Jong-il Kim"), ("ガク", "カク"), ("राम शर्मा", "रमा शर्मा")]
)
def test_different_names_have_different_keys(one, other):
    assert parse_name(one).key != parse_name(other).key


@pytest.mark.parametrize(
    "text",
    [
        *("", " , ", "12345", "---", "N/A", "None", "jo@mail.example", "https://a.example", "Ann Lee; Bo Wu"),
        "Ann Lee, Bo Wu, Cy Young",
        "Jos\ufffd Garcia",
        "a" * (MAX_LENGTH + 1),
    ],
)
def test_what_is_no_name_is_rejected(text):
    with pytest.raises(Rejected):
        parse_name(text)


PIECES = [
    "Dr.",
    "MA",
    "Ma",
    "Jr.",
    "III",
    "van",
    "de",
    ",",
    ",",
    "J.",
    "K.L.",
    "O'Neil",
    "Ann",
    "LEE",
    "Wu-Li",
    "é",
    "ß",
    "(",
    ")",
    '"',
    "'",
    "山",
    "田",
    "Sir",
    "PhD",
    ".",
    "-",
    "ǅ",
    "㍿",
    "℀",
]
NAMELIKE = st.lists(st.sampled_from([*PIECES, *[" "] * 20]), max_size=14).map("".join)


@settings(max_examples=1000)
@given(st.text(st.characters(exclude_categories=()), max_size=20) | NAMELIKE)
def test_any_text_is_rejected_or_survives_its_own_spelling(text):
    try:
        name = parse_name(text)
    except Rejected:
        return
    assert name.key and "\0" not in name.spelling and name.spelling.encode()
    assert parse_name(name.spelling) == name
