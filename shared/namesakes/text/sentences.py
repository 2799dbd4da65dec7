"""Where sentences end."""

import re

import numpy as np
from numpy.typing import NDArray

# A block ends one too. A full stop after an initial, a title or the like does not.
_END = re.compile(
    r"""[\n.!?。！？](?:
        (?<=[\n。！？])
      | (?<!\b[A-Z]\.)(?<!\b(?:Mr|Ms|Dr|St|Jr|Sr|No|Mt|vs)\.)
        (?<!\b(?:Mrs|Rev|Gen|Sen|Rep|Gov|Col)\.)(?<!\bProf\.)
        ["'”’)\]]*[ ](?![a-z])
    )""",
    re.VERBOSE,
)


def sentence_numbers(text: str, offsets: NDArray[np.intp]) -> NDArray[np.intp]:
    """For ascending offsets, the sentence of each. Only sentences that hold an offset are counted."""
    ends = np.fromiter((end.end() for end in _END.finditer(text)), np.intp)
    return np.cumsum(np.diff(ends.searchsorted(offsets, "right"), prepend=-1) > 0)
