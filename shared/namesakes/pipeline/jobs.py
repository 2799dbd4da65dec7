"""Share batches between this process and others."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from multiprocessing import get_context
from typing import TypeVar

from namesakes.errors import NamesakesError

T = TypeVar("T")
R = TypeVar("R")

_AHEAD = 12  # batches, which keep the others busy while the caller stores what it has gathered


def share(work: Iterable[T], here: Callable[[T], R], there: Callable[[T], R], processes: int) -> Iterator[R]:
    """The results, in order. This process counts as one, and takes a batch when the others have enough.

    `there` must pickle, and do what `here` does.
    """
    pending: deque[Future[R]] = deque()
    enough = max(_AHEAD, 3 * processes)
    with ProcessPoolExecutor(processes - 1, get_context("spawn")) as pool:
        try:
            for batch in work:
                if sum(not each.done() for each in pending) < enough:
                    pending.append(pool.submit(there, batch))
                else:
                    pending.append(Future())
                    pending[-1].set_result(here(batch))
                while pending and (pending[0].done() or len(pending) > 3 * enough):
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        except BrokenExecutor:
            raise NamesakesError("A job's process died. Run the command again to finish.") from None
