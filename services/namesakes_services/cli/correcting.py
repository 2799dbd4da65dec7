"""The commands that correct the clusters."""

from typing import TYPE_CHECKING, Annotated

import typer

from namesakes_services.cli.options import Db, Json, Limit, Offset, PageRef, PersonId, Under, opened
from namesakes_services.cli.terminal import plain, print_json

if TYPE_CHECKING:
    from namesakes.query.corrections import Correction

commands = typer.Typer()

OtherId = Annotated[int, typer.Argument(help="Another person of that name.", metavar="OTHER")]
By = Annotated[str | None, typer.Option(help="Who says so. Else your login.", metavar="WHO")]


@commands.command()
def merge(person_id: PersonId, other_id: OtherId, by: By = None, db: Db = None) -> None:
    """Say that two people are one."""
    from namesakes.corrections import making
    from namesakes.query.people import get_person

    with opened(db) as database:
        made = making.merge(database, person_id, other_id, by)
        _report(made, f"They are now person {get_person(database, person_id).person_id}.")


@commands.command()
def separate(person_id: PersonId, other_id: OtherId, by: By = None, db: Db = None) -> None:
    """Say that two people are not one, which dismisses a suggestion."""
    from namesakes.corrections import making

    with opened(db) as database:
        _report(making.separate(database, person_id, other_id, by))


@commands.command()
def split(
    person_id: PersonId,
    pages: Annotated[list[str], typer.Argument(help="Their IDs or URLs.", metavar="PAGE...")],
    by: By = None,
    db: Db = None,
) -> None:
    """Say that some of a person's pages are about one other person."""
    from namesakes.corrections import making
    from namesakes.query.pages import get_page

    with opened(db) as database:
        made = making.split(database, person_id, pages, by)
        _report(made, f"They are now with person {get_page(database, pages[0], made.name).person_id}.")


@commands.command()
def exclude(page: PageRef, name: Under = None, by: By = None, db: Db = None) -> None:
    """Say that a page is not about the person whom it is with."""
    from namesakes.corrections import making
    from namesakes.query.pages import get_page

    with opened(db) as database:
        made = making.exclude(database, get_page(database, page, name).page_id, by)
        _report(made, f"It is now with person {get_page(database, page, name).person_id}.")


@commands.command()
def listed(page: PageRef, name: Under = None, by: By = None, db: Db = None) -> None:
    """Say that a page is about several people of the name, so that it joins none of them."""
    from namesakes.corrections import making
    from namesakes.query.pages import get_page

    with opened(db) as database:
        _report(making.mark_listed(database, get_page(database, page, name).page_id, by))


@commands.command()
def pin(
    external_id: Annotated[str, typer.Argument(help="The ID in a row of your watchlist.", metavar="ID")],
    page: PageRef,
    name: Under = None,
    by: By = None,
    db: Db = None,
) -> None:
    """Confirm that a page is about the person on your watchlist. Your ID then follows that page."""
    from namesakes.corrections import making
    from namesakes.query.pages import get_page

    with opened(db) as database:
        _report(making.pin(database, external_id, get_page(database, page, name).page_id, by))


@commands.command()
def undo(
    correction_id: Annotated[int, typer.Argument(help="As `corrections` shows it.", metavar="CORRECTION")],
    by: By = None,
    db: Db = None,
) -> None:
    """Take a correction back."""
    from namesakes.corrections import making

    with opened(db) as database:
        print(plain(f"Undid {making.undo(database, correction_id, by)}."))


@commands.command()
def corrections(
    name: Annotated[list[str] | None, typer.Argument(help="Only this name's.", metavar="[NAME]")] = None,
    limit: Limit = 50,
    offset: Offset = 0,
    json: Json = False,
    db: Db = None,
) -> None:
    """List the corrections, the latest first."""
    from namesakes.query.corrections import list_corrections

    with opened(db) as database:
        found = list_corrections(database, " ".join(name or ()), limit, offset)
    if json:
        print_json(found)
        return
    for each in found:
        undone = f" (undone by {each.undone_by} on {each.undone_at:%Y-%m-%d})" if each.undone_at else ""
        when = f"{each.made_at:%Y-%m-%d %H:%M}"
        print(plain(f"{each.correction_id:>4}  {when}  {each.name}: {each.made_by} {each.summary}{undone}"))
    if not found:
        print("There are no corrections.")


def _report(made: "Correction", outcome: str = "") -> None:
    print(plain(f"Made {made}. {outcome}".strip()))
    print(f"`namesakes undo {made.correction_id}` takes it back.")
