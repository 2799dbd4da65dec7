"""Names of other shapes than the labelled ones have, made from their people."""

import json
import runpy
from functools import cache, partial
from itertools import count

from benchmarks import accuracy, inputs
from namesakes.evaluate.corpus import read_set
from namesakes.extract.document import Document
from namesakes.training import variants

DRAWS = 8  # names of each shape, from each fold
LARGE = 15  # pages


def crowd(title):
    """The pages and the gold of a set with every name rewritten to one."""
    pages, gold = accuracy.crowded(title)
    return list(inputs.read(pages)), json.loads(gold.read_text())


def few_people(golds, chance, tag, size):
    """Names with so many of the people of `incidents`."""
    people = [(gold["name"], urls) for gold in golds for urls in gold["people"]]
    draws = [chance.sample(people, size) for _ in range(DRAWS)]
    return _made_up(draws, _messages("incidents", None), tag)


def large_people(golds, chance, tag, rewrite):
    """Names with two or three of the large people of `web`."""
    people = [(gold["name"], urls) for gold in golds for urls in gold["people"] if len(urls) >= LARGE]
    draws = [chance.sample(people, min(2 + number % 2, len(people))) for number in range(DRAWS)]
    return _made_up(draws, _messages("web", rewrite), tag)


def _made_up(draws, messages, tag):
    """Each draw becomes a name of its own: a common given name before a rare surname."""
    rename = runpy.run_path(inputs.reference("tools/crowd.py"))["rename"]
    pages, golds, serials = [], [], count()
    for number, people in enumerate(draws):
        surname = f"Ashd{tag}wn{'bcdfghjklm'[number]}"
        golds.append({"name": f"Robin {surname}", "people": []})
        for name, urls in people:
            golds[-1]["people"].append([])
            for message in filter(None, (messages.get((name, url)) for url in urls)):
                page = {key: rename(value, name) for key, value in message.items()}
                page = {
                    k: v.replace("Ashdown", surname).replace("ashdown", surname.lower())
                    for k, v in page.items()
                }
                page = {k: v.replace("ASHDOWN", surname.upper()) for k, v in page.items()}
                page["url"] += f"{'&' if '?' in page['url'] else '?'}n={next(serials)}"
                page["url"] = page["url"].replace("#", "%23")
                pages.append(page | {"name": golds[-1]["name"]})
                golds[-1]["people"][-1].append(page["url"])
    return pages, golds


@cache
def _messages(title, rewrite):
    """By name and URL, each page as a message of plain text."""
    messages = {}
    for name in read_set(*accuracy.labelled(title)):
        for url, filing in name.pages.items():
            if filing:
                page = Document.unpack(filing.document)
                page = rewrite(page) if rewrite else page
                head, snippet = page.text[: page.snippet_at], page.text[page.snippet_at : page.body_at]
                text = page.body.replace("\n", "\n\n")
                messages[name.name, url] = {
                    "url": url,
                    "title": head.strip(),
                    "snippet": snippet.strip(),
                    "text": text,
                }
    return messages


SHAPES = {
    **{f"{size} people of incidents": ("incidents", partial(few_people, size=size)) for size in (2, 5, 10)},
    "large people of web, as pages": ("web", partial(large_people, rewrite=None)),
    "as search results": ("web", partial(large_people, rewrite=variants.as_search_result)),
    "in lower case": ("web", partial(large_people, rewrite=variants.in_lower_case)),
}
