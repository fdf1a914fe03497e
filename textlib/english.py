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
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()  # noqa: SIM905

# Talk about the conversation itself, which says nothing of its subject.
SOCIAL_WORDS = """
    ok okay k kk yes yeah yep yup nope sure thanks thank thx ty cheers great cool nice perfect awesome
    excellent fine alright lovely wonderful brilliant amazing hello hi hey hiya yo bye goodbye later lol
    haha hahaha hmm hm oh ah ugh wow oops um uh sorry please pls appreciate appreciated helpful welcome
    gotcha understood nevermind indeed exactly gracias merci danke obrigado obrigada grazie hola bonjour
    hallo ciao спасибо привет
"""
# Words that many unrelated texts share. One of them alone does not make two texts alike.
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

# How people say that something is no longer as it was.
CHANGE_PHRASES = """
    now, nowadays, these days, lately, no longer, anymore, any more, instead, actually, new, changed,
    switched, moved, relocated, migrated, replaced, updated, revised, adjusted, corrected, correction,
    wrong, rescheduled, postponed, delayed, pushed, extended, cancelled, canceled, stopped, quit, gave up,
    left, started, sold, increased, raised, upped, doubled, up to, reduced, lowered, halved, dropped,
    down to, broke up
"""
# The changes that people tell in other words than they ask about.
STATE_CHANGES = {
    "live home address city town": "moved to, moved into, moved back, moved house, moving to, relocated",
    "work job employer occupation company": "started at, started as, job, quit, joined, hired, resigned, "
    "retired, promoted, laid off, work at, work for, work as, working at, working for",
    "manager boss": "report to, reporting to, manager, boss",
}
