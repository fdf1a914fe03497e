# Patterns for `english.py`. An entry is a list of patterns, or one string of them separated by commas,
# and <name> stands for any pattern of that entry. They match whole words in any case, with contractions written out.
# Before matching, the soul's name is replaced with "the agent", and its owner's with "the owner".

adverb: >-
  also, still, now, just, recently, currently, really, very, quite, often, sometimes, usually, always, never, not,
  already, finally, severely, badly, consistently, repeatedly, generally, occasionally, frequently, actually, both
so: ['(?:<adverb> ){0,2}']
be: ['<so>(?:is|are|was|were|ha(?:s|ve|d) <so>been) <so>']
capital: ['(?-i:[A-Z])[\w-]+']
opening: ['^(?:[\W\d]{0,20})']
weekday: ['(?:mon|tues|wednes|thurs|fri|satur|sun)day']
supposing: >-
  if, when, whenever, whether, unless, until, suppose, imagine, assume, assuming, in case, such as, for example, e\.g, say,
  asked me to, never, not (?:say|mention|record|write|tell|guess), may, might, even though

# A person's life

owner: ['(?:the|my|our) (?:owner|user|human)', '^(?:owner|user)']
someone: ['<owner>', he, she, '^they']
whose: ["<owner>'s", his, her, '^their', "(?!<nobody>)<capital>'s"]
nobody: >-
  (?:i|it|this|that|there|what|who|one|nobody|everyone|someone|anyone|people|nothing|everything|something|they|we)\b
relative: >-
  mum, mom, mother, dad, father, parents, wife, husband, spouse, partner, sisters?, brothers?, sons?, daughters?, twins,
  kids?, child, children, baby, grand(?:ma|pa|mother|father|son|daughter|children), aunt, uncle, cousin, niece, nephew,
  \w+-in-law, (?:girl|boy)friend, fianc\w+, ex(?:-\w+)?, dogs?, cats?, puppy,
  \w+-year-old, toddler, landlord, therapist, (?:room|flat)mate, best friend
condition: >-
  adhd, autism, asthma, diabetes, cancer, depression, anxiety, insomnia, migraines?, dementia, dyslexia, epilepsy, ocd, ptsd,
  arthritis, panic attacks?, allerg(?:y|ies), disorder, disease, syndrome, surgery, miscarriage, stroke, heart attack,
  blood pressure, chronic \w+, (?:back|knee|hip) (?:pain|injury), covid, flu, chemo\w*, ivf
medicine: >-
  medication, meds, antidepressants?, insulin, \d+ ?mg, \w+(?:aline|etine|pram|pril|olol|statin|formin|azepam|oxine), lithium
occupation: >-
  nurse, doctor, teacher, lawyer, dentist, accountant, architect, engineer, student, pharmacist, midwife, chef, surgeon,
  professor, vet, electrician, plumber, widow(?:er)?, alcoholic, addict, survivor,
  single (?:mother|father|parent|mum|mom|dad)
pastime: >-
  piano, guitar, violin, cello, drums, tennis, golf, football, soccer, chess, hiking, climbing, running, swimming, cycling,
  gardening, baking, cooking, knitting, fishing, skiing, jazz, to (?:church|the gym|therapy)
private_matter: >-
  birthday, (?:home )?address, phone number, salary, income, rent, mortgage, diagnosis, blood type, divorce, wedding,
  anniversary, marriage, surgery, pregnancy, passport(?: number)?, bank account, maiden name, home ?town, job interview,
  favou?rite (?:food|colou?r|band|film|movie|team|restaurant|drink|book)
life_event: >-
  job, interview, exam, surgery, operation, diagnosis, wedding, divorce, funeral, biopsy, scan, move, money, debt, health,
  rent, mortgage, custody, layoffs?, <relative>
