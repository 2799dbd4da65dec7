import os
from itertools import count, islice

import pytest

from namesakes.errors import NamesakesError
from namesakes.pipeline.jobs import share


@pytest.mark.parametrize("processes", [2, 3])
def test_results_keep_their_order_whoever_makes_them(processes):
    results = list(share(range(1, 300), lambda number: -number, abs, processes))
    assert list(map(abs, results)) == list(range(1, 300))
    assert min(results) < 0 < max(results)


def test_only_so_much_is_read_ahead():
    endless = count()
    assert list(islice(share(endless, abs, abs, 2), 5)) == [0, 1, 2, 3, 4]
    assert next(endless) < 50


def test_the_death_of_a_process_is_an_error():
    with pytest.raises(NamesakesError, match="process died"):
        list(share([1] * 100, abs, os._exit, 2))
