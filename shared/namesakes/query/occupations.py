"""English words for what a person does, which tell a reader more than rarer words do."""

_ENDINGS = ("ologist", "ographer", "ician", "iatrist", "keeper")
_WORDS = """
    accountant activist actor actress admiral adviser advisor agent ambassador analyst anchor architect
    archivist artist astronaut astronomer athlete attorney auditor author banker barrister bassist biochemist
    bishop boxer broadcaster broker builder businessman businesswoman captain carpenter cellist ceo cfo
    chairman chancellor chaplain chef chemist choreographer coach colonel columnist comedian commissioner
    composer conductor congressman congresswoman consultant correspondent councillor counselor cricketer
    critic curator cyclist dancer dean defender dentist designer detective developer diplomat director doctor
    driver drummer economist editor educator engineer entrepreneur executive explorer farmer filmmaker
    firefighter footballer founder geneticist golfer governor guitarist historian illustrator
    inventor investor jockey journalist judge lawyer lecturer librarian lieutenant linebacker linguist manager
    mayor midfielder midwife minister missionary novelist nurse officer orthodontist painter pastor pharmacist
    philosopher physicist pianist pilot pitcher playwright plumber poet potter president priest producer
    professor programmer prosecutor publisher quarterback rabbi realtor referee reporter researcher scientist
    screenwriter sculptor secretary senator sergeant sheriff singer soldier solicitor songwriter spokesman
    spokeswoman striker student superintendent surgeon surveyor teacher therapist trader trainer translator
    treasurer veterinarian violinist wrestler writer
"""
_OCCUPATIONS = frozenset(_WORDS.split())


def is_occupation(word: str) -> bool:
    """The word is in lower case."""
    return word in _OCCUPATIONS or word.endswith(_ENDINGS)
