"""The commands that delete: `erase` and `retention`."""

from typing import TYPE_CHECKING, Annotated

import typer

from namesakes.errors import Invalid
from namesakes_services.cli.options import Db, Name, PersonId, opened
from namesakes_services.cli.terminal import counted, plain

if TYPE_CHECKING:
    from namesakes.erasure.erasing import Plan
    from namesakes.store.database import Database

commands = typer.Typer()
erase = typer.Typer(name="erase", help="Delete a page, a person or a name for good.", no_args_is_help=True)
commands.add_typer(erase)

Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]
Lift = Annotated[bool, typer.Option("--lift", help="Erase nothing, and let it be stored again.")]


@erase.command()
def page(url: str, yes: Yes = False, lift: Lift = False, db: Db = None) -> None:
    """Erase a page under every name, and from the rejects."""
    from namesakes.erasure.erasing import lift_page, plan_page

    with opened(db) as database:
        if lift:
            lift_page(database, url)
            print("The page may be stored again.")
        else:
            _carry_out(database, plan_page(database, url), yes)


@erase.command()
def person(person_id: PersonId, yes: Yes = False, db: Db = None) -> None:
    """Erase the pages that a person has now, under that name."""
    from namesakes.erasure.erasing import plan_person

    with opened(db) as database:
        _carry_out(database, plan_person(database, person_id), yes)


@erase.command()
def name(name: Name, yes: Yes = False, lift: Lift = False, db: Db = None) -> None:
    """Erase a name with its pages and corrections, and refuse its new pages."""
    from namesakes.erasure.erasing import lift_name, plan_name

    with opened(db) as database:
        if lift:
            lift_name(database, " ".join(name))
            print("The name may be watched and stored again.")
        else:
            _carry_out(database, plan_name(database, " ".join(name)), yes)


@commands.command()
def retention(
    days: Annotated[int | None, typer.Argument(help="Keep pages for this many days.")] = None,
    off: Annotated[bool, typer.Option("--off", help="Keep pages for ever, as at first.")] = False,
    yes: Yes = False,
    db: Db = None,
) -> None:
    """Show or set the retention period, and delete the pages that are past it."""
    from namesakes.erasure.retention import expire, older_than, set_retention
    from namesakes.store.refusals import retention_days

    if off and days is not None:
        raise Invalid("Give either a number of days or --off.")
    with opened(db) as database:
        if days is not None and (old := older_than(database, days)) and not yes:
            typer.confirm(f"That deletes {counted(old, 'page')} now. Go on?", abort=True)
        if off or days is not None:
            set_retention(database, days)
        with database.read() as connection:
            days = retention_days(connection)
        if days:
            print(f"Pages are kept for {counted(days, 'day')}. Deleted {counted(expire(database), 'page')}.")
        else:
            print("Pages are kept for ever.")


def _carry_out(database: "Database", plan: "Plan", yes: bool) -> None:
    from namesakes.erasure.erasing import erase

    if not yes:
        typer.confirm(
            plain(f"Erase {plan.subject}, with {counted(plan.pages, 'page')}, for good?"), abort=True
        )
    erased = erase(database, plan)
    print(f"Erased {counted(erased.pages, 'page')} and {counted(erased.rejects, 'reject')}.")
