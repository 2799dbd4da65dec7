"""Fictional pages about three people called Ann Lee, who have no telling word in common."""

import random

import pytest

from namesakes import Namesakes

TOPICS = {
    "dentist": "dentist orthodontics Leeds Headingley molars implants fluoride Kirkstall enamel veneers",
    "cellist": "cellist concerto Elgar quartet sonata Salzburg recital Stradivari vibrato Dvorak Mozarteum",
    "geologist": "geologist basalt Reykjavik volcano magma seismic caldera fissure tephra Katla geothermal",
}


def url(topic, number):
    return f"https://{topic}{number}.example/page"


def page(topic, number, **fields):
    rng = random.Random(f"{topic}{number}")
    words = [word for each in topic.split("-") for word in TOPICS[each].split()]
    sentences = [f"Ann Lee is known for {', '.join(rng.sample(words, 7))} and more." for _ in range(3)]
    return {
        "url": url(topic, number),
        "name": "Ann Lee",
        "title": f"Ann Lee, {topic}",
        "text": " ".join(sentences),
        "fetched_at": f"2026-{number % 12 + 1:02}-15T09:00:00Z",
    } | fields


def pages():
    return [page(topic, n) for topic, count in zip(TOPICS, (4, 3, 2), strict=True) for n in range(count)]


def person(ns, topic, number=0):
    return ns.page(url(topic, number)).person_id


def page_id(ns, topic, number=0):
    return ns.page(url(topic, number)).page_id


def _filled(db_url):
    with Namesakes(db_url, create=True, by="ada") as namesakes:
        namesakes.add(pages())
        yield namesakes


@pytest.fixture
def ns(db_url):
    yield from _filled(db_url)


@pytest.fixture
def lite(tmp_path, monkeypatch):
    """SQLite alone, as the database that commands use."""
    monkeypatch.setenv("NAMESAKES_DB", f"sqlite:///{tmp_path}/namesakes.db")
    yield from _filled(None)
