"""The algorithm that a method chooses. Each is imported only when chosen."""

from namesakes.cluster.grouping import Grouper
from namesakes.methods.recipe import Recipe, scorer_of


def make_grouper(recipe: Recipe) -> Grouper:
    method = recipe.method
    match method.clustering.algorithm:
        case "odds":
            from namesakes.cluster.odds import OddsLinkage

            return OddsLinkage(method, scorer_of(recipe))
        case "single-link":
            from namesakes.cluster.single_link import SingleLink

            return SingleLink(method.clustering.threshold)
        case "k-medoids":
            from namesakes.cluster.medoids import Medoids

            return Medoids(method.clustering)
