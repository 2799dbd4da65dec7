"""The short cut past pages that name nobody, against the plain path."""

import random
from base64 import b64encode

import pytest

from namesakes.extract.naming import Naming
from namesakes.intake.text import page_text
from namesakes.names.name import parse_name
from namesakes.names.watchlist import Watchlist
from tests.intake.reading import page_of

NAMES = ["Ada Kassel", "Bo O'Fisk", "Cy van Kirkpatrickson"]
LOOKALIKES = {
    "a": ["á", "a\u0301", "&aacute;", "&aacute", "ａ"],
    "e": ["è", "&egrave;"],
    "i": ["ı", "&iuml"],
    "K": ["\u212a", "&#x212a;", "Ķ", "&Kcedil;"],
    "s": ["š", "&scaron;", "ſ", "&#154;"],
}
UNSEEN = [
    *("<b>", "</b>", "<a title='x>y'>", "<!-- <p> c -->", "<script>a<b</script>", "<wbr/>", "</>", "<?x?>"),
    *("<style>p</style>", "<template>t</template>", "<title>t</title>", "<iframe>i</iframe>", "</ x>"),
    *("&shy;", "&shy", "&#173", "&zwj;", "&#8203;", "\xad", "\u200b", "\ufeff", "\0", "\x01", "\x7f", "\x85"),
    *("\x1b[32m", "&#27;[0m"),
]
BEFORE = [" ", " ", "&nbsp", "&#32", "&#xa0", "\xa0", " <i>", "\n"]
NOISE = ["<", "&", ">", "<p>", "<pre>", "<textarea>", "<table>", "<svg>", "x", "1", "\r", "\x0c"]


def naming(*names):
    return Naming(Watchlist((parse_name(name).key, name, ()) for name in names))


def disguised(rng, word):
    def letter(plain):
        forms = [f"&#{ord(plain)};", f"&#{ord(plain):012}", f"&#x{ord(plain):x};", *LOOKALIKES.get(plain, ())]
        written = rng.choice(forms) if rng.random() < 0.15 else plain
        between = rng.choice(UNSEEN if rng.random() < 0.9 else NOISE) if rng.random() < 0.15 else ""
        return between + written

    return "".join(map(letter, word)).replace("ss", rng.choice(["ss", "ß", "&szlig;"]))


def test_no_page_that_spells_a_watched_name_is_ruled_out():
    rng, watching = random.Random(5), naming(*NAMES)
    found = ruled_out = 0
    for _ in range(3000):
        given, _, surname = rng.choice(NAMES).partition(" ")
        source = f"<p>{given}{rng.choice(BEFORE)}{disguised(rng, surname)} spoke"
        field = rng.choice(["html", "html", "html_base64", "text", "markdown", "title"])
        if field == "html_base64":
            charset = rng.choice(["utf-8", "utf-16", "cp1252", "shift_jis"])
            source = b64encode(source.encode(charset, "xmlcharrefreplace")).decode()
        page = page_of(**{field: source})
        names, skipped = watching.names_of(page, page_text(page)), watching.rules_out(page)
        assert not (names and skipped), (field, source)
        found, ruled_out = found + bool(names), ruled_out + skipped
    assert found > 1000
    assert ruled_out > 30


@pytest.mark.parametrize("html", ["<p>Ada <b>K</b>irk &eacute; Kasse", "<p>Ada Kassels in Mexico", ""])
def test_a_page_without_the_surname_is_ruled_out(html):
    assert naming("Ada Kassel").rules_out(page_of(html=html))


def test_a_page_with_a_name_of_its_own_and_other_scripts_take_the_plain_path():
    assert not naming("Ada Kassel").rules_out(page_of(html="<p>Nobody", name="Bo Reed"))
    assert not naming("Ada Kassel", "李安").rules_out(page_of(html="<p>导演李安"))
    assert not naming("Ada Kassel", "Пётр Иванов").rules_out(page_of(html="<p>Пётр Иванов"))
