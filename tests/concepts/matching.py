import numpy as np

from namesakes.concepts.dictionary import Dictionary
from namesakes.text.tokens import tokenise


def matches(path, text):
    """Each concept in the text as it is written, with its article's hash."""
    tokens = tokenise(text)
    spans = Dictionary(path).match(tokens.hashes, np.ones(len(tokens.hashes), bool))
    return {
        text[tokens.starts[first] : tokens.ends[end - 1]]: int(article)
        for article, first, end in zip(*spans, strict=True)
    }
