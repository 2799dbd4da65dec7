"""The commands that read people and pages."""

import sys
from enum import StrEnum
from typing import Annotated

import typer

from namesakes_services.cli.options import Db, Json, Limit, Name, Offset, PageRef, PersonId, Under, opened
from namesakes_services.cli.terminal import counted, plain, print_heading, print_json

commands = typer.Typer()


class Export(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"


@commands.command()
def people(name: Name, limit: Limit = 20, offset: Offset = 0, json: Json = False, db: Db = None) -> None:
    """Show the people who bear a name, those with the most pages first."""
    from namesakes.query.people import find_people

    with opened(db) as database:
        bearers = find_people(database, " ".join(name), limit, offset, profiles=json)
    if json:
        print_json(bearers)
        return
    print(plain(f"{bearers.name}: {counted(bearers.total, 'person', 'people')}"))
    if not bearers.total:
        print(bearers.why_empty)
    if bearers.people:
        print(f"\n{'Person':>8}  {'Pages':>6}  Telling terms, and top pages with their IDs")
    for each in bearers.people:
        lines = [each.label, *(f"pinned as {id_}" for id_ in each.external_ids)]
        lines.append(", ".join(term.text for term in each.other_terms))
        lines += (
            f"{page.page_id}: {page.title[:60]} {page.url}".replace("  ", " ") for page in each.top_pages
        )
        print(f"{'-' * 8}  {'-' * 6}  {'-' * 60}\n{each.person_id:>8}  {each.pages:>6}  ", end="")
        print(*map(plain, filter(None, lines)), sep="\n" + " " * 18)
    if bearers.total > offset + limit:
        print(f"\n--offset {offset + limit} shows the next, and --limit {bearers.total} shows them all.")


@commands.command()
def person(
    person_id: PersonId, limit: Limit = 20, offset: Offset = 0, json: Json = False, db: Db = None
) -> None:
    """Show a person's profile and their pages, the newest first."""
    from namesakes.query.pages import pages_of
    from namesakes.query.people import get_person

    with opened(db) as database:
        found = get_person(database, person_id)
        pages = pages_of(database, found.person_id, limit, offset)
    if json:
        print_json({"person": found, "pages": pages})
        return
    print(plain(found.name) + ("" if found.person_id == person_id else f" (once person {person_id})"))
    print_heading(found)
    assert found.profile
    for label, items in (
        ("Terms", found.terms),
        ("Organisations", found.profile.organisations),
        ("Places", found.profile.places),
        ("Sites", found.profile.sites),
    ):
        if items:
            print(plain(f"  {label:14}{', '.join(f'{item.text} [{item.page_id}]' for item in items)}"))
    for page in pages:
        notes = [
            page.mention,
            page.confidence is not None and f"confidence {page.confidence:.2f}",
            page.copy_of and f"a copy of {page.copy_of}",
            page.gone_at and f"gone since {page.gone_at:%Y-%m-%d}",
        ]
        print(f"\npage {page.page_id}  {page.fetched_at:%Y-%m-%d}  {plain(', '.join(n for n in notes if n))}")
        for line in filter(None, (page.title, page.url, page.snippet)):
            print(f"  {plain(line)}")
    if found.pages > offset + limit:
        print(f"\n--offset {offset + limit} shows the next pages.")


@commands.command()
def text(page: PageRef, name: Under = None, db: Db = None) -> None:
    """Print a page's stored text, which outlives the page on its site."""
    from namesakes.query.pages import stored_text

    with opened(db) as database:
        print("\n".join(map(plain, stored_text(database, page, name).split("\n"))))


@commands.command()
def export(
    person: Annotated[int | None, typer.Option(help="Only this person's pages.", metavar="ID")] = None,
    name: Annotated[str | None, typer.Option(help="Only this name's pages.")] = None,
    format: Annotated[Export, typer.Option(case_sensitive=False, help="JSON Lines or CSV.")] = Export.JSONL,
    db: Db = None,
) -> None:
    """Write the view current_clusters to standard output."""
    from namesakes.query.export import as_csv, as_json_lines, export_rows

    with opened(db) as database:
        rows = export_rows(database, person, name)
        sys.stdout.buffer.writelines(as_csv(rows) if format is Export.CSV else as_json_lines(rows))
