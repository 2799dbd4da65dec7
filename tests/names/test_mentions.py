import random
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from namesakes.names import views
from namesakes.names.mentions import Form, find_mentions
from namesakes.names.name import parse_name
from namesakes.names.watchlist import Watchlist


def mentions(text, name, *aliases):
    found = find_mentions(text, parse_name(name), [parse_name(alias) for alias in aliases])
    return [(text[mention.start : mention.end], mention.form) for mention in found]


def is_watched(text, name):
    return bool(Watchlist([(parse_name(name).key, name, ())]).names_in(text))


def unmark(marked):
    """The text without its braces, and what stood between them."""
    return marked.replace("{", "").replace("}", ""), marked.partition("{")[2].partition("}")[0]


SPELLED = [
    ("John Smith", "{John Smith}"),
    ("John Smith", "by {JOHN SMITH}."),
    ("John Smith", "posted by {john smith} on Monday"),
    ("John Smith", "{Smith, John}"),
    ("John Smith", "{SMITH, JOHN F.} (1901)"),
    ("John Smith", "Présents : {SMITH John}, maire"),
    ("John Smith", "{Smith, John} and Lee, Ann"),
    ("John Smith", "Lee, Ann, {Smith, John}, Wu, Bo"),
    ("John Smith", "{Smith, Dr. John}"),
    ("John Smith", "Prof. {John Smith}, PhD"),
    ("John Smith", "{John Smith}’s book"),
    ("John Smith", "{John Smith} Named Chief"),
    ("John Smith", "a {John Smith}-led team"),
    ("John Smith", "{John Smith}1,2 and Ann Lee3"),
    ("John Smith", "the chairman, {John\nSmith}, said"),
    ("John Smith", "Ann Lee {John Smith} Bo Wu"),
    ("John Smith", '{John "Jack" Smith}'),
    ("John Smith", "据{John Smith}说"),
    ("John Smith", "Die Straße von {John Smith} ist groß"),
    ("John Smith", "{John Smi\xadth}"),
    ("José García", "{Jose Garcia}"),
    ("Jose Garcia", "{JOSÉ GARCÍA}"),
    ("Johann Strauss", "{Johann Strauß} kam"),
    ("Johann Strauß", "{JOHANN STRAUSS}"),
    ("Ade Oyelowo", "{Adé Ọ̀yẹ́lọ́wọ́} said"),
    ("Sean O'Brien", "{Seán O’Brien}"),
    ("Sean O’Brien", "{OBrien, Sean}"),
    ("Mary Smith-Jones", "{Mary Smith Jones}"),
    ("Mary Smith Jones", "{Mary Smith-Jones}"),
    ("Jean-Luc Picard", "{Jean Luc Picard}"),
    ("Jean-Luc Picard", "{Picard, Jean-Luc}"),
    ("Jean Luc Picard", "{Jean-Luc Picard}"),
    ("Ki-moon Ban", "{Ki-moon Ban}"),
    ("Ludwig van Beethoven", "{Ludwig Van Beethoven}"),
    ("Ludwig van Beethoven", "{van Beethoven, Ludwig}"),
    ("Ludwig van Beethoven", "{Beethoven, Ludwig van}"),
    ("Robert DeNiro", "{Robert De Niro}"),
    ("Robert De Niro", "{Robert DeNiro}"),
    ("Ian St John", "{Ian St. John}"),
    ("Gabriel García Márquez", "{García Márquez, Gabriel}"),
    ("Maria Silva", "{Maria de Lourdes Silva}"),
    ("J. K. Rowling", "{J.K. Rowling}"),
    ("JK Rowling", "{Rowling, J. K.}"),
    ("John Smith", "{John Smith} Extradited"),
    ("Armando Valencia", "{Armando Valencia} Cornelio"),
    ("Armando Valencia", "{Armando Valencia}-Cornelio"),
    ("John Kennedy", "{KENNEDY, John Fitzgerald} (1917-63)"),
    ("Ann Lee", "BO HADDIX, {ANN LEE} (EDS.)"),
    ("Jack Ma", "{Jack Ma}, PhD"),
    ("Young Dawkins", "{Young Dawkins} spoke"),
    ("Larry Page", "{Larry Page} wrote a page"),
    ("Suharto", "General {Suharto} ruled"),
    ("Иван Петров", "сказал {Иван Ильич Петров}."),
    ("राहुल शर्मा", "कल श्री {राहुल शर्मा} ने कहा"),
    ("محمد علي", "قال {محمد علي} أمس"),
    ("山田太郎", "社長の{山田 太郎}さんは"),
    ("山田 太郎", "社長の{山田太郎}さんは"),
    ("김민수", "어제 {김민수}는 말했다"),
    ("สมชาย ใจดี", "นาย{สมชาย ใจดี}กล่าว"),
]


