"""Score a tuning on names that it has not seen."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from namesakes.cluster.index import Index
from namesakes.cluster.odds import OddsLinkage
from namesakes.cluster.partition import UNCONSTRAINED
from namesakes.errors import NamesakesError
from namesakes.evaluate.scores import Scores, score
from namesakes.methods.method import Method
from namesakes.methods.scorer import Scorer
from namesakes.training.fitting import tune_scorer
from namesakes.training.names import AS_GIVEN, TrainingName

_FOLDS = 5


def cross_validate(
    start: Scorer, names: Sequence[TrainingName], method: Method
) -> Iterator[tuple[TrainingName, Scores, Scores]]:
    """Each name, its scores under `start`, and its scores after tuning on the other folds' names."""
    if len(names) < 2:
        raise NamesakesError("Training is cross-validated by name, so it needs two names.")
    for fold in range(min(_FOLDS, len(names))):
        others = [name for number, name in enumerate(names) if number % _FOLDS != fold]
        tuned = Scorer(tune_scorer(start.parameters, others, method))
        for name in names[fold::_FOLDS]:
            yield name, scores_of(name, method, start), scores_of(name, method, tuned)


def scores_of(name: TrainingName, method: Method, scorer: Scorer) -> Scores:
    pages, index = name.forms[AS_GIVEN], Index(method.similarity)
    change = index.update({page.key: page.vector for page in pages})
    labels = OddsLinkage(method, scorer).regroup(index, change, UNCONSTRAINED).labels
    people, clusters = defaultdict(list), defaultdict(list)
    for page in pages:
        for person in page.people:
            people[person].append(page.key.hex())
    for key, label in zip(index.keys, labels.tolist(), strict=True):
        clusters[label].append(key.hex())
    return score(list(people.values()), list(clusters.values()))
