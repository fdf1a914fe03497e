# The English that `memory/durability.py` knows. Each entry is a list of patterns, parted by commas,
# and is matched against lower-case text whose contractions are written out.
filler: >-
  oh, ok, okay, so, well, also, and, but, plus, anyway, actually, btw, by the way, fyi, for what it is worth, for context,
  for the record, for reference, just so you know, heads up, hi, hey, hello, yes, yeah, yep, no(?=\W ), nope, sure, thanks,
  sorry, honestly, personally, basically, unfortunately, fun fact, note that, note(?=:), you should know(?: that)?,
  quick question, one more thing, i (?:should|forgot to) (?:mention|add|say)(?: that)?, as you know, because, since(?= (?:i|we|my|our)\b), as(?= (?:i|we|my|our)\b), given that, though, although, correction
correcting: >-
  i meant, (?:sorry|oops|no)\W+i mean, no\W+wait, wait\W+no, actually\W+no(?=[,.!]), correction(?=[,:]), make that(?= \w+\W*$)
lead_in: >-
  if, when, whenever, unless, before, after, in, on, at, for, as an?, during, every, most, each, around, here, today,
  tonight, tomorrow, yesterday, right now, this (?:morning|week|time), last, these days, usually, normally, generally,
  from now on, going forward
adverb: >-
  really, also, still, actually, always, never, usually, normally, generally, typically, often, rarely, seldom, mostly,
  mainly, only, sometimes, absolutely, definitely, strongly, much, totally, completely, kind of, sort of, both, all,
  currently, now, recently, finally, no longer, not, do not, does not, very, quite, pretty, severely, deathly, highly,
  originally, just, so, super, officially, personally, already, even, ever
question: >-
  what, who, whom, whose, which, why, how, where, is, are, am, was, were, do(?! not), does, did, can, could, would, will,
  should, shall, any
command: >-
  please, let us, remind, tell, show, give, find, write, make, help, suggest, recommend, fix, add, check, list, explain,
  send, book, plan, create, run, look, get, put, try, draft, update, set, pick, keep, use, do not
supposing: >-
  if(?! (?:that|it) (?:helps|matters)), suppose, supposing, imagine, pretend, assume, assuming, hypothetically,
  let us say, say (?:i|we|my), role-?play, act as, in (?:my|the|this) (?:dream|story|game|novel|scenario),
  just kidding, jk, yeah right
unsure: >-
  would(?! (?:rather|never|prefer)), could, might, maybe, perhaps, probably, wish, hope, hopefully, someday, one day, seems?, looks? like
to_do: >-
  needs? to, ha(?:ve|s) to, got to, gotta, going to, gonna, wants? to, wanna, about to, plan(?:s|ning)? to, trying to,
  supposed to, forgot to, will(?! never| always), should, to-?do, remind me
passing_time: >-
  today, tonight, tomorrow, yesterday, right now, at the moment, atm, for now, for the moment, just now, so far, again,
  later, earlier, soon, yet, this (?:morning|afternoon|evening|week|weekend|time|once), last night, all (?:day|morning|night),
  (?:next|this) (?:week|weekend|(?:mon|tues|wednes|thurs|fri|satur|sun)day), in (?:a|an|a few|\d+|two|five|ten|twenty) (?:bit|sec|min|hour)\w*,
  (?:minutes?|hours?) ago, since (?:lunch|breakfast), for (?:an hour|hours)
passing_state: >-
  tired, exhausted, sleepy, hungry, starving, thirsty, bored, busy, late, sick, ill, unwell, sore, stressed, sad, happy,
  upset, angry, mad, annoyed, annoying, frustrated, excited, nervous, worried, confused, stuck, lost, ready, done, finished,
  fine, ok, okay, good, great, bad, better, worse, wrong, right, correct, sure, sorry, glad, back, here, there, home, away,
  out, off, up, down, over, asleep, awake, broken, dead, slow, delayed, cancell?ed, empty, full, low, cold, hot, wet, red, green,
  packed, messy, crazy, dirty, noisy, missing, overdue, in bed, flaky, gone, offline, unreachable, unavailable, weird, blank, frozen, a mess, a bit, a little, too, on (?:my|the|her|his) way,
  on fire, in a (?:meeting|hurry|rush|mood|call), at (?:the|work|home|school|\d+ ?%), almost, nearly