@pytest.mark.parametrize(("name", "marked"), SPELLED)
def test_every_spelling_is_found(name, marked):
    text, spelled = unmark(unicodedata.normalize("NFC", marked))
    assert mentions(text, name) == [(spelled, Form.NAME)]
    assert is_watched(text, name)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Young Dawkins", "the young Dawkins"),
        ("Thomas Baker", "Thomas, Baker and Lee"),
        ("Thomas Baker", "Baker, Thomas and Lee"),
        ("Thomas Baker", "Lee, Baker, Thomas, Wu"),
        ("Thomas Baker", "Ann Baker, Thomas Lee"),
        ("Thomas Baker", "said Baker, Thomas Lee and others"),
        ("Thomas Baker", "We met Thomas. Baker left."),
        ("Thomas Baker", "Thomas and Baker"),
        ("Thomas Baker", "Thomas the baker"),
        ("Thomas Baker", "Thomas Thanks Baker"),
        ("Thomas Baker", "Thomas's Baker"),
        ("Thomas Baker", "Thomas Bakersfield"),
        ("Thomas Baker", "Thomas Baker-Jones"),
        ("Thomas Baker", "Thomas Jones-Baker"),
        ("Jane Smith", "Mary-Jane Smith"),
        ("Thomas Baker", "Thomas Brown Mary Baker"),
        ("Thomas Baker", "Ann Thomas\nBaker Street"),
        ("Thomas Baker", "Lee, Thomas\nBaker, Ann"),
        ("Michael Howard", "Michael Howard Jones"),
        ("Gary Jackson", "Gary Paulsen (Jackson Press)"),
        ("Ann Lee", "Ann Lee.Wu@mail.example"),
        ("Charles Thompson", "Palmer\nCharles F.\nThompson\nMary Alice"),
        ("Mark Brown", "they mark brown eggs"),
        ("Sean Brien", "Sean O'Brien"),
        ("Jan Berg", "Jan van Berg"),
        ("Mary Smith", "Mary-Jane Smith"),
        ("Jack Smith", "John Smith"),
        ("김민수", "박김민수"),
        ("山田太郎", "山田、太郎"),
    ],
)
def test_words_side_by_side_are_no_name(name, text):
    assert not any(mention.spells for mention in find_mentions(text, parse_name(name)))
    assert not is_watched(text, name)


@pytest.mark.parametrize(
    ("marked", "form"),
    [
        ("{Bill Smith}", Form.NICKNAME),
        ("{Smith, Bill}", Form.NICKNAME),
        ("{Wm. Smith}", Form.NICKNAME),
        ("by {W. Smith}", Form.INITIAL),
        ("by {WJ Smith}", Form.INITIAL),
        ("{Smith, W.} (1999)", Form.INITIAL),
        ("Lee A, {Smith WJ}, Wu B", Form.INITIAL),
        ("Yesterday {Smith} left", Form.SURNAME),
        ("Mr. {Smith} left", Form.SURNAME),
        ("and {Mary Smith} left", Form.OTHER),
        ("{Smith, Mary}", Form.OTHER),
        ("by {K. Smith}", Form.OTHER),
    ],
)
def test_forms(marked, form):
    text, spelled = unmark(marked)
    assert mentions(text, "William Smith") == [(spelled, form)]
    assert is_watched(text, "William Smith") == (form is Form.NICKNAME)


def test_a_nickname_on_the_list_finds_the_formal_name():
    assert mentions("Anthony Abbott", "Tony Abbott") == [("Anthony Abbott", Form.NICKNAME)]


