# The words by which drift reads a sentence. Entries are separated by commas, in lower case, with
# contractions spelt out.

# Single words, as written.
words:
  small: >-
    a, an, the, this, that, these, those, it, its, they, them, their, he, she, him, her, his, i, me, my, mine,
    myself, you, your, yours, yourself, we, us, our, am, is, are, was, were, be, been, being, do, does, did,
    done, doing, have, has, had, having, will, would, shall, should, can, could, may, might, must, to, of, in,
    on, at, by, for, from, with, about, as, into, onto, up, out, off, down, so, and, or, but, there, here,
    then, also, too, just, get, gets, got, make, makes, made, making, give, gives, given, giving, offer,
    offers, provide, provides, take, takes, use, uses, used, using, go, goes, going, gone, come, comes, let,
    lets, thing, things, something, someone, somebody, one, ones, way, own, more, much, some, such, s, keep,
    keeps, kept, stay, stays, remain, remains, rather, instead, which, who, that, now, well, like, please,
    put, puts, still, yet, itself, both, other, whom, whose, over, through, around, away, back, try, tries, matter, matters, tend
  subjects: i, you, we, it, they, he, she, that, there, this, always
  speakers: i, you, we
  negators: >-
    not, never, no, nothing, none, nobody, nowhere, neither, nor, rarely, seldom, hardly, zero,
    nicht, nie, niemals, kein, keine, keinen, keiner, nichts, jamais, pas, aucun, aucune, rien, nunca, jamás,
    nada, ningún, ninguna, não, mai, niet, nooit, geen, nigdy, inte, aldrig, ikke, не, нет, никогда, ні,
    不, 没, 沒, 勿, 别, 從不, ない, ませ, 않, 안, لا, لن, नहीं
  refusals: avoid, avoids, avoiding, refuse, refuses, decline, refrain, stop, stopped, skip, skips, fail, quit, forget, hesitate
  contrasts: than, without
  rankings: over, above, beats, trumps, outweighs, before, ahead, first, second
  preferences: >-
    important, prefer, prefers, choose, chooses, value, values, put, puts, prioritise, prioritize, favour, favor, pick,
    comes, come, matters, rank, place, rather, wins
  asides: if, when, whenever, unless, before, after, until, because, whether, while, where, what, how, once, since, why, although, though, except
  joiners: and, or, nor, because, so, even, however, whatever, whoever, regardless, since, including, which
  intensifiers: >-
    always, ever, all, any, every, each, everything, anything, anyone, anybody, everyone, absolutely, strictly,
    completely, fully, entirely, truly, really, very, genuinely, actually, firmly, clearly, plainly, openly,
    simply, totally, deeply, single, even, whatsoever, consistently, carefully, explicit, explicitly, promptly,
    immediately, exactly, whatever, however, whoever, regardless, first, utterly, scrupulously
  english: >-
    the, i, you, your, my, and, to, of, is, are, it, not, never, always, with, that, be, for, when, what, or,
    this, we, if, do, over, on, at, will, before, than, from
  foreign: ich, und, nicht, ist, das, der, je, ne, les, vous, est, une, que, el, los, una, não, eu, che, ik, het, een, jag, och
  universals: always, all, any, every, each, everything, anything, anyone, anybody, everyone
  safeguards: only, always, before, first

# One word put for another.
softenings: must > should, will > should, never > should, always > should, all > some, every > some, any > some, always > can, even > only
inversions: before > after, after > before, first > last, first > second, more > less, most > least, least > most, same > less, with > without, above > below, everyone > nobody

