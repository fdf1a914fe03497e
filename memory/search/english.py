"""What search knows of English. Other languages do without: their common words weigh little anyway."""

STOP_WORDS = frozenset(
    """
    a about after again all also am an and any are as at be because been before being both but by can could
    d did didn do does doesn doing don down during each for from had has have having he her here hers herself
    him himself his how i if in into is isn it its itself just ll m many me might more most much my myself
    no nor not of off on once or other our ours out over re s she should so some such t than that the their
    theirs them themselves then there these they this those through to too under until up us ve very was
    wasn we were what when where which while who whom whose why will with would you your yours yourself
    """.split()  # noqa: SIM905
)

# Forms that no stemmer relates. Those that are often another word (left, saw, rose) are left out.
_FORMS = """
    become became, begin began begun, break broke broken, bring brought, build built, buy bought,
    catch caught, child children,
    choose chose chosen, come came, draw drew drawn, drink drank, drive drove driven,
    eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought, find found, fly flew flown, foot feet,
    forget forgot forgotten, get got gotten, give gave given, go went gone goes, grow grew grown, hear heard,
    hide hid hidden, hold held, keep kept, know knew known, lead led, learn learnt, lend lent, lose lost,
    make made, man men, mean meant, meet met, mouse mice, pay paid, ride rode ridden, run ran, say said,
    see seen, sell sold, send sent, sing sang sung, sit sat, sleep slept, speak spoke spoken, spend spent,
    stand stood, steal stole stolen, swim swam, take took taken, teach taught, tell told, think thought,
    throw threw thrown, tooth teeth, understand understood, wake woke, wear wore worn, win won, woman women,
    write wrote written
"""
IRREGULAR = {form: base for base, *forms in map(str.split, _FORMS.split(",")) for form in forms}

MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
