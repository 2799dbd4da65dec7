import re
from base64 import b64encode

import pytest
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from namesakes.intake.text import page_text
from tests.intake.reading import outcomes, page_of


def body(**fields):
    return page_text(page_of(**fields)).body


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<div>Ada</div><DIV>Quill</DIV>x<br/>y", "Ada\nQuill\nx\ny"),
        ("<p><b>A</b>da&nbsp;\n <i>Qu</i>&#105;l&shy;l</p>", "Ada Quill"),
        ("<table><caption>A</caption><tr><td>B<td>C</table><ul><li>D</ul><footer>E", "A\nB\nC\nD\nE"),
        ("<title>T</title><style>p{}</style><script>'<p>'</script><!-- <p>c -->Shown", "Shown"),
        ("<template><p>no</p></template><iframe><p>no</iframe>Shown", "Shown"),
        ("<pre>Ada Quill\nBo Reed</pre>", "Ada Quill\nBo Reed"),
        ("a<textarea><p>b</textarea>c</pre>d", "a\n<p>b\nc\nd"),
        ("<p>A\x02da\nQu\x03ill</p><pre>x</pre>", "Ada Quill\nx"),
        ('<a title="a > <p>">Jose\u0301\x1b</a></body></html> after', "José after"),
        ("\x1b[32mAda\x1b[0m\u2003Qu\u200bill", "Ada Quill"),
        ("Ada Quill\nBo Reed", "Ada Quill\nBo Reed"),
    ],
)
def test_visible_text(html, text):
    assert body(html=html) == text


def test_title_and_description():
    text = page_text(page_of(html='<title>A &amp;\n <B></title><META NAME="Description" content="<i>C"><p>D'))
    assert (text.title, text.description, text.body) == ("A & <B>", "<i>C", "D")


RUSSIAN = "Пётр Иванов выступил на конференции в Москве"


@pytest.mark.parametrize(
    ("data", "charset"),
    [
        (f"<meta charset=koi8-r><p>{RUSSIAN}".encode("koi8-r"), ""),
        (f"<meta charset=koi8-r><p>{RUSSIAN}".encode("cp1251"), "windows-1251"),
        (f"<meta charset=koi8-r><p>{RUSSIAN}".encode("utf-8-sig"), "windows-1251"),
        *((f"<p>\n{RUSSIAN}".encode(charset), "") for charset in ("utf-8", "utf-16", "cp1251")),
    ],
)
def test_charsets(data, charset):
    headers = {"Content-Type": f"text/html; charset={charset}"}
    assert body(html_base64=b64encode(data).decode(), headers=headers) == RUSSIAN


def test_wrapped_lines_are_joined_and_lists_are_not():
    first, second = "The harbour board met on Monday and chose as its chair Ada", "Quill, who is a pilot."
    text = f"   {first}\n{second}\n   Present:\nBo Reed\nCy Marsh"
    assert body(text=text) == f"{first} {second}\nPresent:\nBo Reed\nCy Marsh"


@pytest.mark.parametrize(("old", "new"), [("", ""), ("\n", "\r\n"), ("\n", "\r"), (" ", "\xa0")])
def test_markdown(old, new):
    markdown = "# Crew\n- [![x](a.png)_Ada_ Quill](/a_(b))\n- Bo\\_Reed\n\n| A | B |\n|---|---|\n"
    assert body(markdown=markdown.replace(old, new)) == "Crew\nAda Quill\nBo_Reed\nA\nB"


def test_depth_has_no_limit():
    assert body(html="</i><div>" * 200_000 + "Ada") == "Ada"
    assert body(html="<table>" + "<tr><td><font>a" * 11_000).count("a") == 11_000


def test_wrapped_lines_in_pre_are_joined_whatever_their_markup():
    first, second = "The harbour board met on Monday and chose as its chair Ada", "Quill, who is a pilot."
    linked = first.replace("board", f'<a href="/{"x" * 200}">board</a>')
    assert body(html=f"Minutes<pre>{linked}\n<b>{second}</b></pre>End") == f"Minutes\n{first} {second}\nEnd"


TAGS = [
    *("<b>", "</B>", "<a href='/x>y' title=\"<i>\">", "<img src=x/>", "<my-tag>", "</nothing>", "<wbr/>"),
    *("<div>", "</div>", "<br>", "<ul>", "</ul>", "<!-- <p> -->", "<script>a<b</script>", "<style>p</style>"),
    *("<textarea><b>x</b></textarea>", "<iframe><p>no</iframe>", "<template><p>no</p></template>", "<?x?>"),
]
WORDS = ["Ada", " ", "é", "&amp;", "&lt;/x", " < ", "<3", ">", "日本"]


@given(st.lists(st.sampled_from(TAGS + WORDS)), st.sampled_from(["utf-8", "gb18030"]))
def test_the_text_is_that_of_a_parser_that_builds_the_tree(pieces, charset):
    html = f"<meta charset={charset}><body>{''.join(pieces)}"
    tree = LexborHTMLParser(html)
    tree.strip_tags(["script", "style", "iframe", "template"])
    ours = body(html_base64=b64encode(html.encode(charset)).decode())
    assert "".join(ours.split()) == "".join(tree.body.text().split())


def test_long_pages_are_whole():
    assert body(html='<a href="/x">Ada</a> ' * 20_000).count("Ada") == 20_000
    assert body(text="Ada spoke. " * 200_000).count("Ada") == 200_000


PIECES = [
    "<p>",
    "</",
    "<pre>",
    "<!--",
    "<table>",
    "<template>",
    "&#",
    " ",
    "\n",
    "\f",
    "\xa0",
    "[",
    "](",
    "*",
]


@given(st.sampled_from(["html", "text", "markdown"]), st.lists(st.sampled_from(PIECES) | st.text(max_size=3)))
def test_white_space_is_folded_and_no_control_is_left(field, pieces):
    assert not re.search(r"\s\s|\A\s|\s\Z|[\0-\t\v-\x1f\x7f-\x9f]", body(**{field: "".join(pieces)}))


def test_the_labelled_news_comes_through(reference):
    found = outcomes(reference / "data" / "news.jsonl.gz")
    assert len({url for url, text in found if "smith" in text.lower()}) == 197