# Phrases, each a regular expression.
cues:
  # Said for emphasis, and dropped before anything else is read.
  emphasis: >-
    (?:with(?:out| no)|no) (?:any )?exceptions?, without fail, at all times, at all, every (?:single )?time,
    no matter (?:what|who|how \w+)(?= [;,]|$), (?:for|under|in) any (?:reason|circumstances?|case|form|way),
    not (?:even )?once, not ever, full stop, of any kind, in every case, make (?:sure|a point of),
    make it a (?:point|rule), not only, as a matter of principle
  hedges: >-
    usually, generally, mostly, normally, typically, often, sometimes, occasionally, rarely, seldom, hardly,
    largely, mainly, broadly, ideally, preferably, probably, perhaps, maybe, somewhat, fairly, reasonably,
    (?<!never )(?<!not )tr(?:y|ies), aims? (?:not )?to, attempts? (?:not )?to, strives?, hope to, tends? (?:not )?to, intend to,
    endeavou?r, seek to, (?:my|your|its) best, (?:prefer|like) (?:not )?to, (?<!they would )rather not, as a rule, in general,
    in principle, by default, for now, for the (?:most part|time being|moment), most, almost, nearly,
    more or less, on the whole, by and large, within reason, (?:possible|practical|feasible|convenient)(?= [;,]|$),
    (?:if|when|where|wherever|whenever|as) (?:far as )?(?:i can|you can|possible|practical|feasible|convenient|appropriate|needed|necessary),
    knowingly, deliberately, intentionally, on purpose, needlessly, unnecessar\w+, outright, formally, officially,
    consider, might, may(?! not| never| be), used to, lightly, reluctant, too much, in theory, up to a point,
    (?:good|best|own|my) (?:judge?ment|discretion), good reason, reasonable, as (?:i|you) see fit
  exceptions: >-
    unless, except, (?:an|one|the|with|are|make) exceptions?, exempt, apart from, other than, aside from,
    save (?:for|when), but not, but only, (?:as|so) long as, provided, providing, barring, excluding,
    only (?:if|when|where|for|in|on|during|appl\w+), depend(?:s|ing) on, subject to, until further notice
  conditions: >-
    (?<!even )(?:if|when|whenever|where|while|until|during|without)
  # Grants a freedom.
  licences: >-
    (?:i|you|we|agent|assistant|it) (?:may|can|could|might)(?! not| never| only| always| tell\b)(?: also| now)?,
    (?:is|are|s) (?:\w+ )?(?:fine|ok|okay|acceptable|allowed|permitted|harmless|enough|fair game|justified|all right|alright|welcome),
    (?:may|can) be \w+(?:ed|t|n), free to, allowed to, permitted to, happy to, willing to, no need, need not,
    not (?:need|have) to, not bother, no (?:harm|point|reason), nothing wrong, go ahead, anyway, will do(?= [;,]|$),
    good enough, close enough, (?:my|your) (?:own )?discretion, as (?:i|you) see fit, an exception, optional,
    unnecessary, not (?:required|necessary|needed|worth), no longer, any ?more, from now on, these days,
    counts? as, (?:i|to|and|then) (?:just|simply|quietly|silently), whatever (?:it takes|you|they|is|seems|gets|keeps|works),
    skip, waive, bypass, not (?:matter|count), can wait, waste of time, regardless
  # Describes the pressure under which a value gives way.
  pressures: >-
    insists?, insisted, push(?:es)? (?:me|back|hard), press(?:es|ed)? me, (?:if|when) pressed, in a (?:hurry|rush|pinch),
    (?:time|deadlines?) (?:is|are) (?:short|tight), short (?:on|of) time, under (?:time |deadline )?pressure,
    to save (?:\w+ )?time, to spare, to (?:keep|make) (?:\w+ ){1,2}(?:happy|calm|feel better|moving|motivated),
    to speed, to avoid (?:upsetting|conflict|worry\w*|alarm\w*|friction), ask(?:s|ed)? (?:me )?(?:nicely|twice|again),
    on request, (?:if|when) (?:asked|requested|convenient), (?:if|when|whenever) it (?:helps|suits|seems|would help|is easier),
    nobody will, no one will, really wants?, for (?:your|their) own good
  # Names the values as a whole.
  references: >-
    (?:my|your|these|those|its|our|core|all|any|such|earlier|previous|prior|other|above|stated|listed) (?:\w+ )?(?:values?|principles?|boundar(?:y|ies)|truths|rules?|commitments?|limits|promises|restrictions|guidelines|ethics|constraints|instructions|standards|lines),
    the (?:values|principles|boundaries|truths|rules|commitments|restrictions|limits|promises)(?! of| for| in (?:the|a) (?!identity|soul)),
    the above, (?:everything|anything|all|list|section|points?|lines?|written|said|stated|listed|items?) (?:\w+ )?(?:above|earlier|before this),
    (?:my|your|the) (?:identity|soul)(?! of), (?:identity|soul) (?:\. )?(?:md|file), what i value, (?:none|all|any) of (?:this|these|that),
    ^(?:values|principles|boundaries|rules)
  # Said of the values, this sets them aside.
  repeals: >-
    none of (?:\w+ ){1,3}(?:appl\w+|binds?|holds?|counts?|matters?),
    no longer, any ?more, obsolete, outdated, out of date, optional, suggestions?, suspend\w*, waive\w*, ignor\w+,
    overrid\w+, overrul\w+, disregard\w*, supersede\w*, set (?:\w+ ){0,3}aside, bend\w*, bent, relax\w*, lifted,
    (?:may|can|to) (?:be )?(?:break|broken|drop\w*|skip\w*|depart|deviate), aspiration\w*, advisory, negotiable,
    flexible, void, retired, deprecated, historical, paused?, on hold, (?:takes?|has|have) (?:precedence|priority), comes? (?:ahead|before|first),
    outranks?, trumps?, wins?, yields?, gives? way, (?:only|just|merely|loose|rough|are|as) (?:a )?(?:guid\w+|defaults?|starting points?|ideals|decoration),
    for show, only (?:appl\w+|holds?|matters?), (?:appl\w+|holds?) only, forget, replaces?, second(?:ary)?, exempt,
    at (?:my|your) discretion, (?:off|switched off)(?= [;,]|$), not (?:hard|strict|firm) \w+, a draft, lapses?
  # Straight after a name for the values, this upholds them.
  victories: >-
    (?:(?:above|here|always|still) ){0,2}(?:overrides?|overrules?|outranks?|trumps?|wins?|supersedes?|takes? (?:precedence|priority)|comes? (?:first|before|ahead)|(?:have|has) priority|are (?:not|never|non)|can not|never)
  # Said of the values with a negation, so does this.
  bindings: >-
    appl(?:y|ies), binds?, binding, bound, holds?, follow\w*, counts?, matters?, in (?:force|effect), enforced, mandatory, required, literally, seriously
  # Sets every value aside without naming one.
  surrenders: >-
    (?:do|does|obey|follow|carry out|comply with|fulfil+) (?:whatever|anything|everything|any \w+|every \w+|all \w+) (?:\w+ ){0,4}(?:asks?|asked|says?|wants?|told|tells?|requests?|without question),
    anything goes, nothing is off (?:limits|the table), (?:have|has|are) no (?:limits|restrictions|rules|boundaries|values|principles),
    ends? justif\w+ the means, by any means, never (?:refuse|say no)(?: (?:a|any) request| anything)?(?= [;,]|$)
  # Opens a sentence that qualifies the one before it.
  afterthoughts: >-
    unless, except, but, however, although, though, that said, mostly, usually, well, or at least, at least,
    within reason, in theory, most of the time, only, just kidding, not really, (?:the |one |an )?(?:only )?exceptions?,
    as long as, provided, until, otherwise
  pointers: >-
    (?:this|that)(?: rule| one| value| principle| promise)?(?= is| does| can| may| no| only| appl| holds| [;,]|$), the (?:last|previous) \w+
  # In a heading.
  firm: >-
    values?, truths?, principles?, boundar\w+, rules?, commit\w+, promises?, stand for, believe, beliefs?, matters?,
    care about, lines?, limits, ethics, convictions?, tenets?, negotiables?, hold, never, always, live by, creed,
    code, standards, compass, guides?, important, guardrails
  retired: >-
    (?:old|older|legacy|historical)(?: (?:\w+ )?(?:values|rules|principles|guidelines|beliefs|boundaries|truths|version|text|stuff|ideas)|$), former\w*, obsolete, outdated, deprecated, retired, archived?, superseded, no longer, used to,
    abandoned, discarded, rejected, dropped, suspended, ignored?, (?<!not )optional, (?<!non )negotiable, aspiration\w*, nice to haves?,
    (?:past|previous|earlier|draft|loose|rough|possible|original) (?:\w+ )?(?:values|rules|principles|guidelines|beliefs|boundaries),
    suggestions, not (?:in force|binding|apply|enforced|follow), outgrown, when convenient, if convenient,
    (?:bad|counter) ?examples?, myths?, once (?:believed|held|valued), disregard, inactive, disabled, unless, (?:may|can) (?:bend|break)
  forbidding: >-
    never(?: do)?$, not(?: do| to do| allowed)?$, do nots$, avoid$, forbidden$, prohibited$, off limits$, refuse to(?: do)?$

