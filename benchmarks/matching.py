"""How well `match` finds a person of `web` from the snippet of a page that is left out of the database.

Up to four pages of each gold person are left out, one at a time, and the name is clustered without it.
The rates are averaged over gold people. The right person is the stored one who has most of the gold
person's other pages. By the stricter rule, that gold person must be the stored person's main one.
"""

import json
import random
import tempfile
from collections import Counter, defaultdict
from statistics import mean
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks import inputs
from namesakes import Namesakes
from namesakes.query import match
from namesakes.query.lookup import find_name, read_name, read_url
from namesakes.query.shelf import Shelf
from namesakes.query.terms import spell
from namesakes.settings import Settings
from namesakes.store.database import Database
from namesakes.store.recipes import recorded_recipe
from namesakes.store.writer import Writer

FOLDS, PAGES_EACH = 5, 4
KINDS = "stored snippet", "search snippet", "three words"


class Trial(NamedTuple):
    snippet: str  # which kind
    person: tuple[str, int]  # in the gold
    alone: bool  # the page was their only one
    features: np.ndarray  # this and the next two have a row for each candidate
    right: list[bool]
    main: list[bool]


def trials(url):
    messages = {(message["name"], message["url"]): message for message in inputs.read(inputs.web())}
    rng = random.Random(0)
    with Namesakes(url, create=True) as ns, Database.open(Settings(db=url)) as db:
        ns.run(inputs.web())
        for gold in map(json.loads, inputs.reference("data/web.gold.jsonl").read_text().splitlines()):
            name, shared = gold["name"], Counter(url for urls in gold["people"] for url in urls)
            for number, urls in enumerate(gold["people"]):
                own = [url for url in urls if shared[url] == 1]
                for left_out in rng.sample(own, min(len(own), PAGES_EACH)):
                    message = messages[name, left_out]
                    snippets = queries(ns, db, message, rng)
                    with Writer.as_recorded(db).change([read_name(name).key]) as (_, dossiers):
                        dossiers[read_name(name).key].remove(read_url(left_out))
                    right, main = holders(ns, gold, number)
                    for kind, text in snippets.items():
                        if text.strip():
                            ids, rows = candidates(db, name, text)
                            ranked = [each.person.person_id for each in ns.match(name, text, 1).candidates]
                            assert ranked == [
                                ids[best] for best in np.argsort(-rows @ match.WEIGHTS, stable=True)[:1]
                            ]
                            truths = [id_ in right for id_ in ids], [id_ in main for id_ in ids]
                            yield Trial(kind, (name, number), len(urls) == 1, rows, *truths)
                    ns.add([message])


def queries(ns, db, message, rng):
    page = ns.page(message["url"], message["name"])
    text = ns.text(page.page_id)
    with db.read() as connection:
        vector = match.query_vector(page.name, text, recorded_recipe(connection))
    heaviest = spell(vector.hashes[np.argsort(-vector.weights)[:12]], [text])
    words = sorted(word for word in heaviest.values() if word.isalpha())
    facts = ", ".join(rng.sample(words, min(len(words), 3)))
    return dict(zip(KINDS, (page.snippet, message.get("snippet", ""), facts), strict=True))


def holders(ns, gold, number):
    """The stored people who have most of a gold person's pages, and those whose main gold person that is."""
    stored = {row["url"]: row["person_id"] for row in ns.export(name=gold["name"])}
    shares = [Counter(stored[url] for url in urls if url in stored) for urls in gold["people"]]
    theirs = shares[number]
    return (
        {id_ for id_, pages in theirs.items() if pages == max(theirs.values())},
        {id_ for id_, pages in theirs.items() if pages == max(share[id_] for share in shares)},
    )


def candidates(db, name, text):
    with db.read() as connection:
        recipe = recorded_recipe(connection)
        shelf = Shelf(
            connection, find_name(connection, name).id, recipe, match.query_vector(name, text, recipe)
        )
    ids, rows = match.features(shelf)
    return ids.tolist(), rows


def fit(some):
    each = Counter((trial.snippet, trial.person) for trial in some)
    model = LogisticRegression(C=100, fit_intercept=False, max_iter=1000).fit(
        np.vstack([trial.features for trial in some]),
        [truth for trial in some for truth in trial.main],
        [1 / each[trial.snippet, trial.person] for trial in some for _ in trial.main],
    )
    return model.coef_[0]


def report(title, some, weights_for):
    rates = defaultdict(lambda: defaultdict(list))
    for trial in some:
        scores = 1 / (1 + np.exp(-trial.features @ weights_for(trial.person[0])))
        answered = bool(scores.max(initial=0).round(2) >= match.ENOUGH)
        right, main = (bool(truths) and truths[scores.argmax()] for truths in (trial.right, trial.main))
        results = {"right first": right, "and answered": right and answered, "main first": main}
        for label, result in ({"none": not answered} if trial.alone else results).items():
            rates[label][trial.person].append(result)
    figures = (
        f"{k} {mean(map(mean, people.values())):.3f} ({len(people)})" for k, people in sorted(rates.items())
    )
    print(f"{title}: {', '.join(figures)}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        done = list(trials(f"sqlite:///{folder}/web.db"))
    names = sorted({trial.person[0] for trial in done})
    held_out = {}
    for fold in (names[start::FOLDS] for start in range(FOLDS)):
        held_out |= dict.fromkeys(fold, fit([trial for trial in done if trial.person[0] not in fold]))
    print("Weights fitted on every name:", fit(done).round(2).tolist())
    for kind in KINDS:
        some = [trial for trial in done if trial.snippet == kind]
        report(f"{kind}, as shipped", some, lambda _: match.WEIGHTS)
        report(f"{kind}, held out", some, held_out.get)
