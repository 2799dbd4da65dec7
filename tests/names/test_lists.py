from zipfile import ZipFile

import pytest

from namesakes.errors import NamesakesError
from namesakes.names import lists
from namesakes.names.lists import read_watchlist

NAMES = ["José García", "Ann O'Neil"]


def read(tmp_path, content, file="list.csv", encoding="utf-8"):
    (tmp_path / file).write_bytes(content.encode(encoding))
    return list(read_watchlist(tmp_path / file))


@pytest.mark.parametrize(
    ("file", "content", "encoding"),
    [
        ("list.txt", "José García\nAnn O'Neil", "utf-8"),
        ("list.txt", "# January\r\n\r\n García, José \r\nO'Neil, Ann\r\n", "utf-8-sig"),
        ("list", "Names:\nJosé García\nAnn O'Neil\n", "utf-8"),
        ("list.txt", "ID\tFull name\r\n1\tJosé García\r\n2\tAnn O'Neil\r\n", "utf-16"),
        ("list.csv", 'José García\n"O\'Neil, Ann"\n', "utf-8"),
        ("list.csv", "name\nGarcía, José\nO'Neil, Ann\n", "utf-8"),
        (
            "LIST.CSV",
            "Our clients;;\n;;\nSurname;First Name;Town\nGarcía;José;Vigo\n;;\nO'Neil;Ann;\n",
            "utf-8",
        ),
        ("list.csv", "Name,Surname\nJosé,García\nName,Surname\nAnn,O'Neil\n", "utf-8"),
        ("list.csv", "Name;Vorname\nGarcía;José\nO'Neil;Ann\n", "utf-8"),
        ("list.tsv", "given_name\tfamily_name\nJosé\tGarcía\nAnn\tO'Neil\n", "utf-8"),
    ],
)
def test_every_layout_gives_the_same_names(tmp_path, file, content, encoding):
    assert [watched.name.spelling for watched in read(tmp_path, content, file, encoding)] == NAMES


def test_a_surname_is_not_taken_for_a_heading(tmp_path):
    rows = read(tmp_path, "Lee, Ann\nPerson, Charles\n", "list.txt")
    assert [row.name.spelling for row in rows] == ["Ann Lee", "Charles Person"]


def test_a_workbook(tmp_path):
    schemas = "http://schemas.openxmlformats.org"
    links = f"{schemas}/officeDocument/2006/relationships"
    relations = f'<Relationships xmlns="{schemas}/package/2006/relationships">{{}}</Relationships>'
    text = '<c t="inlineStr"><is><t>{}</t></is></c>'.format
    rows = [text("Clients"), text("ID") + text("Name"), "<c><v>1041</v></c>" + text("Lee, Ann")]
    with ZipFile(tmp_path / "list.xlsx", "w") as book:
        link = f'<Relationship Id="a" Type="{links}/{{}}" Target="{{}}"/>'.format
        book.writestr("_rels/.rels", relations.format(link("officeDocument", "xl/workbook.xml")))
        book.writestr("xl/_rels/workbook.xml.rels", relations.format(link("worksheet", "one.xml")))
        sheets = '<sheets><sheet name="One" sheetId="1" r:id="a"/></sheets>'
        book.writestr("xl/workbook.xml", f'<workbook xmlns:r="{links}">{sheets}</workbook>')
        cells = "".join(f"<row>{row}</row>" for row in rows)
        book.writestr("xl/one.xml", f"<worksheet><sheetData>{cells}</sheetData></worksheet>")
    [row] = read_watchlist(tmp_path / "list.xlsx")
    assert (row.external_id, row.name.spelling) == ("1041", "Ann Lee")


def test_ids_and_aliases(tmp_path):
    rows = read(
        tmp_path,
        "Customer ID,First name,Middle name,Last name,Suffix,Alias 1,Alias 2\n"
        '007,Robert,J.,Lee,Jr.,"Lee, Bo; Bob Wu","Rob Wu, Rob Park"\n'
        "8.0,Robert,,Lee,,n/a,-\n"
        ",,,Suharto,,,\n",
    )
    assert [
        (row.external_id, row.name.spelling, [alias.spelling for alias in row.aliases]) for row in rows
    ] == [
        ("007", "Robert J. Lee Jr.", ["Bo Lee", "Bob Wu", "Rob Wu", "Rob Park"]),
        ("8", "Robert Lee", []),
        ("", "Suharto", []),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "list.csv holds no names"),
        ("name\n", "list.csv holds no names"),
        ("name\nAnn Lee\n\n12345\n", "list.csv, row 4: not a name"),
        ("id,name\n1,Ann Lee\n2,\n", "row 3: no name"),
        ("id,name\n1,Lee, Ann\n", "row 2: more cells than headings"),
        ("Ann,Lee\nBo,Wu\n", "row 1: several columns and no header"),
        ('name\n"Ann Lee\nBo Wu"\n', "row 2: several lines"),
        ("name\n\x1b[1mAnn Lee\n", "row 2: not a name"),
        ("Suspects\nAnn Lee\n", "row 1: unknown heading"),
        ("name,full name\nAnn,Ann Lee\n", "row 1: ambiguous header"),
        (f"name,id\nAnn Lee,{'1' * 201}\n", "row 2: faulty ID"),
        (f"name,aka\nAnn Lee,{'Bo Wu;' * 201}\n", "row 2: too many aliases"),
    ],
)
def test_errors_name_the_file_the_row_and_the_cause(tmp_path, content, message):
    with pytest.raises(NamesakesError, match=message):
        read(tmp_path, content)


def test_the_limit_on_names(tmp_path, monkeypatch):
    monkeypatch.setattr(lists, "MAX_NAMES", 2)
    assert len(read(tmp_path, "name\nAnn Lee\nBo Wu\n")) == 2
    with pytest.raises(NamesakesError, match="row 4: too many names"):
        read(tmp_path, "name\nAnn Lee\nBo Wu\nCy Park\n")