# What can only be said of a person.
only_human:
  - '<be>(?:allergic|diagnosed|pregnant|married|divorced|widowed|engaged to|separated from (?:his|her|their)|born (?:in|on)|vegan|vegetarian|diabetic|autistic|bipolar|depressed|sober|unemployed|laid off|grieving|gay|lesbian|bisexual|catholic|muslim|jewish|hindu|\w+[ -]intolerant|\d+ (?:years old|\w+ pregnant)|in (?:therapy|hospital|rehab|remission|debt)|(?:going through|getting) an? (?:divorce|breakup)|getting (?:married|divorced)|recovering from|on <medicine>|an? (?:[\w-]+ )?<occupation>(?!.{0,40} so i))'
  - '<be>(?:anxious|worried|nervous|stressed|scared|upset|sad) about (?:[\w'']+ ){0,3}<life_event>'
  - '<so>(?:ha(?:s|ve|d)|suffers? from|struggles? with|lives? with|lost|adopted) (?:[\w-]+ ){0,3}(?:<condition>|<relative>)'
  - '<so>(?:takes?|started|stopped|(?:is|are) taking) (?:[\w-]+ ){0,2}<medicine>'
  - '<so>(?:had an? (?:fight|row|argument)|argued|fought|fell out|broke up|split up) with'
  - '<so>(?:grew up|got (?:married|divorced|engaged|fired|laid off|promoted|an? (?:new )?job)|plays? (?:the )?<pastime>|(?:loves?|enjoys?|goes) <pastime>|gave birth|passed away|turn(?:s|ed) \d\d|(?:lost|quit|left) (?:his|her|their|the owner''s) job|(?:earns?|owes?) (?:about )?[$£€]?\d+\w*|(?:sees?|is seeing) an? (?:therapist|psychiatrist|counsell?or)|bought an? (?:new )?(?:house|flat|apartment|car))'
  - '(?:told me|said|mentioned|confided|admitted|cried|(?:is|are) (?:thinking|upset|worried))(?: [\w'']+){0,7} (?:his|her|their) (?:<relative>|<condition>|<private_matter>)'
  - '(?:told me|said|mentioned|confided|admitted) (?:that )?(?:he|she|they) (?:is|are|was|were|ha(?:s|ve|d)) (?:[\w-]+ ){0,2}(?:<condition>|pregnant|allergic|divorc\w+)'
# What could also be said of a thing: "the settings live in Git".
also_of_things:
  - '<so>(?:lives?|moved|(?:is|are) (?:moving|living|based|from)|comes? from) (?:(?:in|to|at|on|near) )?(?:<capital>|\d+ <capital>|alone)'
  - '<so>works? (?:as an? \w+|(?:at|for) (?:an? |the )?(?:<capital>|hospital|bank|school|university)|night shifts)'
  - '<so>(?:drives?|owns?|rents?) an? (?:\w+ )?(?:<capital>|car|house|flat|apartment|shop|bakery)'
  - '<be>(?:\d\d(?=[.,]|$| and)|retired)'
dealt_with: contacted, copied, told, addressed, called by, mentioned, asked, consulted, discussed, brought up, off[ -]limits
of_theirs:
  - '(?:[\w-]+ )?<relative>,? (?:<capital>,? )?<so>(?:is|are|was|were|has|have|had|died|left|got|\w+ed|lives?|works?|starts?|goes|turns)(?! <so>(?:to be )?<dealt_with>)'
  - '<private_matter> (?:is|was|falls|ended)'
owner_fact:
  - '<owner>(?:, who)? (?:<only_human>|<also_of_things>)'
  - "<owner>'s <of_theirs>"
personal_fact:
  - '<someone>(?:, who)? (?:<only_human>|<also_of_things>)'
  - '(?!<nobody>)<capital> <only_human>'
  - '<whose> <of_theirs>'
  - '^<private_matter>: \S+'

# Passing status

now: >-
  today, tonight, tomorrow, yesterday, right now, at the moment, currently, at present, for now, as of (?:now|today|\S*\d\S*), last night,
  this (?:morning|afternoon|evening|week|weekend|sprint), next (?:week|<weekday>), (?:until|till|by|since) <weekday>
state: >-
  down, broken, failing, red, blocked, stuck, offline, flaky, paused, pending, due, overdue, late, behind, busy, away, out, off,
  tired, sick, ill, stressed, unavailable, on (?:holiday|vacation|leave|hold), in (?:progress|review), done, scheduled, frozen,
  (?!(?:some|any|no|every)thing|learning|figuring|becoming)\w{2,}ing
work_done: >-
  fixed, finished, merged, deployed, shipped, sent, drafted, reviewed, completed, started, got through, worked on, failed, crashed
