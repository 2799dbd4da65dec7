"""The default method on the labelled sets: through the command line, shuffled, by the independent scorer."""

import pytest

from benchmarks.accuracy import exported, moving, scored, sure

DOCUMENTED = {"web": 0.924, "snippets": 0.801, "news": 0.970, "crowd": 0.787}  # F, in docs/accuracy.md


@pytest.mark.parametrize("name", DOCUMENTED)
def test_f_has_not_fallen(reference, tmp_path, name):
    export = exported(name, tmp_path)
    _, _, f = scored(name, export)
    assert f >= DOCUMENTED[name] - 0.01
    if name == "web":
        share, right = sure(name, export)
        assert share >= 0.5
        assert right >= 0.9


def test_few_pages_change_id_as_more_arrive(reference):
    assert moving("news") < 0.03
