"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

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
