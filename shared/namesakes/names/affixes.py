"""The words that stand around a name, folded and without full stops."""

from namesakes.names.lexicon import word_set

TITLES = word_set("""
    mr mrs ms miss mx mister madam madame mme mlle monsieur herr frau senor senora sra signor signora dott
    dr dra drs doctor prof professor ing dipl sir dame lord lady the hon honorable honourable rt
    rev revd reverend fr father sister brother pastor rabbi imam bishop archbishop cardinal sheikh shri smt
    president pres senator sen representative rep congressman congresswoman governor gov mayor minister
    ambassador chancellor councillor cllr judge justice attorney atty chairman chairwoman secretary ceo
    general gen colonel col major maj captain capt lieutenant lt sergeant sgt corporal cpl pvt private
    admiral adm commander cmdr cdr brigadier brig detective det inspector officer coach
""")

GENERATIONS = {
    **dict.fromkeys(("jr", "jnr", "junior"), "jr"),
    **dict.fromkeys(("sr", "snr", "senior"), "sr"),
    **dict.fromkeys(("ii", "2nd"), "ii"),
    **dict.fromkeys(("iii", "3rd"), "iii"),
    **dict.fromkeys(("iv", "4th"), "iv"),
}

DEGREES = word_set("""
    phd dphil mphil md dds dmd dvm jd llb llm mba mph msc bsc msw mfa edd psyd dsc rn cpa cfa esq esquire
    obe mbe cbe kbe dbe qc kc mp mep frs frcs frcp facs ret retd
""")
# Also surnames, so they count as degrees only when written as degrees are.
DOUBTFUL_DEGREES = word_set("ma ba bs ms do pe meng med od pa")

PARTICLES = word_set("""
    van von vom zu zur der den ter ten de del della delle dei degli di da das dos do du des la las le los
    al el bin bint ibn abu san st ste mc mac
""")
