"""English word lists and contractions. A caller that needs more words extends a list from here.

Other languages have no lists: search gives their common words little weight anyway.
"""

import re

# Articles, pronouns, auxiliaries, conjunctions, prepositions and contraction endings. No negation is here.
FUNCTION_WORDS = frozenset(
    """
    a about after also am an and are as at be because been before being but by can could d did do does for
    from had has have he her here him his how i if in into is it its just ll m me might my of on or our out
    over re s she should so t than that the their them then there these they this those to too until up us
    ve very was we were what when where which while who why will with would you your
    """.split()  # noqa: SIM905
)
# The words that a search ignores.
STOP_WORDS = FUNCTION_WORDS | frozenset(
    """
    again all any both didn doesn doing don down during each having hers herself himself isn itself many
    more most much myself no nor not off once other ours some such theirs themselves through under wasn whom
    whose yours yourself
    """.split()  # noqa: SIM905
)
# Look for these after `expand_contractions`, which turns "don't" and "cannot" into two words.
NEGATIONS = ("not", "no", "never")

# Irregular forms, which a stemmer cannot relate. Ambiguous forms (left, saw, rose) are left out.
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
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()  # noqa: SIM905
NUMBER_WORDS = {
    word: number
    for number, word in enumerate(
        "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
    )
}

# Greetings, thanks and reactions, which say nothing about a conversation's subject.
SOCIAL_WORDS = """
    ok okay k kk yes yeah yep yup nope sure thanks thank thx ty cheers great cool nice perfect awesome
    excellent fine alright lovely wonderful brilliant amazing hello hi hey hiya yo bye goodbye later lol
    haha hahaha hmm hm oh ah ugh wow oops um uh sorry please pls appreciate appreciated helpful welcome
    gotcha understood nevermind indeed exactly gracias merci danke obrigado obrigada grazie hola bonjour
    hallo ciao спасибо привет
"""
# Words that many unrelated texts share. One of them alone does not make two texts similar.
COMMON_WORDS = """
    time day days week month year hour minute morning afternoon evening night weekend tomorrow yesterday
    last next first second new old good bad best better big small long short high low early late right wrong
    true false same different every another few several two three four five six seven eight nine ten half
    take use put keep find see look ask call try start stop end finish turn move leave bring set show write
    read update connect share match return add change check fix open close send pick play feel seem mind
    care talk speak forget follow hold stay plan point part place line side level case fact idea problem
    issue number name word people person world life back away around between without within across since ago
    instead also even less least enough extra story background context like work live love enjoy prefer
    suggest recommend draft list note answer example difference cause safe free full monday tuesday
    wednesday thursday friday saturday sunday january february march april june july august september
    october november december
"""

# Phrases that say that something has changed.
CHANGE_PHRASES = """
    now, nowadays, these days, lately, no longer, anymore, any more, instead, actually, new, changed,
    switched, moved, relocated, migrated, replaced, updated, revised, adjusted, corrected, correction,
    wrong, rescheduled, postponed, delayed, pushed, extended, cancelled, canceled, stopped, quit, gave up,
    left, started, sold, increased, raised, upped, doubled, up to, reduced, lowered, halved, dropped,
    down to, broke up
"""
# Words of a question ("Where do I live?"), and the phrases that report a change to its answer ("moved to").
STATE_CHANGES = {
    "live home address city town": "moved to, moved into, moved back, moved house, moving to, relocated",
    "work job employer occupation company": "started at, started as, job, quit, joined, hired, resigned, "
    "retired, promoted, laid off, work at, work for, work as, working at, working for",
    "manager boss": "report to, reporting to, manager, boss",
}

_CONTRACTION = re.compile(
    r"\b(?:can['’]t|cannot|won['’]t)\b|(?<=\w)(?:n['’]t|['’](?:m|re|ve|ll|d))\b"
    # After other words, 's is usually a possessive.
    r"|(?:(?<=\bhe|\bit)|(?<=\bshe))['’]s\b",
    re.IGNORECASE,
)
_EXPANSIONS = {
    "can't": "can not",
    "cannot": "can not",
    "won't": "will not",
    "n't": " not",
    "'m": " am",
    "'re": " are",
    "'s": " is",
    "'ve": " have",
    "'ll": " will",
    "'d": " would",
}


def expand_contractions(text: str) -> str:
    """Write contractions out, in lower case: "I don't" becomes "I do not"."""
    return _CONTRACTION.sub(lambda found: _EXPANSIONS[found[0].casefold().replace("’", "'")], text)
