import pytest

from namesakes.names.discovery import full_names


@pytest.mark.parametrize(
    ("person", "spelling"),
    [
        ("John Smith's", "John Smith"),
        ("Ann Jones’", "Ann Jones"),
        ("Sen. John F. Kennedy, Jr.", "John F. Kennedy Jr"),
        ("- Ludwig van Beethoven", "Ludwig van Beethoven"),
        ("Jean-Luc O'Neil", "Jean-Luc O'Neil"),
        ("Alice Walker\nPaperback", "Alice Walker"),
        ("Dekang Lin.", "Dekang Lin"),
        ("Sidney Shorter", "Sidney Shorter"),
        ("山田太郎", "山田太郎"),
    ],
)
def test_full_names_are_kept_clean(person, spelling):
    assert [name.spelling for name in full_names([person])] == [spelling]


@pytest.mark.parametrize(
    "person",
    [
        *("Smith", "Mr. Smith", "J. Smith", "John S.", "john smith", "Privacy Policy", "Baker Street", ""),
        *(
            "Ann\nLee",
            "TU Wien",
            "Ann Lee & Bo Wu",
            "Ann Lee, Bo Wu",
            "Ann Lee 2004",
            "ann@mail.example",
            "Ann Reads Books",
            "x " * 500,
        ),
    ],
)
def test_the_rest_is_dropped(person):
    assert full_names([person]) == []


def test_one_name_for_each_identity():
    found = full_names(["Ann Lee", "Bo Wu", "ANN B. LEE"])
    assert [name.spelling for name in found] == ["Ann Lee", "Bo Wu"]