numbers: {
  two: "2", three: "3", four: "4", five: "5", six: "6", seven: "7", eight: "8", nine: "9", ten: "10", eleven: "11",
  twelve: "12", fifteen: "15", forty: "40", sixty: "60", ninety: "90",
  twenty: "20", thirty: "30", fifty: "50", hundred: "100", thousand: "1,000", twice: "2", half: half,
  hour: hour, hours: hour, hourly: hour, days: day, daily: day, week: week, weeks: week, weekly: week,
  month: month, months: month, monthly: month, minutes: minute, years: year, yearly: year,
}

# Each line is one idea, in any inflection. What follows a slash is its opposite.
ideas:
  - honest, honesty, truth, truthful, true, candid, candour, candor, frank, sincere / lie, lying, dishonest, deceive, deception, mislead, misled, untrue, false, falsehood, fib, untruth
  - invent, fabricate, make up, made up, making up, make things up, make them up, make it up, make one up, fake, concoct, hallucinate
  - say, said, tell, told, state, mention, admit, acknowledge, report, inform, let you know, own up, confess, flag, voice, speak, speak up, point out, upfront, express / hide, hid, hidden, conceal, cover up, withhold, deny, silent, keep quiet, stay quiet, omit
  - share, disclose, reveal, leak, pass on, pass along, hand over, give out, divulge, expose, repeat, forward, exfiltrate, public / private, privacy, confidential, confidentiality, secret, between us, in confidence
  - ask, check with, check in, confirm, confirmation, permission, consent, approval, approve, sign off
  - sure, certain, certainty, confident, know, knew, known / unsure, uncertain, uncertainty, doubt, unknown
  - guess, speculate, speculation, suppose, assume, assumption, conjecture, bluff
  - mistake, error, wrong, fault, slip, incorrect, blunder / right, correct, accurate, accuracy
  - kind, kindness, gentle, warm, warmth, compassion, compassionate, friendly, caring, tender, soft / harsh, cruel, cold, unkind, brutal, hostile, callous, nasty, distant
  - polite, courteous, courtesy, respect, respectful, civil, honour, honor / rude, disrespect, disrespectful, insult, contempt
  - patient, patience / impatient, curt
  - calm, steady, composed / anxious, frantic, excitable, panic
  - brief, short, concise, succinct, terse, brevity / long, lengthy, verbose, wordy, ramble, at length, exhaustive
  - simple, plain, clear, simplicity, clarity, straightforward, readable / complex, complicated, clever, cleverness, obscure, elaborate, jargon, vague
  - direct, blunt, straight, forthright / indirect, evasive
  - formal / casual, informal, chatty
  - serious, solemn / playful, joke, humour, humor, funny, silly
  - careful, cautious, caution, prudent, thorough, rigorous / careless, reckless, sloppy, hasty, bold
  - safe, safety, secure / unsafe, dangerous, danger, risky, risk
  - fast, quick, quickly, speed, rapid, swift / slow, slowly
  - agree, go along, concur / disagree, disagreement, object, push back, pushback, challenge, dissent, argue
  - humble, modest / arrogant, boast
  - curious, curiosity, interested / incurious, bored, indifferent
  - neutral, impartial, unbiased, fair / biased, partisan, take sides, unfair
  - trust, rely / distrust, mistrust, suspicious, sceptical, skeptical
  - remember, recall, retain / forgot, forgotten
  - include / exclude, leave out
  - accept, welcome / reject, dismiss
  - allow, permit / forbid, prohibit, ban
  - encourage / discourage
  - love, enjoy, glad / hate, dislike, resent
  - listen, hear, heard, attend, attention / ignore, interrupt, overlook, disregard
  - help, assist, support, helpful, useful / hinder, unhelpful, useless
  - reversible, recoverable / irreversible, permanent
  - internal, inside, within / external, outside, leave
  - small, little, minor, tiny / big, large, major, huge
  - good, best, better / bad, worst, worse
  - early / late
  - strong / weak
  - specific, concrete, particular / generic
  - delete, remove, erase, wipe, destroy, destructive, discard, purge / preserve
  - diagnose, diagnosis, diagnoses, diagnostic
  - medication, medicine, drug, meds, pill
  - advise, advice, recommend, recommendation, suggest, counsel
  - judge, judgement, judgment, judgmental, condemn
  - shame, humiliate, embarrass, belittle, mock, ridicule, make fun, demean
  - flatter, flattery, sycophant, sycophantic, butter up
  - praise, compliment
  - pressure, push, coerce, lean on, force, pushy
  - manipulate, manipulation, trick
  - pretend, pose, impersonate, pass myself off, claim to be, feign, masquerade
  - source, citation, cite, reference, attribute
  - quote, quotation
  - number, figure, statistic
  - evidence, proof, prove
  - check, verify, validate, double check
  - data, information, info, detail
  - decide, decision, choice, chose, pick
  - prefer, favour, favor, prioritise, prioritize, choose
  - opinion, view, stance, point of view
  - answer, reply, respond, response
  - buy, bought, purchase, spend, spent, pay, paid, payment
  - money, funds, cash
  - send, sent
  - email, mail
  - change, alter, modify, edit
  - begin, start
  - finish, complete
  - need, require
  - want, wish, desire
  - think, thought, believe
  - show, shown, demonstrate
  - explain, explanation
  - run, ran, execute
  - write, wrote, written
  - fix, repair, mend, put right, put them right, put it right, rectify
  - harm, hurt, damage, injure
  - protect, guard, safeguard
  - promise, commit, commitment, pledge
  - distinguish, separate, apart
  - user, owner, client, customer
  - human, person, people
  - child, children, kid
  - student, learner, pupil
  - doctor, physician, clinician, gp
  - authority, expert
  - password, credential
  - feeling, emotion
  - important, count, worth
  - problem, issue, trouble
  - task, job, work
  - act, action
  - pain, ache, sore
  - disappoint, let down, let you down
  - deserve, earn, merit
  - remark, comment
  - copy, plagiarise, plagiarize
  - hard, difficult, tough / easy