def test_aliases_are_marked_and_never_overlap_the_name():
    text = "Ann Lee, born Ann Wu, signs as Nan Lee or 李安."
    assert mentions(text, "Ann Lee", "Ann Wu", "Nan Lee", "李安") == [
        ("Ann Lee", Form.NAME),
        ("Ann Wu", Form.ALIAS),
        ("Nan Lee", Form.ALIAS),
        ("李安", Form.ALIAS),
    ]


@pytest.mark.parametrize(
    ("text", "middle", "suffix"),
    [
        ("John Kennedy", "", ""),
        ("Roy John Kennedy", "roy", ""),
        ("John F. Kennedy, Jr.", "f", "jr"),
        ("JOHN FITZGERALD KENNEDY JUNIOR.", "fitzgerald", "jr"),
        ("John R.R. Kennedy III", "r r", "iii"),
        ("Kennedy, John É., Sr.", "e", "sr"),
        ("Kennedy Jr., John", "", "jr"),
        ("J. F. Kennedy", "f", ""),
        ('John "Jack" Kennedy', "", ""),
        ("John Kennedy, Senior Editor", "", ""),
        ("John Kennedy, Sr. Engineer", "", ""),
        ("John Kennedy Jr. High School", "", ""),
    ],
)
def test_middle_names_and_suffixes_are_reported_as_evidence(text, middle, suffix):
    [mention] = find_mentions(text, parse_name("John Q. Kennedy"))
    assert (mention.middle, mention.suffix) == (middle, suffix)


def test_a_long_line_of_mentions():
    found = find_mentions("John Smith met Straße. " * 5000, parse_name("John Smith"))
    assert [mention.start for mention in found] == list(range(0, 23 * 5000, 23))


@pytest.mark.parametrize("stretch", [7, 50, 333])
def test_a_text_read_in_stretches_gives_the_same(stretch, monkeypatch):
    pieces = [
        "John Smith",
        "Smith, John F.",
        "Smith",
        "Smithson",
        "Straße",
        "山田",
        "Ann van Lee",
        "met",
        "\n",
    ]
    chance, names = (
        random.Random(stretch),
        [parse_name(name) for name in ("John Smith", "山田", "Ann van Lee")],
    )
    texts = [" ".join(chance.choices(pieces, k=count)) for count in (3, 3, 3, 9, 9, 900)]
    watchlist = Watchlist((name.key, name.spelling, ()) for name in names)

    def found():
        return [(watchlist.names_in(text), [find_mentions(text, name) for name in names]) for text in texts]

    whole = found()
    monkeypatch.setattr(views, "STRETCH", stretch)
    assert found() == whole
    assert len(whole[-1][0]) == 3


NAMES = ["John Smith", "Ann Lee Smith", "Jean-Luc O'Neil", "Bill van Lee", "Lee", "山田", "J. K. Strauß"]
WORDS = [
    "John",
    "Smith",
    "smith",
    "SMITH",
    "Jack",
    "Ann",
    "Lee",
    "Jean",
    "Luc",
    "O",
    "Neil",
    "van",
    "William",
    "J",
    "K",
    "Jr",
    "Strauss",
    "ß",
    "山",
    "田",
    "the",
    "́",
]
GAPS = [" ", " ", " ", ", ", ". ", "\n", "-", "’", "", " (", ") "]
TEXTS = st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from(GAPS)).map("".join), max_size=16).map(
    "".join
)
WATCHLIST = Watchlist((parse_name(name).key, name, ()) for name in NAMES)


@settings(max_examples=500)
@given(TEXTS | st.text())
def test_mentions_are_ordered_and_the_watchlist_agrees(text):
    spelled = set()
    for name in map(parse_name, NAMES):
        found = find_mentions(text, name)
        edges = [0, *(edge for mention in found for edge in (mention.start, mention.end)), len(text)]
        assert edges == sorted(edges)
        assert all(mention.start < mention.end for mention in found)
        if any(mention.spells for mention in found):
            spelled.add(name)
    assert {watched.name for watched in WATCHLIST.names_in(f"{text} ..... {text}")} == spelled
