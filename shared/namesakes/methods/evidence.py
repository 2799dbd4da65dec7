"""The features that the scorer may be given, by kind of evidence. cluster/features.py computes them."""

from enum import StrEnum


class Kind(StrEnum):
    """`explain` gives each kind's share of the log odds, in these words."""

    NEAR = "the words that their pages share near the name"
    BESIDE = "the words right beside the name, such as a title or an age"
    PAGE = "the rest of their pages"
    SITE = "the sites that their pages are on, and text that is repeated there"
    FACTS = "middle names, suffixes and years of birth"
    RIVALS = "how much each is like other people of the name"
    SUBSTANCE = "how many pages each has, and how much those say"
    NAME = "how common the name is, and how many people bear it here"


def _both(*features: str) -> tuple[str, ...]:
    """A feature of one group is given for the smaller of the two, and for the larger."""
    return tuple(f"{side}_{feature}" for feature in features for side in ("smaller", "larger"))


def _alike(*measures: str) -> tuple[str, ...]:
    """A measure is given for the two groups as wholes, and for their most alike pair of pages."""
    return tuple(f"{extent}_{measure}" for measure in measures for extent in ("whole", "best"))


FEATURES: dict[Kind, tuple[str, ...]] = {
    Kind.NEAR: (
        *_alike("near", "unusual", "rare"),
        "whole_overall",
        "mean_overall",
        "best_words",
        "all_words",
    ),
    Kind.BESIDE: _alike("beside"),
    Kind.PAGE: _alike("page"),
    Kind.SITE: ("same_site", "best_verbatim"),
    Kind.FACTS: ("conflicting_facts", "agreeing_facts"),
    Kind.RIVALS: _both(
        *(f"rival_{measure}" for measure in ("overall", "near", "unusual", "rare", "beside", "page")),
        "background",
        "all_links",
    ),
    Kind.SUBSTANCE: (*_both("pages", "cohesion", "norm", "about", "absent"), "several_bearers"),
    Kind.NAME: ("commonness", "groups", "lone_pages", "larger_share"),
}
ALL_FEATURES = tuple(feature for features in FEATURES.values() for feature in features)

# The terms of the three logistic curves that turn the scorer's log odds into confidence.
TOGETHER = ("merges", "rival", "support", "rivalry", "pages", "norm")
ALONE = ("rival", "rivalry", "norm", "groups", "lone_pages", "largest_share", "commonness")
SUGGESTION = ("odds",)