passing_thing: >-
  questions?, ideas?, problems?, issues?, bugs?, errors?, exceptions?, warnings?, typos?, meetings?, appointments?, calls?,
  interview, exam, headache, migraine, cold, fever, flu, cough, hangover, feeling, hunch, guess, point, clue, doubt, thought,
  request, favou?r, task, minutes?, moment, second, hours?, look, bad, mistake, apologies, answer, output, result, head,
  stomach, throat, battery, train, bus, flight, package, order, pr, attempt, turn, understanding, concern, idiot, options?,
  suggestion, approach, following, function, line, screenshot, attachment, lunch, dinner
lasting_state: >-
  an?, the, allergic, \w+ intolerant, intolerant, vegan, vegetarian, pescatarian, diabetic, c(?:o)?eliac, asthmatic, autistic,
  dyslexic, epileptic, deaf, blind, colou?r-? ?blind, hard of hearing, \w+-handed, \w+-free, \w+-employed, married, engaged,
  single, divorced, widowed, retired, unemployed, sober, teetotal, (?:\d+ \w+ )?pregnant, gay, lesbian, bisexual, trans, non-?binary,
  muslim, jewish, christian, catholic, hindu, buddhist, atheist, remote, from, based, fluent, bilingual, new to, into, fond of,
  (?:afraid|scared|terrified) of, interested in, passionate about, obsessed with, (?:good|bad|terrible) (?:at|with),
  responsible for, in charge of, sensitive to, called, named, known as, \d+(?! ?(?:%|min|hour|sec|\d)), in (?:my|our) \w+(?:ties|0s| year),
  on (?:an? [\w-]+ diet|the \w+ team|medication|(?:an? )?(?:mac|pc|iphone|android|linux|windows)\w*|\d+ ?mg|[a-z]+(?:ine|in|ol|pril|pam)\b)
lasting_activity: >-
  learning, studying, living, training (?:for|to|as), saving (?:up )?for, working (?:as|at|for), majoring, raising, dating,
  expecting an? (?:baby|boy|girl), getting married, moving to, migrating (?:to|from),
  (?:building|developing|working on) an? (?!(?:\w+ )?(?:fix|bug|test|reply|e-?mail|slide))\w+, taking \d+ ?mg,
  (?:writing|building|developing|doing|working on) (?:an?|my|our) (?:\w+ ){0,3}(?:book|novel|thesis|dissertation|phd|degree|app|game|startup|platform|house|product)
life_event: >-
  (?:was|were) (?:born|raised|diagnosed|promoted|founded|adopted), grew up, moved (?:to|from|off|house|in), relocated, emigrated,
  graduated, studied, majored, married, got (?:married|engaged|divorced|promoted|an? (?:new )?(?:job|dog|cat|puppy|kitten)),
  divorced, retired, adopted, founded, joined(?! the (?:call|meeting)), quit, gave up, stopped (?:eating|drinking|smoking|using), used to,
  started (?:an? (?:new )?(?:job|company|business)|working|school|at), bought an? (?:new )?(?:house|flat|apartment|car),
  (?:decided|agreed) (?:to|on|that|against|not), chose, settled on, standardi[sz]ed on, switched (?:to|from), migrated, died,
  passed away, had an? (?:baby|son|daughter|stroke), gave birth, turned \d+, (?:lived|worked) (?:in|at|as|for), became
# After "I" or "we", any other verb in the present tense tells of a habit or a standing fact.
passing_verb: >-
  think, smell, sense, guess, suppose, suspect, reckon, assume, bet, doubt, wonder, mean, see, hear, notice, know, understand, follow(?! an?\b),
  remember, recall, forget, agree, disagree, appreciate, apologi[sz]e, thank, swear, promise, admit, need, want, expect, feel,
  get(?! up| paid| migraines), keep \w+ing, try, click, press, open, type, receive, mind, care(?! for| about), give up, said, say,
  suggest, propose, ask, accept, approve, confirm, owe, miss, believe(?! in), figure, reali[sz]e, take it, am, are, is, have, has, do(?! [a-z]),
  can, must, may, shall, and, or, to, too, not, \w+(?<!e)ed, \w{2}\w+ing,
  was, were, had, did, got, went, came, made, took, saw, ran, ate, drank, slept, woke, left, lost, found, thought, told, sent,
  wrote, forgot, bought, broke, felt, heard, knew, meant, met, paid, put, gave, spent, spoke, built, brought, caught, fell,
  won, hit, cut, hurt, let, shut, set, read the, stand corrected, kept, began, drove, flew, sat, understood
