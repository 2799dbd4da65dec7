"""Write a file whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from namesakes.errors import NamesakesError


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """A path to write to, which takes the target's place if nothing is raised."""
    try:
        if target.is_dir():
            raise NamesakesError(f"Cannot write {target}: it is a folder.")
        with TemporaryDirectory(prefix=".namesakes-", dir=target.parent) as folder:
            yield (draft := Path(folder, target.name))
            draft.replace(target)
    except OSError as error:
        raise NamesakesError(f"Cannot write {target}: {error.strerror}.") from None