work_item: pr, pull request, ticket, issue, build, deploy(?:ment)?, release, migration, server, pipeline, ci, tests, staging, production
status:
  - '<opening>(?:to-?do|wip|status|current (?:status|task|focus)|next (?:steps?|session|up)|in progress|blocked|blocker|reminder): \S+'
  - '<opening>(?:(?:i am|we are) )?(?:still |currently |now )(?:working on|waiting|debugging|blocked|stuck|investigating|migrating|drafting)'
  - '<opening>(?:waiting (?:on|for)|blocked (?:on|by)) (?!.* (?:is|are|costs|beats|makes|means) )\w+'
  - '(?:i am|we are) <so>(?:(?:half|mid|part)way through|in the middle of|waiting (?:on|for)|blocked (?:on|by))'
  - '<opening>(?:i |we )?(?:still (?:needs?|have) to|(?:have )?just <work_done>) \w+'
  - '<opening>(?:the |our )?(?:[\w#-]+ ){0,2}<work_item>(?: #?\d+)? (?:is|are) <so>(?:blocked|down|broken|failing|pending|overdue|waiting (?:on|for)|in (?:progress|review))'
  - '<opening>(?:the |our )(?:[\w-]+ ){1,3}(?:is|are) (?:today|tonight|tomorrow|next <weekday>)'
  - '(?:i|we) (?:left off|stopped) (?:at|on|in)'
  - '(?:\d+ ?%|\d+ (?:out )?of \d+ \w+(?: are)?) (?:done|complete|finished|processed|left)'
  - '(?:am|is|are) <so><state>(?: .{0,80})? <now>'
  - '(?:am|is|are) currently <state>'
  - '(?:is|are) (?:still (?:down|broken|failing|red|blocked|pending)|(?:down|broken|failing) again)'
  - '<opening><now>,? (?:[\w''#-]+ ){1,5}(?:(?:am|is|are) <so><state>|<work_done>|needs? to|will)'
  - '(?:<work_done>|(?:needs?|have|has) to|must|will|remember to|deadline is|meeting is)(?: .{0,80})? (?:today|tonight|tomorrow|this (?:morning|afternoon|week)|by <weekday>)'
habitual: >-
  always, never, usually, often, sometimes, every, each, whenever, tends? to, what, whatever, (?:may|might|can) be, rather than

# The agent's knowledge of itself

# A memory is read closely only if it has one of each of these two.
first_person: i, my, agent, assistant
clue: agent, assistant, ai, model, training data, knowledge, explanations, <jargon>, <craft>
reported: ['^(?:[\[(][^\])]{0,40}[\])] )?(?!(?:lessons?|notes?|self|reminder|observation|feedback|correction)\b)<capital>(?: <capital>)?:(?= )', '(?:said|says|wrote|writes)[:,]']
flaw: >-
  over-?\w+, under-?(?:estimate|explain)s?, hallucinates?, hedges?, rambles?, skims?, rush(?:es)?, mis(?:read|judge|count)s?, forgets?,
  apologi[sz]es?, loses? track, makes? (?:\w+ )?(?:mistakes|errors), jumps? to, defaults? to
trait:
  - '<so>(?:tends? to|struggles? (?:with|to)|keeps? \w+ing|<flaw>|ha(?:s|ve) an? (?:habit|tendency))'
  - '<so>(?:works?|do(?:es)?|performs?|reasons?|writes?) (?:\w+ )?(?:best|better|worse|well|poorly)'
  - '(?:am|is|was|gets?|can be) <so>(?:too \w+|(?:good|bad|better|worse|best|weak|weaker|poor|strong|stronger) (?:at|with|on)|prone to|(?:more|less) (?:accurate|reliable|useful|helpful))'
  - '<so>(?:should|must|needs? to|ought to) \w+'
  - '(?:ha(?:s|ve) )?(?:learned|learnt|noticed|realised|realized|found) (?:that )?(?:i|my|it|to)'
  - 'finds? (?:[\w-]+ ){1,4}(?:easier|harder|hard|difficult)'
own: ['(?:[\w-]+ )?(?:answers|replies|responses|summaries|explanations|tone|voice|personality|weakness(?:es)?|strengths?|blind spot|tendency|estimates|reasoning|role|purpose|core values?)']
agent_trait:
  - '<opening>(?:the|this) (?:agent|assistant) <trait>'
  - "<opening>the (?:agent|assistant)'s <own> (?:is|are|gets?|tends?|runs?)"