unable: eat, drink, have (?:dairy|gluten|nuts|sugar|caffeine|alcohol), stand, drive, swim, tolerate, digest, bear, cook, speak
# Verbs that tell a standing fact about anyone or anything, in their plain form.
standing_verb: >-
  live, works?(?= (?:at|as|for|in|from|on|with|nights|remotely|part|full)), use, runs?(?= (?:on|in|at|every|the|an?|nightly|daily)), own, lead,
  manage, handle, maintain, teach, study, studie, speak, play, prefer, like, love, hate, dislike, enjoy, avoid, eat, drink, drive, reports?(?= to),
  attend, belong, depends?(?= on), require, support, store, host, serve, target, follow, deploy, ship, release, sell, listens?(?= on),
  meet, starts?(?= (?:in|on|at|school|university)), ends?(?= (?:in|on|at)), opens?(?= (?:on|at)), closes?(?= (?:on|at)), expire, renew, happens?(?= (?:on|at|every)),
  go(?:es)?(?= (?:to|by|out|in|through|live)), cost, charge, pay, read, write, send, sync, rotate, allow, accept, provide, offer, sign, log(?:s)?(?= in),
  connect, communicate, integrate, track, build(?:s)?(?= (?:on|with)), collect, wear, take(?:s)?(?= (?!for|a|too|so)), wants?(?= (?!to)), finish(?:es)?(?= at), suffers?(?= from), cover, contain, consist, talks?(?= to), review, approve, makes?(?= me)
standing_role: >-
  my, our, called, named, known as, written in, built (?:with|on|in), hosted, deployed, stored, kept, located, based, managed, owned,
  maintained, set in, aimed at, powered by, backed (?:up|by), run (?:by|on), held, sent (?:on|by|every), tracked in, reviewed,
  handled, served, configured, defined in, limited to, capped at, funded, generated, licensed, priced, billed, paid, due (?:on|in|by), allergic, responsible, in charge, every, always, never,
  (?:on |closed on )?(?:mon|tues|wednes|thurs|fri|satur|sun)days, deprecated, required, mandatory, forbidden, allowed
standing_thing: >-
  deadline, budget, limit, version, domain, office, schedule, format, language, launch, release, policy, rule, convention, stack, address, branch, name, database, stand-?up, time ?zone, currency,
  project, novel, book, thesis, course, product, business, audience, framework, client, company, team, repo, repository, wedding, anniversary, birthday, rent, port, url, password, code(?= (?:for|to|is \d))
standing_order: >-
  always, never(?! mind), do not ever, from now on, going forward, in (?:the )?future, by default, as a rule, call me(?! (?:an?|at|back|when|in|on|if)\b),
  address me, refer to me, prefer, stop (?:calling me|using), do not call me
everywhere: >-
  (?:in|for|across) (?:this|our|my|any) (?:project|repo|repository|codebase)s?, in (?:your )?(?:answers|replies|commit messages), everywhere
failing: hangs, fails, crashes, breaks, errors, throws, freezes, dies, times out, says, does not work
recurring: >-
  every \w+, (?:once|twice|\w+ times) an? (?:day|week|month|year), each (?:day|week|month|year), daily, weekly, monthly, (?:mon|tues|wednes|thurs|fri|satur|sun)days
relative: >-
  mum, mom, mother, dad, father, grandma, grandpa, granny, wife, husband, partner, sister, brother, son, daughter,
  grand\w+, aunt, uncle, cousin, niece, nephew, kid, child, baby, toddler, \w+-in-law, (?:girl|boy)?friend, fianc\w+, ex,
  (?:room|flat|house)mate, neighbou?r, landlord, boss, manager, colleague, co-?founder, supervisor, doctor, therapist,
  dog, cat, puppy, team, company, firm, shop, product, client
habit: smoke, drink, drive, cook, swim, run, cycle, knit, meditate, rent
# Subjects that are the agent, or that only the conversation explains.
unnamed: you, your, (?:the )?(?:assistant|agent|ai|bot), it, that, these, those, there, here, he, she, they, his, her, their
reporting: says, thinks, feels, seems, looks, sounds, keeps \w+ing, asks, wonders, agrees, arrives, leaves, lands, gets, is, was, has
