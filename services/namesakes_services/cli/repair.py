"""The commands that mend what is stored: `rejected` and `reindex`."""

import sys
from typing import Annotated

import typer

from namesakes.errors import NamesakesError
from namesakes_services.cli.options import Concepts, Db, Discover, Format, MethodName, NerModel
from namesakes_services.cli.run import report
from namesakes_services.cli.terminal import counted, plain

commands = typer.Typer()


@commands.command()
def rejected(
    reason: Annotated[str | None, typer.Option(help="Only the rejects with this reason.")] = None,
    limit: Annotated[int, typer.Option(min=0, help="Show this many for each reason.")] = 5,
    replay: Annotated[bool, typer.Option("--replay", help="Process them again, after a fix.")] = False,
    export: Annotated[bool, typer.Option("--export", help="Write them out as they were sent.")] = False,
    discard: Annotated[bool, typer.Option("--discard", help="Delete them, after asking.")] = False,
    db: Db = None,
    format: Format = None,
    discover: Discover = None,
) -> None:
    """List the rejected records by reason, or replay them after a fix."""
    from namesakes.pipeline import rejects
    from namesakes.settings import Settings
    from namesakes.store.database import Database

    if replay + export + discard > 1:
        raise NamesakesError("Choose one of --replay, --export and --discard.")
    settings = Settings.load(db=db, format=format, discover=discover)
    with Database.open(settings) as database:
        if replay:
            report(rejects.replay(database, settings, reason))
        elif export:
            records = rejects.rejected_records(database, reason)
            sys.stdout.buffer.writelines(record.data.replace(b"\n", b" ") + b"\n" for record in records)
        elif discard:
            typer.confirm("Delete these rejects for good?", abort=True)
            print(f"Deleted {counted(rejects.discard(database, reason), 'reject')}.")
        else:
            found = rejects.reasons(database, reason, limit)
            for why, total, examples in found:
                print(f"{why}: {counted(total, 'record')}")
                for origin, detail in examples:
                    print(plain(f"  {origin}  {detail}"))
            print(f"{sum(each.total for each in found)} rejected")


@commands.command()
def reindex(
    db: Db = None, method: MethodName = None, concepts: Concepts = None, ner_model: NerModel = None
) -> None:
    """Recompute the stored pages with another method, dictionary or model. Stop the agents first.

    Person IDs and corrections survive, readers keep getting answers, and after a kill it resumes.
    """
    from namesakes.pipeline import reindex
    from namesakes.settings import Settings
    from namesakes.store.database import Database
    from namesakes_services.cli.progress import tracked

    settings = Settings.load(db=db, method=method, concepts=concepts, ner_model=ner_model)
    with Database.open(settings) as database:
        recipe, count = reindex.reindex(database, settings, tracked)
    print(plain(f"Recomputed {counted(count, 'name')} with {recipe}."))
