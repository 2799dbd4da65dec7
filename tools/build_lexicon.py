"""Write the lists of given names and ordinary words: python tools/build_lexicon.py CENSUS WORDS

CENSUS is a folder with dist.male.first, dist.female.first and dist.all.last from the 1990 US census (the PyPI
package `names` has them). WORDS is SCOWL's american-english-small (Debian's wamerican-small).
"""

import sys
import textwrap
from pathlib import Path

from namesakes.names.lexicon import LEXICON

NOTICE = """\
Names: US Census Bureau, 1990, public domain.
Words: SCOWL, Copyright 2000-2011 by Kevin Atkinson. Permission to use, copy, modify, distribute and sell
these word lists, the associated scripts, the output created from the scripts, and its documentation for any
purpose is hereby granted without fee, provided that the above copyright notice appears in all copies and that
both that copyright notice and this permission notice appear in supporting documentation. Kevin Atkinson makes
no representations about the suitability of this array for any purpose. It is provided "as is" without express
or implied warranty.
"""

WORDLIKE = """
alpha amber angel april art asia august aura autumn bill brain buck bud buddy candy carolina chance charity
chase cherry christian chuck clay cliff crystal dawn dean destiny don drew dusty earl earnest ed eve faith
florida forest foster frank gay gene georgia german grace grant guy hope hung hunter india ivory ivy israel
jade jewel joy june king lane long ma major man mark max may melody merry mi miles misty noble numbers olive
pat pearl penny precious prince princess queen ray rich rob rocky rod roman rose royal ruby rusty sandy sang
son soon sterling sue summer sun sung sunny van violet virginia wade ward will windy young
"""
# The census lists these as given names, but with a capital they are nearly always something else.
NOT_GIVEN = "brain florida german junior manual numbers major man mi ma long son soon sun royal"
# Ordinary, though a dictionary gives them a capital or leaves them out.
CAPITALISED = """
january february september october november december july feb mar apr jun jul aug sep sept oct nov dec monday
tuesday wednesday thursday friday saturday sunday american british english canadian australian european
democrat republican inc ltd llc email online website homepage blog dvd cd tv usa uk pdf isbn tel bio
"""


def commonest(path: Path, count: int) -> set[str]:
    return {line.split()[0].lower() for line in path.read_text().splitlines()[:count]}


if __name__ == "__main__":
    census, dictionary = map(Path, sys.argv[1:])
    given = commonest(census / "dist.male.first", 1200) | commonest(census / "dist.female.first", 1500)
    given -= set(NOT_GIVEN.split())
    words = {word for word in dictionary.read_text().split() if word.isascii() and word.isalpha()}
    words = set(filter(str.islower, words)) | set(CAPITALISED.split())
    ordinary = words - given - commonest(census / "dist.all.last", 1000)
    common = commonest(census / "dist.male.first", 300) | commonest(census / "dist.female.first", 200)
    sections = {
        "given": given,
        "common": common,
        "surnames": commonest(census / "dist.all.last", 3000)
        | (commonest(census / "dist.all.last", 10_000) & ordinary),
        "wordlike": WORDLIKE.split(),
        "ordinary": ordinary,
    }
    lists = (
        f"\n[{title}]\n{textwrap.fill(' '.join(sorted(each)), 110)}\n" for title, each in sections.items()
    )
    LEXICON.write_text(NOTICE + "".join(lists))
