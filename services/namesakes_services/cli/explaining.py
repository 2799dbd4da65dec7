"""The commands that weigh evidence: `match`, `explain` and `suggestions`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from namesakes.errors import Invalid
from namesakes_services.cli.options import Db, Json, Limit, Name, Offset, PageRef, Under, opened
from namesakes_services.cli.terminal import plain, print_heading, print_json

if TYPE_CHECKING:
    from namesakes.query.decisions import Decision
    from namesakes.query.shelf import Link, Term

commands = typer.Typer()


@commands.command()
def match(
    name: Annotated[str, typer.Argument(help="A name, in quotes.")],
    facts: Annotated[list[str], typer.Argument(help="A few facts, or - for a text on standard input.")],
    limit: Limit = 5,
    json: Json = False,
    db: Db = None,
) -> None:
    """Rank a name's people by some facts, such as "dentist, Leeds". It stores nothing."""
    from namesakes.query.match import MOST_TEXT, match

    text = " ".join(facts)
    if text == "-":
        text = sys.stdin.buffer.read(4 * MOST_TEXT + 1).decode(errors="replace")
    with opened(db) as database:
        found = match(database, name, text, limit)
    if json:
        print_json(found)
        return
    print(plain(f"{found.name}: " + (f"person {found.person_id}" if found.person_id else "none of them")))
    for candidate in found.candidates:
        print(f"\n{candidate.score:.2f}  ", end="")
        print_heading(candidate.person)
        print(plain(f"  page {candidate.page.page_id}  {candidate.page.url}"))
        _print_terms(candidate.terms)
        for conflict in candidate.conflicts:
            print(f"    differs in {conflict}")


@commands.command()
def explain(
    page: PageRef,
    other: Annotated[str | None, typer.Argument(help="Another, to compare it with.")] = None,
    people: Annotated[bool, typer.Option("--people", help="The two are people's IDs, not pages.")] = False,
    name: Under = None,
    json: Json = False,
    db: Db = None,
) -> None:
    """Say why a page is with its person, or why two pages or people are together or apart."""
    from namesakes.query.explain import explain_page, explain_pages, explain_people
    from namesakes.query.pages import get_page

    with opened(db) as database:
        if people:
            if not (other and page.isdecimal() and other.isdecimal() and len(page + other) < 60):
                raise Invalid("With --people, give the IDs of two people.")
            found = explain_people(database, int(page), int(other))
        else:
            first = get_page(database, page, name)
            if other:
                second = get_page(database, other, None if other.isdecimal() else first.name)
                found = explain_pages(database, first.page_id, second.page_id)
            else:
                found = explain_page(database, first.page_id)
    if json:
        print_json(found)
        return
    print(plain(found.summary))
    for correction in found.corrections:
        print(plain(f"In force: {correction}."))
    if found.decision:
        _print_decision(found.decision)
    for link in found.links:
        _print_link(link)
    if found.rival:
        print("\nThe nearest page of anyone else:", end="")
        _print_link(found.rival)
    for conflict in found.conflicts:
        print(plain(f"Against their being one person: they differ in {conflict}."))


@commands.command()
def suggestions(name: Name, limit: Limit = 10, offset: Offset = 0, json: Json = False, db: Db = None) -> None:
    """Show pairs of a name's people who may be one. `merge` or `separate` settles each."""
    from namesakes.query.suggestions import find_suggestions

    with opened(db) as database:
        found = find_suggestions(database, " ".join(name), limit, offset)
    if json:
        print_json(found)
        return
    for suggestion in found:
        print(f"Score {suggestion.score:.2f}")
        for person in (suggestion.person, suggestion.other):
            print("  ", end="")
            print_heading(person)
    if not found:
        print("There are no suggestions.")


def _print_decision(decision: "Decision") -> None:
    print(f"\n{decision}")
    print("Its log odds, where + speaks for one person and - for two:")
    for share in decision.shares:
        print(f"  {share.log_odds:+6.2f}  {share.evidence}")
    print(f"  {decision.baseline:+6.2f}  an average pair, before any evidence")
    print(f"  {decision.log_odds:+6.2f}  in all")


def _print_link(link: "Link") -> None:
    print(f"\nSimilarity {link.similarity:.3f}")
    for page in (link.page, link.other):
        print(plain(f"  page {page.page_id} (person {page.person_id})  {page.url}"))
    _print_terms(link.terms)


def _print_terms(terms: "list[Term]") -> None:
    for term in terms:
        print(plain(f"    {term.weight:.3f}  {term.text}"))
