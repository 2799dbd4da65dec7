"""The arguments and options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

if TYPE_CHECKING:
    from namesakes.store.database import Database

Db = Annotated[
    str | None,
    Option(help="A SQLAlchemy URL. Else NAMESAKES_DB, else sqlite:///namesakes.db.", metavar="URL"),
]
Kafka = Annotated[
    str | None, Option(help="Kafka's bootstrap servers. Else NAMESAKES_KAFKA.", metavar="HOST:PORT")
]
Files = Annotated[
    list[Path], Argument(help="Files or folders of pages; - is standard input.", metavar="FILE...")
]
Format = Annotated[
    str | None,
    Option(help="The crawler that wrote the records, or a mapping file. Else NAMESAKES_FORMAT."),
]
MethodName = Annotated[
    str | None,
    Option("--method", help="A preset or a TOML file. Else NAMESAKES_METHOD, else the database's."),
]
Concepts = Annotated[
    str | None,
    Option(help="A built dictionary. Else NAMESAKES_CONCEPTS, else the database's.", metavar="FILE"),
]
NerModel = Annotated[
    str | None,
    Option(help="A spaCy package or folder. Else NAMESAKES_NER_MODEL, else the database's."),
]
Discover = Annotated[
    bool | None,
    Option(
        "--discover", help="Also file pages under the full names that spaCy finds. Else NAMESAKES_DISCOVER."
    ),
]
Name = Annotated[list[str], Argument(help="A name, in any case or order.", metavar="NAME")]
PersonId = Annotated[int, Argument(help="A person's ID. A retired one is followed.", metavar="PERSON")]
PageRef = Annotated[str, Argument(help="A page's ID or URL.", metavar="PAGE")]
Under = Annotated[str | None, Option("--name", help="The name, if the URL is filed under several.")]
Limit = Annotated[int, Option(min=1, help="Show this many.")]
Offset = Annotated[int, Option(min=0, help="Skip this many first.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]


def opened(db: str | None, *, create: bool = False) -> "Database":
    from namesakes.settings import Settings
    from namesakes.store.database import Database

    return Database.open(Settings.load(db=db), create=create)
