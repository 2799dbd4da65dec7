"""Any order, batching and repetition of the records gives the clusters of one plain batch."""

import json
import random
from itertools import combinations

import pytest
from scipy.cluster.hierarchy import DisjointSet

from namesakes.accounts.ledger import settle
from namesakes.extract.naming import Naming
from namesakes.intake.mapping import load_mapping
from namesakes.methods.recipe import choose_recipe
from namesakes.names.watchlist import Watchlist
from namesakes.pipeline.extractor import extract
from namesakes.pipeline.weighter import weigh
from namesakes.store.writer import Writer
from tests.pipeline.local import Local, by_person, records, without_ids

SPELLINGS = ["Ada Quill", "ADA QUILL", "Quill, Ada", "Ada B. Quill", "Ada M. Quill", "Ben Røed", "Ben Roed"]


def crawl(chance, size=70):
    """Overlapping topics, with copies, recrawls, ties in time, paywalls, rosters and 404s."""
    words = ["".join(chance.choices("bdfgkmpqvxz", k=7)) for _ in range(150)]
    pages = []
    for _ in range(size):
        name, start, number = (
            chance.choice(SPELLINGS),
            chance.randrange(len(words)),
            chance.randrange(size * 2 // 3),
        )
        text = " ".join(chance.choices(words[start : start + 14], k=chance.randrange(14)))
        url = f"https://site{number % 9}.example/{number}" + chance.choice(["", "#top", "?utm_source=x"])
        page = {"url": url, "name": name, "fetched_at": f"2026-01-0{chance.randint(1, 3)}T00:00:00Z"}
        bodies = [
            {"text": f"{name} {text}"},
            {"text": text},
            {"text": f"Ida Marsh, Olaf Berg, {name}, Ravi Shah, Mei Lin, Joan Pratt. {text}"},
            {"title": name, "snippet": text},
            {"status": 404},
            {key: value for key, value in chance.choice(pages or [{}]).items() if key != "url"},
        ]
        pages.append(page | chance.choices(bodies, [12, 1, 1, 1, 1, 2])[0])
    return pages


def vectorise(batch, recipe):
    [(extracted, outcomes)] = extract(records(batch), load_mapping(None), Naming(Watchlist([])), recipe)
    assert not any(outcome.reject for outcome in outcomes)
    return weigh(extracted, recipe), outcomes


def stream(pipeline, pages, chance):
    """Shuffled, partly repeated, in random batches, through writers whose caches go stale."""
    recipe = choose_recipe(pipeline.settings)
    writers = [Writer(pipeline.db, recipe, cache) for cache in (0, 10**8, 10**8)]
    pages = pages + chance.choices(pages, k=len(pages) // 3)
    chance.shuffle(pages)
    while pages:
        size = chance.choice([1, 1, 2, 5, 20])
        weighted, outcomes = vectorise(pages[:size], recipe)
        chance.choices(writers, [1, 8, 1])[0].add(weighted)
        settle(pipeline.db, outcomes)
        pages = pages[size:]


def plain_single_link(pages, recipe):
    best = {}
    for page in sorted(vectorise(pages, recipe)[0], key=lambda page: page.filing.version):
        best[page.filing.name_key, page.filing.url_key] = page
    vectors = {
        (name, page.filing.url): dict(
            zip(page.vector.hashes.tolist(), page.vector.weights.tolist(), strict=True)
        )
        for (name, _), page in best.items()
    }
    people = DisjointSet(vectors)
    for (a, ours), (b, theirs) in combinations(vectors.items(), 2):
        shared = sum(ours[unit] + theirs[unit] for unit in ours.keys() & theirs.keys())
        total = sum(ours.values()) + sum(theirs.values())
        if a[0] == b[0] and shared > recipe.method.clustering.threshold * total:
            people.merge(a, b)
    return sorted(sorted(url for _, url in person) for person in people.subsets())


@pytest.mark.parametrize("seed", range(12))
def test_single_link_equals_a_plain_reference(seed):
    chance = random.Random(seed)
    pages = crawl(chance)
    with Local("sqlite://", method="long-shi") as pipeline:
        stream(pipeline, pages, chance)
        people = sorted(sorted(row["url"] for row in rows) for rows in by_person(pipeline.rows()).values())
        assert people == plain_single_link(pages, choose_recipe(pipeline.settings))
    assert 2 < len(people) < sum(map(len, people))


@pytest.mark.parametrize("method", [None, "long-shi", "k-medoids"])
@pytest.mark.parametrize("seed", range(3))
def test_every_row_equals_that_of_one_run(db_url, method, seed):
    chance = random.Random(json.dumps([seed, method, db_url[:6]]))
    pages = crawl(chance)
    with Local(db_url, method=method) as streamed, Local("sqlite://", method=method) as whole:
        stream(streamed, pages, chance)
        whole.run(*pages)
        assert without_ids(streamed.rows()) == without_ids(whole.rows())
        assert 2 < len(by_person(whole.rows())) < len(whole.rows())