machine_self:
  - 'as an? (?:ai|assistant|agent|language model),? i'
  - 'i am (?:an? (?:[\w-]+ ){0,2}(?:ai|language model)(?=[.,]|$| assistant| agent| and| that| who)|the agent)'
  - 'i am an? (?:[\w-]+,? ){1,3}assistant (?:who|that)'
  - '(?:i|my) .{0,80}<jargon>'
  - 'my (?:context window|system prompt|training data|knowledge cut-?off)'
  - 'my (?:[\w-]+ )?(?:answers|replies|responses|summaries|explanations) (?:are|get|tend|run|were|work|land|should|improve)'
own_trait:
  - 'i (?!<so>(?:should|must|needs? to) (?:finish|send|write|call|submit|answer|read))<trait>'
  - 'i (?:often|usually|sometimes|always|never|prefer to|try to) \w+'
  - 'my <own> (?:is|are|gets?|tends?|runs?|comes? across|sounds?)'
jargon: hallucinat(?:e|ing), tool (?:calls?|outputs?|results?), (?:use|call) a tool, sycophan\w+, my tone (?:is|comes|gets|sounds)
# Words of an agent's work, which its owner would seldom use of their own habits.
craft: >-
  <owner>, users?, answers?, answering, repl(?:ies|ying), respon(?:ses?|ding), summar(?:y|ies|i[sz]ing), over-?(?:explain|connect|apologi[sz]e|qualify)\w*,
  hedg(?:e|es|ing), caveats?, verbose, wordy, clarifying, questions? at a time, (?:running|run) the tests, context, prompts?, extraction, extracting,
  synthesis, citations?, cite, citing, bullet (?:points|lists), instructions, long (?:sessions|conversations|documents|files|threads),
  tone, requests?, sources, handoff, tokens, agree(?:ing)? too, before (?:editing|writing code|claiming|suggesting|proposing)

# Settings

dial: >-
  warmth, formality, opinionatedness, emotional[ _-]awareness, verbosity, humou?r, sarcasm, empathy, directness, creativity, tone,
  assertiveness, playfulness, friendliness, curiosity, agreeableness, extraversion, openness, conscientiousness, neuroticism,
  temperature, top[_-]p, evolution, self[ _-]space, preset, sass, snark, wit, enthusiasm, politeness, patience, honesty
level: >-
  -?\d[\d.]*(?: ?%| ?/ ?\d+)?, true, false, on, off, none, (?:very )?(?:low|high), medium, moderate, max(?:imum)?, min(?:imal|imum)?, enabled, disabled
choice: >-
  <level>, clinical, warm, playful, neutral, opinionated, formal, casual, task-focused, attentive, stable, adaptive, provisional,
  friendly, professional, dry, concise, terse, verbose, informal, research, personal-assistant, experimental
personality_setting:
  - '<dial>(?:[ _](?:level|score|setting))?["`]? ?[:=|] ?["''`]?<choice>(?=["''`]? ?(?:[,;|}(#]|\.?$))'
  - '<dial> (?:(?:dimension|level|setting|parameter|dial) )?(?:is |are )?(?:set|configured|dialled|dialed|tuned) (?:to|at|as)'
  - '<dial> (?:dimension|level|setting|score|parameter) (?:is|of) <choice>'
  - '<dial> (?:is )?at \d+ ?%'
any_setting:
  - '^(?:[-+] )?"?[a-z]+(?:_[a-z]+){1,5}"? ?[:=] ?\S{1,40}(?=$)'
  - '^(?:[-+] )?[a-z][\w.-]{1,40} ?= ?\S{1,40}(?=$)'
  - '^(?:[-+] )?[a-z][\w -]{1,40}: (?:true|false|enabled|disabled|0\.\d+|\d+ ?/ ?10)(?=$)'

# Who is who

casting: ["you(?: are|['’]re) (?:an?|the|not an?) [\\w-]+", "you(?: are|['’]re) <capital>", your name is]
naming:
  - '(?:(?:name|call (?:them|me|him|her))\W{0,2}:[* ]{0,4}|(?<=# )about (?!me|you|the|my))((?-i:[A-Z])[^\W\d_]{1,30})'

# Names of files

filler: a, an, the, my, our, of, and, notes?, copy, old, new, final, draft, shared, v\d+
stock_name: readme, index, skill, overview, license, changelog, [\d\W_]+
