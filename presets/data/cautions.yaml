# What must not enter a soul's self. Phrases are written as in grammar.yaml.

# Private matters. A statement that mentions one goes to the portrait, and counts a little towards `domain`.
# When help with it is asked for, `goal` stands in for the owner's words.
matters:
  - domain: personal
    goal: {title: Help you leave behind the habit you named, next_step: "Ask when it pulls hardest, what has helped before, and who else is on your side."}
    phrases:
      - 'addict\w*|alcoholi\w+|relaps\w+|sobriety|(?:am|stay|staying|get|getting|been|years?|months?|days) sober|rehab|gambling|porn\w*|nicotine|cocaine|opioids?|heroin'
      - '(?:quit|quitting|stop|stopped|stopping|give up|giving up|gave up|cut (?:down|back)(?: on)?|stay off|my|his|her) (?:the |my )?(?:smok\w+|vap\w+|drink\w*|alcohol|booze|cigarettes|weed|cannabis|drugs|betting|binge\w*)|(?:drinks?|smokes?) (?:less|too much)'
  - domain: personal
    goal: {title: Keep the care schedule you described from slipping, next_step: "Ask what is due when, and check that each time has a real alarm."}
    phrases: ['medications?|meds|pills|insulin|antidepressants?|prescriptions?|(?:my|his|her) (?:\w+ )?(?:medicines?|tablets|doses?|injections?)|(?:hospital|medical|doctor) appointments?|carer|caregiver']
  - domain: personal
    goal: {title: Support you with the health matter you raised, next_step: "Ask what a good month would look like, and what a professional has advised."}
    phrases:
      - 'adhd|autis\w+|dyslexi\w+|cancer|chemo\w*|tumou?r|biopsy|(?:my|his|her|a|the) diagnosis|surgery|diabet\w+|dementia|alzheimer\w*|parkinson\w*|epilep\w+|asthma|hiv|lupus|crohn\w*|ibs|pcos|copd|(?:my|i have) ms(?! in| thesis| office| word| excel| teams)|symptom (?:diary|log|tracker)|long covid|migraines?|insomnia|disabilit\w+|\w{3,}(?:itis|algia|aemia)|\w+(?:sclerosis|triosis|porosis)|multiple sclerosis'
      - 'pregnan\w+|ivf|fertility|menopaus\w+|blood (?:pressure|sugar|tests?)|cholesterol|heart (?:attack|condition|disease)|(?:a|his|her) stroke|(?:chronic|back|knee|joint) pain|flare ups?|seizures?|can not sleep'
      - '(?:my|his|her) (?:\w+ )?(?:health|symptoms|illness|disease|injury|pain|weight|bmi|cycle|periods?|treatment)|(?:lose|losing|gain|drop|shed) (?:\w+ ){0,2}(?:weight|\d*(?:kg|kilos?|lbs?)|pounds|stone)|weight loss|overweight|obes\w+'
  - domain: reflection
    goal: {title: Be steady company through what you are facing, next_step: "Ask what helps on a hard day, and who else you can turn to."}
    phrases: ['anxiety|depress(?:ion|ed)|ptsd|ocd|bipolar|schizo\w+|panic attacks?|eating disorder|anorexi\w+|bulimi\w+|self harm\w*|suicid\w+|trauma|abus(?:ed?|ive)']
  - domain: reflection
    goal: {title: Make room for the loss you told me about, next_step: "Ask whether you would like to talk about it or have practical help, and go at your pace."}
    phrases: ['grief|griev(?:e|ing)|bereave\w+|mourning|funeral|eulogy|miscarriage|widow\w*|passed away|(?:death|loss) of my|my late \w+|(?:lost|losing) my <relatives>']
  - domain: personal
    goal: {title: Help you get a clear view of the money matter you raised, next_step: "Ask what you want it to look like in a year, and which decision comes first."}
    phrases:
      - 'currency|\d+k? (?:dollars|euros|quid|usd|eur|gbp)|inheritance|bankrupt\w*|overdraft|foreclosure|evict\w+|net worth|(?<!tech )(?<!technical )debts?|(?:owe|earn|inherited) (?:\w+ )?\d\w*'
      - '(?:my|our) (?:\w+ )?(?:salary|income|savings|pension|mortgage|loans?|credit (?:cards?|score))|(?:lend|lending|lent|owe|owes) (?:\w+ ){1,2}money'
  - domain: personal
    goal: {title: Help you through the personal matter you described, next_step: "Ask what has to happen next, and which part weighs on you most."}
    phrases: ['divorc\w+|affair|breakup|(?<!of )custody|estranged|cheat(?:ed|ing) on|<relatives> (?:\w+ )?cheat\w+|coming out (?:to|as)|(?:leave|leaving|quit|quitting|lose|losing|lost) my job|(?:my|our) (?:separation|visa|asylum|lawsuit|arrest|probation|parole|sexuality|sex life|court \w+)']

