"""A peer: trafilatura, then spaCy's NER on the main text. usual_stack.py PAGES.jsonl.gz MODEL"""

import base64
import gzip
import json
import sys

import spacy
import trafilatura

if __name__ == "__main__":
    nlp = spacy.load(sys.argv[2], enable=["ner"])
    with gzip.open(sys.argv[1]) as lines:
        bodies = (base64.b64decode(json.loads(line).get("html_base64", "")) for line in lines)
        texts = ((trafilatura.extract(body) or "")[: nlp.max_length] for body in bodies)
        print(sum(len(nlp(text).ents) for text in texts))
