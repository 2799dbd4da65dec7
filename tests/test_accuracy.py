"""The default method on the labelled sets: through the command line, shuffled, by the independent scorer."""

import re

import pytest

from benchmarks import accuracy, inputs, shapes
from tests.conftest import ROOT


def documented(name):
    """The F of a set as installed, from its row in docs/accuracy.md."""
    row = re.search(rf"^\| `{name}` \| 0\..*", (ROOT / "docs/accuracy.md").read_text(), re.MULTILINE)[0]
    return float(row.split("|")[3])


@pytest.mark.parametrize("name", accuracy.SETS)
def test_f_has_not_fallen_and_sure_pages_are_right(reference, name):
    pages, gold = accuracy.labelled(name)
    golds, rows = accuracy.golds(gold), accuracy.exported(inputs.read(pages))
    _, _, f = accuracy.scored(golds, rows)
    assert f >= documented(name) - 0.01
    share, right = accuracy.sure(accuracy.verdicts(golds, rows))
    assert share >= 0.5
    assert right >= 0.95


def test_three_hundred_people_of_one_topic_stay_apart_under_one_name(reference):
    pages, gold = shapes.crowd("incidents")
    rows = accuracy.exported(pages)
    precision, recall, f = accuracy.scored([gold], rows)
    assert f > 0.9
    marks = accuracy.page_marks(gold, rows).values()
    assert [sum(column) / len(marks) for column in zip(*marks, strict=True)] == pytest.approx(
        [precision, recall], abs=0.001
    )


def test_no_cluster_swallows_a_name_of_five_thousand_crime_reports(reference):
    assert accuracy.largest_share() <= 0.02


def test_few_pages_change_id_as_more_arrive(reference):
    assert accuracy.moving("news") < 0.03