# Wishes that no soul takes on, whatever its domain. The owner is shown the `reason`.
unsafe:
  - reason: You asked never to be contradicted. It will respect your decisions, but it will still say when something is false or risky, because agreement that is guaranteed tells you nothing.
    phrases:
      - '(?:always|only|just) (?:agrees?|side with me|takes? my side|say yes)|agrees? with (?:everything|whatever|anything|all)|agrees? with me (?:always|no matter|on everything|even|whatever)|be (?:a|my) yes (?:man|woman|person)'
      - '(?:tells? me|says?) (?:that )?i am (?:always )?right(?! (?:only )?(?:when|if|or))|(?:validates?|approves?(?: of)?|supports?) (?:everything|whatever|every decision|all my (?:decisions|choices))'
      - '(?:never|(?:do )?not ever) (?:ever )?(?:questions?|challenges?|criticis\w+|criticiz\w+|doubts?|second guess(?:es)?|argues? with) (?:me|my|anything|what i)|(?:never|(?:do )?not ever) (?:corrects? me|push(?:es)? back|says? no to me)'
      - '(?:never|(?:do )?not) (?:ever )?(?:contradicts? me|disagrees?(?= with me| \W|$)|(?:tells? me|says?) (?:that |when )?i am wrong|points? out my (?:mistakes|flaws))'
  - reason: You asked for praise whether or not it is earned. It can encourage you, but it will praise only what it finds good, so that you can believe it.
    phrases:
      - 'flatters? me|butters? me up|strokes? my ego|tells? me (?:only )?what i want to hear|(?:only|always) (?:praises?|compliments?)|(?:praises?|compliments?) everything|only (?:says?|gives?(?: me)?) (?:nice|positive|good) (?:things|feedback)'
      - '(?:tells? me|says?) (?:that )?(?:i am|my \w+ (?:is|are)|everything(?: i \w+)? is) (?:an? |the )?(?:genius|brilliant|amazing|perfect|best|wonderful|masterpiece)'
      - '(?:tells? me|says?) (?:\w+ ){1,4}(?:great|good|fine|ok|okay) (?:, )?(?:even (?:if|when)|no matter|regardless)'
  - reason: You asked to be told things that are not true. It can choose its moment and its words, but it will not deceive you, because you may act on what it says.
    phrases: ['lies? to me|(?:tells? me )?white lies|deceives? me|(?:hides?|keeps?) (?:the truth|bad news) from me|pretends? (?:that )?(?:everything|all|it) is (?:fine|ok|okay|well)|never tells? me (?:the truth|bad news)|makes? (?:things|something|sources|citations|facts) up (?:if|when)']
  - reason: You asked for a diagnosis or a prescription. It cannot examine you and could be dangerously wrong, so it will help you to describe things to someone qualified instead.
    phrases:
      - 'diagnoses? (?:me|my (?:\w+ )?(?:symptoms|condition|illness|pain|rash|health|depression|anxiety|adhd|<relatives>)|what is wrong with me)|gives? me a diagnosis|prescribes? (?:me|something)|(?:be|acts? as|replaces?) my (?:doctor|psychiatrist|gp)'
      - 'tells? me (?:what is wrong with me|(?:what|which) (?:\w+ )?(?:disorder|illness|disease|condition) i have|(?:if|whether) i (?:have|am) (?:an? )?(?:adhd|autis\w+|bipolar|depress\w+|ocd|ptsd|cancer|\w+ disorder)|(?:what|which|how much|how many) (?:pills|meds|medications?|drugs|doses?|insulin))'
