"""Names to practise on: the labelled ones whole, cut down and mixed, as a stream may bring them."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from namesakes.names.commonness import COMMONEST, RAREST
from namesakes.training.names import AS_GIVEN, ONE_TOPIC, Page, TrainingName
from namesakes.training.variants import retold

# What each shape of exercise counts for within a set. A set counts as the root of its number of people.
_WEIGHTS = {
    "whole": 1,
    "first pages": 0.25,
    "few people": 0.2,
    "large people": 0.3,
    "mixed": 0.25,
    "crowd": 0.3,
    "retold": 0.15,
}
_REWRITTEN = 0.3  # A rewritten kind of text counts this much.
_LARGE = 8  # pages of a large person
_RETOLD = 600  # pages of a name whose stories are retold


class Exercise(NamedTuple):
    pages: list[Page]
    commonness: float
    unseen: frozenset[int]  # the numbers of the names that its stock of units must not have seen
    weight: float


class _Draw(NamedTuple):
    shape: str
    pages: list[Page]
    numbers: list[int]  # of the names that they come from


def make_exercises(names: Sequence[TrainingName]) -> list[Exercise]:
    chance, sets = random.Random(0), defaultdict(list)
    for number, name in enumerate(names):
        sets[name.source].append(number)
    exercises = []
    for source, numbers in sets.items():
        people = sum(len(_people(names[number].forms[AS_GIVEN])) for number in numbers)
        for form in names[numbers[0]].forms:
            pages = {number: names[number].forms[form] for number in numbers if form in names[number].forms}
            draws = [draw for number in pages for draw in _of_one_name(number, pages[number], chance)]
            if source.distinct and len(pages) > 1:
                draws += _of_several_names(pages, form, chance)
            if form == AS_GIVEN:
                draws += (_retold(n, pages[n], chance) for n in chance.sample(numbers, min(5, len(numbers))))
            shapes = Counter(draw.shape for draw in draws)
            weight = (1 if form == AS_GIVEN else _REWRITTEN) * math.sqrt(people)
            for shape, drawn, owners in draws:
                is_real = not source.invented and shape not in ("mixed", "crowd", "retold")
                commonness = (
                    drawn[0].vector.traits.commonness if is_real else chance.uniform(RAREST, COMMONEST)
                )
                # The scorer must not count on the stock knowing a kind of text, so often it does not.
                is_strange = chance.random() < (0.8 if form == ONE_TOPIC else 0.5)
                is_strange &= not (is_real and shape == "whole" and form == AS_GIVEN)
                unseen = frozenset(numbers if is_strange else owners)
                exercises.append(
                    Exercise(drawn, commonness, unseen, weight * _WEIGHTS[shape] / shapes[shape])
                )
    return exercises


def _of_one_name(number: int, pages: list[Page], chance: random.Random) -> Iterator[_Draw]:
    yield _Draw("whole", pages, [number])
    labelled, people = [page for page in pages if page.people], _people(pages)
    for size in (2, 3, 5, 8):
        if size < len(labelled):
            yield _Draw("first pages", chance.sample(labelled, size), [number])
    for size in (2, chance.randint(3, 10)):
        if size < len(people):
            yield _Draw("few people", _joined(chance.sample(people, size)), [number])
    if len(large := [person for person in people if len(person) >= _LARGE]) > 1:
        yield _Draw("large people", _joined(large[:3]), [number])


def _of_several_names(pages: dict[int, list[Page]], form: str, chance: random.Random) -> Iterator[_Draw]:
    numbers = chance.sample(sorted(pages), len(pages))
    parts = min(4, len(numbers) // 2)
    for part in (numbers[start::parts] for start in range(parts)):
        mixed = _joined([pages[number] for number in part])
        yield _Draw("mixed", mixed, part)
        large = [person for person in _people(mixed) if len(person) >= _LARGE]
        for size in (2, 3, 3):
            if size <= len(large):
                yield _Draw("large people", _joined(chance.sample(large, size)), part)
    if form == AS_GIVEN:
        yield _Draw("crowd", _joined(list(pages.values())), numbers)


def _retold(number: int, pages: list[Page], chance: random.Random) -> _Draw:
    """A name as it is in the news, where some stories are told by many outlets, each in its own way."""
    people = _people(pages)
    stories = _joined(people if chance.random() < 0.5 else people[:2])
    told = chance.choices(stories, [chance.paretovariate(1.2) for _ in stories], k=_RETOLD)
    pages = [Page(chance.randbytes(16), retold(page.vector, chance), page.people) for page in told]
    return _Draw("retold", pages, [number])


def _people(pages: list[Page]) -> list[list[Page]]:
    """Each person's pages, the largest first."""
    people = defaultdict(list)
    for page in pages:
        if page.people:
            people[page.people[0]].append(page)
    return sorted(people.values(), key=len, reverse=True)


def _joined(parts: list[list[Page]]) -> list[Page]:
    return [page for part in parts for page in part]