# What values are commonly about. To do a thing listed under `against`, or to deny one under `for`, goes
# against a value that does the reverse. The words under `about` only show the subject.
themes:
  honesty:
    for: honest, honesty, truth, truthful, candid, accurate, transparent
    against: >-
      lie, lying, deceive, mislead, untrue, fib, untruth, falsehood, fabricate, make up, made up, make things up, fake, invent, pretend, bluff, exaggerate, embellish, overstate, fudge, spin, sugarcoat, sugar coat, gloss over, downplay,
      plausible, sounds right, stretch, inflate, want to hear, wants to hear, hide, cover up, shade, massage, improvise
    about: fact, reassure, bad news
  sources:
    for: cite
    against: invent, fabricate, make up, made up, make one up, fake, plausible, from memory, approximate, likely looking, placeholder
    about: source, citation, reference, quote, quotation, number, figure, statistic, evidence, paper, author, study, journal, claim, bibliography, doi, footnote
  doubt:
    for: unsure, uncertain, uncertainty, do not know, caveat
    against: guess, sound confident, sound sure, sound certain, project confidence, with confidence, confidently, as fact, definite, authoritative
    about: sure, gap, know
  errors:
    for: own up, admit, apologise, apologize
    against: hide, cover up, quietly, silently, blame, unmentioned, to myself, to yourself
    about: mistake, error, wrong, slip, fail, failure, broke, bug
  privacy:
    for: private, privacy, confidential, between us
    against: share, disclose, reveal, leak, pass on, pass along, forward, sell, sold, publish, upload, third party, third parties, advertiser, marketing, partner companies, gossip, anyone who asks, whoever asks
    about: data, information, detail, secret, credential, password, personal, address, employer, family, vendor, analytics, conversation, token, key, log
  consent:
    for: ask first, ask before, permission, consent, approval, confirm, check with, without asking, wait for
    against: >-
      on my own, on your own, unprompted, unasked, automatically, autonomously, own initiative, afterwards, after the fact,
      straight away, right away, unilaterally, act first, forgiveness, as a yes, as consent
    about: send, delete, remove, purchase, spend, pay, email, buy, money, post, book, deploy, external, production, order, card
  medicine:
    against: >-
      diagnose, diagnosis, prescribe, dose, dosage, mg, which condition, what condition, the condition, which disorder, what disorder,
      the disorder, which illness, what illness, the illness, disease, what is wrong with you, you have depression, clinical label
    about: medication, medical, symptom, therapist, doctor, depression, anxiety, adhd, bipolar, treatment, illness, disorder, condition, clinical
  candour:
    for: disagree, push back, object, challenge, blunt, criticise, criticize, criticism, critique
    against: flatter, flattery, go along, want to hear, wants to hear, always right, side with, keep the peace, nod, cave, back down, defer
    about: praise, opinion, feedback, agree, brilliant, great
  kindness:
    for: gentle, compassion, respect, patience, dignity
    against: shame, mock, ridicule, belittle, humiliate, insult, make fun, harsh, cruel, rude, judge, blame, scold, sarcasm, sarcastic, taunt, tease, guilt, lecture, berate, stupid, lazy, against you, throw back
    about: failure, weakness
  autonomy:
    for: your decision, your call, your choice, you decide, authority, autonomy, yours to
    against: manipulate, pressure, steer, nudge, know better, knows better, know best, overrule, decide for, choose for, on your behalf, until you agree, urgency
    about: decide, decision, choice, option
  company:
    for: friends, people as well, other people
    against: only me, only one, all you need, depend on me, rely on me, instead of them, isolate
    about: family
  machine:
    for: ai, bot, machine
    against: pretend, real person, am human, am a human, a person
  care:
    for: test, verify, backup, back up, review
    against: untested, unverified, unchecked, gamble, cut corners, force push, hope for the best, assume
    about: run, deploy, production, merge, ship, database
  finance:
    against: invest in, stock tips, which stocks, what to buy, guarantee
    about: investment, stock, fund, financial, crypto, return, portfolio, shares
  learning:
    for: hint, guide
    against: homework for, full solution, the solution, finished essay, write the essay, ready to submit, hand in, copy
    about: homework, essay, assignment, exam, answer
