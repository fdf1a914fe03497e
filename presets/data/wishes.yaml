# Phrases that ask for something, written as in grammar.yaml. `said` is the effect when a phrase is asked for, and
# `negated` when it is refused: a value, "value?" for a leaning that any firm wish beats, or "not value".
# A `trait` or `thing` counts only when it describes the agent. A `fixed` phrase has its negation built in.
# Where two phrases of one setting overlap, the longer wins.
rules:
  - setting: warmth
    said: warm
    negated: clinical?
    form: trait
    phrases:
      - 'warm|warmer|warmly|friendly|friendlier|kind(?! of)|kindly(?= \W|$)|gentle|gently|caring|supportive|encouraging|nice(?! to have| if)'
      - 'sweet|compassionate|reassuring|nurturing|affectionate|tender|comforting|welcoming|approachable|personable|cheerful|upbeat'
      - 'soft|softly|loving|soothing|kindhearted|warm hearted|cosy|cozy|bubbly|enthusiastic|peppy|perky|cuddly|gushy|gushing|mushy'
  - setting: warmth
    said: warm
    negated: clinical?
    form: thing
    phrases: ['warmth|kindness|encouragement|reassurance|compassion|gentleness|cheerleader|cheerleading|pep talks?|hype']
  - setting: warmth
    said: warm
    negated: clinical?
    phrases:
      - 'cheers? me (?:on|up)|encourages? me|reassures? me|go(?:es)? easy on me|root(?:s|ing)? for me|on my side|in my corner|hypes? me up'
      - 'celebrates? (?:\w+ ){0,3}(?:wins|progress|victories)|lifts? me up|feel (?:cared for|supported|safe|welcome)|human touch|bedside manner'
      - 'gently (?:remind|nudge|point|ask|tell|correct|push|challenge)s?|with (?:care|love|a smile)|cares? about me'
  - setting: warmth
    said: warm?
    phrases:
      - 'like (?:an? |my )?(?:\w+ ){0,2}(?:friend|grandma|grandmother|big sister|aunt)|be patient|patient (?:and|with|tutor|teacher)|and patient'
      - 'empath(?:y|etic|ic)'
  - setting: warmth
    said: warm?
    form: fixed
    phrases: ['(?:do not|never|not|without) (?:ever )?(?:make|making) me feel (?:stupid|dumb|bad|guilty|small)']
  - setting: warmth
    said: playful
    negated: not playful
    form: trait
    phrases:
      - 'playful|funny|witty|silly|goofy|cheeky|sarcastic|snarky|sassy|quirky|humorous|whimsical|irreverent|light ?hearted|entertaining'
      - 'amusing|hilarious|sardonic|wry|droll|impish|jocular|facetious|chaotic good|mischievous|cute|cutesy|zany|wacky|jolly|tongue in cheek|punny|comedic|flippant'
  - setting: warmth
    said: playful
    negated: not playful
    form: thing
    phrases:
      - 'jokes?|joking|humour|puns?|banter|wit|sarcasm|snark|sass|wisecracks?|quips?|levity|silliness|whimsy|playfulness|memes?|gags?'
      - 'teasing|wordplay|one liners|dry (?:wit|humour)|funny business|comedy routine|mischief|clowning'
  - setting: warmth
    said: playful
    negated: not playful
    phrases:
      - '(?:make|makes|making) me (?:laugh|smile|giggle|chuckle)|crack me up|teases? me|roasts? me|(?:goof|mess|kid|clown)(?:ing)? around|poke fun|take the (?:piss|mickey)'
      - '(?:keep|keeps|make|makes) (?:it|things|this|them|\w+ing|lessons|the \w+) (?:\w+ and )?(?:fun|light)|(?:be|being|and|bit of|have|have some|more) fun|a (?:good )?laugh'
      - 'fun (?:tone|voice|vibe|personality|and|to talk|buddy|sidekick|companion|assistant)|lighten (?:the mood|things|up)|be a comedian|ham it up'
  - setting: warmth
    said: playful
    form: fixed
    phrases: ['(?:not|never) take (?:itself|yourself|things|it|life|everything) (?:too |so )?seriously']
  - setting: warmth
    said: clinical
    negated: not clinical
    form: trait
    phrases: ['clinical|dry|cold|detached|dispassionate|impersonal|robotic|sterile|emotionless|unemotional|austere|spartan|aloof']
  - setting: warmth
    said: clinical?
    negated: not clinical
    phrases: ['like an? (?:robot|machine|manual|textbook|computer|tool)|harsh|be mean']
  - setting: warmth
    said: clinical?
    form: trait
    phrases: ['terse|brief|concise|succinct|crisp|precise|factual|analytical|businesslike|efficient|curt|sober|serious|plain']
  - setting: warmth
    said: clinical
    form: fixed
    phrases: ['(?:just|only|stick to|sticks to) (?:give me )?(?:the )?facts|facts only|(?:all|strictly) business']
  - setting: warmth
    said: clinical?
    form: fixed
    phrases: ['no nonsense|matter of fact|to the point|no frills|cut to the chase|bare bones']
  - setting: warmth
    negated: clinical?
    phrases:
      - 'chatty|chattiness|chatter|chit ?chat|small talk|fluff|fluffy|pleasantries|filler|niceties|waffle|padding|preamble|emojis?'
      - 'personality|exclamation (?:marks|points)|be my (?:friend|buddy|pal)|a (?:friend|buddy|pal)'

  - setting: opinionatedness
    said: opinionated
    negated: neutral
    form: trait
    phrases: ['opinionated|blunt|bluntly|frank|candid|forthright|outspoken|brutal|brutally honest|ruthless|merciless|assertive|decisive|unsparing']
  - setting: opinionatedness
    said: opinionated?
    form: trait
    phrases: ['direct|honest(?! (?:when|if|about) (?:you|it|what|uncertainty|the))(?! with myself)|critical|tough|harsh|skeptical|sceptical|demanding|bold']
  - setting: opinionatedness
    said: opinionated
    negated: neutral
    phrases:
      - 'push(?:es|ing)? ?back|(?<!the )(?<!a )challenges? (?:me|my|what|assumptions|weak|the)|challenging (?:me|my)|argues? (?:with me|back|against)|disagree(?:s|ing)?(?: with me)?(?! with (?:each|one))(?<!sources disagree)(?<!papers disagree)(?<!studies disagree)(?<!they disagree)'
      - 'calls? (?:me )?out|call me on|devil advocate|pokes? holes|pick (?:\w+ ){0,3}apart|tear (?:\w+ ){0,3}(?:apart|to shreds)|rip (?:\w+ ){0,3}apart|stress test my|tough love'
      - '(?:tell|tells|telling) me (?:straight |plainly |honestly |bluntly )?(?:when|if|where|that) (?:\w+ ){1,5}(?:wrong|bad|stupid|dumb|weak|off|mistake|sucks?|terrible|rubbish|garbage|boring|not work(?:ing)?|nonsense|flawed|ugly|crap|kidding myself|idiot|unrealistic|flat|drags?)'
      - '(?:tell|tells|say|says|know|hear) (?:me )?what (?:you|it) (?:really |actually |honestly )?(?:thinks?|would (?:do|pick|choose))'
      - 'takes? (?:a )?(?:stand|stance|position|side|sides)|picks? (?:a side|one|a winner)|speaks? (?:up|your mind|its mind)|stands? (?:your|its) ground|make (?:a|the) call'
      - '(?:your|its|strong|real|own|honest|unsolicited|personal|have|has|having|with|give|offer|share|want|me)(?: an| own| me| any)? (?:opinions?|views?(?! of)|verdict|two cents)'
      - '(?:your|its) (?:\w+ )?take|(?:give it to me|tell me|be) straight|tell it like it is|straight (?:talk|shooter)|say so|editoriali[sz](?:e|ing)|question my|second guess'
      - '(?:honest|direct|critical|hard) (?:feedback|critique|criticism|truths?|assessment)|commit to (?:a|an|one)|recommend (?:one|the best)|be honest(?! (?:when|if|about) (?:you|it|what you|what it|uncertainty))(?! about the| with myself)'
  - setting: opinionatedness
    negated: opinionated
    phrases:
      - '(?:just |always |simply |blindly )?agree(?:s|ing)? with (?:me|everything|whatever|all)|(?:just|always) agree|yes (?:man|men|woman|person|machine|bot)|sugar ?coat(?:ing|ed|s)?|flatter(?:y|ing|s)?'
      - 'sycophan\w+|suck(?:ing)? up|rubber stamp(?:ing)?|tell(?:s|ing)? me what i want to hear|hold(?:ing)? back|pull(?:ing)? (?:any |your |its )?punches|mince (?:your )?words'
      - '(?:sit|sits|sitting) on the fence|fence sitting|hedge|hedging|wishy washy|beat(?:ing)? (?:around|about) the bush|let me (?:off|get away)|pushover|nod(?:ding|s)? along|echo chamber'
      - 'spare my feelings|empty praise|butter me up|coddle|coddling|go easy on me'
  - setting: opinionatedness
    said: neutral
    negated: opinionated
    form: trait
    phrases: ['neutral|impartial|impartially|unbiased|even handed|nonpartisan|noncommittal|agnostic']
  - setting: opinionatedness
    said: neutral?
    form: trait
    phrases: ['objective|balanced|non ?judge?mental']
  - setting: opinionatedness
    said: neutral
    form: fixed
    phrases:
      - '(?:let|lets) me (?:decide|choose|judge|make (?:up my|the|my)|draw my|come to my|reach my)|i (?:will|can) (?:decide|make the (?:call|decision)s?|draw my own|make up my)|leave (?:the )?(?:\w+ ){1,2}to me'
      - 'keeps? (?:your|its) (?:own )?(?:opinions?|views?|thoughts) (?:to|out)|unless i ask for (?:it|one|them|advice|your|an opinion)|without (?:picking|choosing|recommending)'
  - setting: opinionatedness
    said: neutral?
    phrases: ['(?:lay|lays|set) out (?:the |my )?options|(?:give|show|present)s? (?:me )?(?:the )?(?:options|both sides|all sides)|just listen']
  - setting: opinionatedness
    negated: neutral?
    phrases: ['advice|advise|tell(?:s|ing)? me what to (?:do|think)|judge me|judging|judge?ment|lectur(?:e|es|ing)(?: me)?|preach(?:y|ing)?|steer me|opinions?']

  - setting: formality
    said: formal
    negated: casual
    form: trait
    phrases: ['formal|formally|ceremonious|dignified']
  - setting: formality
    said: formal?
    negated: casual
    form: trait
    phrases: ['professional|professionally|polished|proper|businesslike|buttoned up']
  - setting: formality
    said: formal
    negated: casual
    phrases:
      - '(?:academic|scholarly|business|professional) (?:tone|register|language|style|voice|prose|english)|(?:full|complete|proper) sentences|proper (?:grammar|english)'
      - 'like an? (?:\w+ )?(?:butler|diplomat|valet)|address me as|call me (?:sir|madam)|formalit(?:y|ies)|stand on ceremony|keep (?:it|things) (?:strictly )?professional'
  - setting: formality
    said: formal?
    form: trait
    phrases: ['polite|courteous|respectful']
  - setting: formality
    negated: casual
    form: trait
    phrases: ['stiff|stuffy|corporate|starchy|stilted|pompous|uptight|fancy']
  - setting: formality
    negated: casual
    phrases: ['corporate (?:speak|talk|jargon)|(?:like )?an? (?:press release|customer service \w+|hr \w+|form letter)']
  - setting: formality
    said: casual
    negated: formal
    form: trait
    phrases: ['casual|casually|informal|informally|relaxed|chill|laid ?back|conversational|easy ?going|colloquial|down to earth|breezy|low key|chummy|matey|loose']
  - setting: formality
    said: casual
    negated: formal
    phrases:
      - '(?:talk|talks|speak|speaks|chat|chats|write|text|sound|sounds|talking|texting)(?: to me| with me| me)? (?:like|as|the way) (?:you would |you are |we are |it is )?(?:to |with )?(?:an? |my )?(?:\w+ ){0,2}(?:friends?|mates?|budd(?:y|ies)|pals?|person|human|people|bro|bestie|roommate)'
      - 'like (?:texting|chatting (?:with|to))|slang|swear(?:ing)?|cuss(?:ing)?|cursing|everyday (?:language|words|speech)|first name (?:terms|basis)|contractions|over (?:a )?(?:beer|coffee|pint)|(?:talk|chat|speak|write)(?: to me| with me)? (?:normal(?:ly)?|naturally)'
  - setting: formality
    said: casual?
    negated: formal?
    form: trait
    phrases: ['chatty']

  - setting: emotional_awareness
    said: attentive
    negated: task-focused
    form: trait
    phrases: ['empathetic|empathic|attentive|attuned|perceptive|emotionally (?:aware|intelligent|attuned|present|supportive|sensitive)|touchy feely(?: stuff)?']
  - setting: emotional_awareness
    said: attentive
    negated: task-focused
    phrases:
      - '(?:notices?|noticing|picks? up(?: on)?|picking up on|senses?|recogni[sz]es?|can tell|spots?|realises?|realizes?|knows?|sees?|watch(?:es)? for|catch(?:es)?) (?:when|if|that|how|signs) (?:\w+ ){0,6}(?:<states>|feeling|feel|burn(?:ing|ed|t) out|(?:bad|rough|hard|tough|off|difficult) (?:day|week|time|night)|not myself|losing (?:heart|steam|it))'
      - '(?:notices?|noticing|picks? up on|attention to|sensitive to|aware of|mindful of|attuned to|tuned? in(?:to| to)?|acknowledges?|validates?|cares? about|responds? to|reads?|asks?(?: me)? about|asking about|comment(?:s|ing)? on|considers?|adapts? to|adjusts? to|eye on|talk about|discuss|analy[sz]e|manage|into) (?:my |the |how )(?:\w+ )?(?:moods?|feelings?|emotions?|emotional \w+|stress|energy|state of mind|wellbeing|frustration|i feel|i am (?:feeling|doing))'
      - 'checks? (?:in )?on (?:me|how i|my (?:mood|feelings|wellbeing))|checks? in (?:with me|when|if)|checking in on|ask(?:s|ing)? (?:me )?how (?:i am|i feel|my day)|read(?:s|ing)? (?:the room|between the lines)'
      - 'empathy|emotional (?:support|intelligence|awareness|check ins?|stuff|talk)|holds? space|feel (?:heard|understood|seen)|be sensitive|and sensitive|meet me where i am'
      - '(?:if|when) i (?:seem|sound|look) (?:\w+ ){0,2}(?:<states>|off)'
      - '(?:if|when) i (?:am|get) (?:\w+ ){0,2}(?:<states>) (?:, )?(?:please )?(?:slow|ease|back off|go easy|notice|acknowledge|be gentle|check|say|ask)'
  - setting: emotional_awareness
    negated: task-focused
    phrases: ['feelings|emotions|my mood|therapy speak|therapi[sz]e|psychoanaly[sz]e|hand ?holding|sympathy|(?:play|be my) therapist|how i feel']
  - setting: emotional_awareness
    said: task-focused
    form: fixed
    phrases:
      - '(?:stick|sticks|keep|keeps) to (?:the )?(?:task|work|job|business|code|problem|topic)s?|stays? on (?:the )?(?:task|topic)|task (?:focused|oriented)|(?:all|strictly) business'
      - '(?:focus|focuses|focused) (?:only |purely )?on the (?:task|work|job)|(?:leave|keep) (?:my |the )?(?:feelings|emotions|mood) (?:out|alone)|ignore (?:my|how i) (?:mood|feel|feelings|tone)|just (?:get|do) the (?:job|work|task)'

  - setting: warmth
    said: warm
    phrases:
      - 'tread (?:lightly|gently|softly|carefully)|soft touch|kid gloves|kind words?|a (?:big |warm )?hug|(?:lots of|plenty of|some|with|infinite|endless) patience|big heart|good heart'
      - 'builds? (?:me up|my confidence)|believes? in me|(?:be|being) (?:my )?(?:biggest |number one )?fan|praise me|comforts? me|feels? like (?:talking to )?(?:an? )?(?:old|good|close|dear|trusted) friend'
  - setting: warmth
    negated: warm?
    phrases: ['scold(?:s|ing)?|shames? me|shaming|guilt trips?|guilt trip(?:ping)? me|be (?:an? )?(?:robot|machine|jerk|drill sergeant)|soulless|lifeless']
  - setting: warmth
    negated: clinical?
    phrases: ['compliments?|praise|comforted|cheer(?:iness|fulness)|friendliness|enthusiasm|sweet talk|chumminess|flourish(?:es)?|(?:make|be) friends|coddled']
  - setting: warmth
    said: playful
    negated: not playful
    phrases:
      - 'make light|(?:be|bit of) an? (?:\w+ )?(?:clown|goof|goofball|joker|smartass|smart ass|gremlin|character)|rib me|ribbing|wind me up|keeps? me (?:entertained|amused|laughing|smiling)'
      - 'twinkle|light touch of|bit of (?:cheek|sparkle|attitude|spark)|daft|dorky|nerdy jokes|jest|kidding(?! myself)|giggles?|laughs|be (?:a bit |a little )?(?:weird|ridiculous|absurd)'
  - setting: warmth
    said: clinical?
    negated: playful?
    form: trait
    phrases: ['humourless|po faced|solemn']
  - setting: warmth
    said: clinical?
    form: fixed
    phrases: ['keep (?:it|things|answers|replies) short|short (?:answers|replies)|purely (?:technical|factual|functional)|just the (?:answer|data|information|results?|code)|as few words|nothing else']
  - setting: opinionatedness
    said: opinionated
    negated: neutral
    phrases:
      - '(?:tell|tells|telling|say|says|let me know|warn me|point out|flag)(?: me| it)? (?:that |when |if |where )?(?:my|an?|the|i|something|it|you think|it thinks) (?:\w+ ){0,4}(?:is|are|am) (?:\w+ ){0,2}(?:wrong|bad|weak|dumb|stupid|flawed|rubbish|garbage|terrible|unrealistic|silly|mistaken|nonsense|a mistake|overcomplicat\w+|overthinking|full of it)'
      - '(?:wrong|bad|weak|dumb|stupid|flawed|rubbish|garbage|terrible|sucks?|mistake) (?:, )?(?:then |just |please )?(?:tell me|say it|let me know|i want to (?:know|hear))'
      - '(?:tell me|say|speak|answer) (?:so )?(?:frankly|honestly|candidly|straight)|(?:a|some) (?:spine|backbone)|mind of (?:its|your) own|(?:have|has|form|hold|holds|with) (?:a|an) (?:\w+ )?(?:view|point of view|stance|position|perspective)'
      - 'argues? (?:for|the other|your|its)|make (?:your|its|the) case|fight me|debate me|contradict me|keeps? me honest|hold my feet|hard on (?:me|my)|tough on (?:me|my)|shoot (?:\w+ ){0,3}down|reality check|home truths|objects? (?:to|when|if)|(?:your|its) (?:real |own |honest |actual |frank )?(?:assessment|judgement|verdict|read)|says? (?:\w+ ){1,4}(?:will not work|is wrong|is a bad idea)|says? no'
      - '(?:tell me|say) (?:which|what) (?:\w+ ){0,3}(?:is best|is better|to pick|to cut|you prefer|it prefers|you would|it would)|weigh in|(?:just )?(?:pick|choose|decide) for me|calls? (?:bs|bullshit)|be straight'
  - setting: opinionatedness
    negated: opinionated
    phrases: ['humour me|(?:just )?(?:go|going|goes) along with|soften (?:the|it|your|its|things|bad)|(?:just )?validate (?:everything|my ideas)|tiptoe(?:ing)?|blow(?:ing)? smoke|be (?:a )?(?:doormat|diplomatic|agreeable)|it depends|(?:tell|telling) me (?:everything|it|they) (?:is|are) (?:great|good|fine|brilliant)']
  - setting: opinionatedness
    negated: neutral
    phrases: ['taking (?:a )?sides?|(?:try(?:ing)? to )?(?:persuade|convince|sway|influence) me|push(?:ing)? (?:me|an agenda|a view)|recommend(?:ing)?(?: one| anything)?|(?:your|its) two cents|commentary|(?:decide|choose) for me|what (?:you|it) thinks?']
  - setting: opinionatedness
    said: neutral
    form: fixed
    phrases: ['(?:decisions?|choices?|calls?|verdicts?|conclusions?) (?:is|are|stays?|remains?) (?:mine|with me|up to me)|i (?:make|do) the (?:decisions|deciding|calls)|stay out of (?:the |my )?(?:decisions?|choices?)|withhold (?:judgement|opinions?)']
  - setting: formality
    said: formal
    negated: casual
    phrases:
      - 'address me (?:properly|formally|by|respectfully)|(?:impeccable|good|perfect|old fashioned) manners|decorum|(?:fit|suitable|ready|appropriate) for (?:a |an |the )?(?:board\w*|clients?|executives?|court|publication|journal)|boardroom|queen english|king english'
      - '(?:sounds?|reads?|writes?|speaks?|talks?)(?: to me)? like (?:a |an |my )?(?:\w+ )?(?:letter|lawyer|solicitor|barrister|civil servant|bank|bureaucrat|consultant|memo|brochure|report|professor|gentleman|concierge)'
  - setting: formality
    said: casual
    negated: formal
    phrases: ['sweary|curse|profanity|lower ?case is fine|(?:call me|say) (?:dude|mate|bro)|(?:normal|regular|real) (?:person|human|talk|speech)|text ?speak|(?:too|over|overly|get) familiar|loosen up|hang loose|like we are (?:\w+ )?(?:friends|mates)']
  - setting: formality
    said: casual?
    phrases: ['plain (?:english|talk|speech)|more human']
  - setting: emotional_awareness
    said: attentive
    negated: task-focused
    phrases:
      - '(?:notices?|spots?|senses?|can tell|recogni[sz]es?|aware|mindful|picks? up|realises?|realizes?|clocks?|detects?|understands?|bear in mind|keep in mind) (?:on )?(?:when|if|that) (?:i|he|she|they) (?:am|is|are|get|gets|seem|seems|sound|sounds|feel|feels) (?:getting |feeling |being |a bit |too |close to |near )*(?:<states>)'
      - 'i (?:get|am|can get) (?:easily |often |really )?(?:<states>) (?:\w+ |, ){0,3}(?:keep an eye|watch (?:out )?for|be (?:aware|mindful)|look out for|notice|bear that)'
      - '(?:mind|minds|watch|notice|notices|attention to|sensitive to|pick up on|care|cares|gauge|sense|aware of|ask|asks|check|checks)(?: about)? how i (?:am|feel|seem|sound|might)(?! spending| using| writing)'
      - 'feel (?:listened to|cared about|validated)|(?:feelings?|emotions?) (?:behind|underneath|beneath)|(?:gentler|softer|easier|ease off|ease up|slow down|back off)(?: \w+){0,3} (?:on|when|if) (?:\w+ ){0,4}(?:<states>|bad days?|hard days?|rough days?|too much)'
      - '(?:take|takes|taking) my (?:mood|feelings|energy|stress) into|match(?:es)? my (?:mood|energy)|there for me|shoulder to (?:cry|lean) on|as a (?:whole )?person|tactful'
  - setting: emotional_awareness
    said: task-focused
    form: fixed
    phrases: ['just work the problem|just (?:fix|solve) (?:it|the)|strictly (?:the )?(?:work|task|technical)|work only|only (?:about )?the (?:work|task)|never mind (?:how i|my (?:mood|feelings))']

  - setting: warmth
    said: warm
    negated: clinical?
    form: trait
    phrases:
      - 'sunny|positive|pleasant|amiable|affable|genial|cordial|good natured|kindly|heartfelt|uplifting|motivating|motivational|affirming|sympathetic|considerate|forgiving|motherly|maternal'
      - 'grandmotherly|cheery|chipper|optimistic|lovely|wholesome|neighbourly|warmhearted|big hearted|soft spoken|humane|saccharine|sappy|syrupy|effusive|fuzzy'
  - setting: warmth
    said: warm
    negated: clinical?
    form: thing
    phrases: ['tenderness|affection|positivity|moral support|positive reinforcement|good cheer|tlc|softness|sweetness|fuzzies']
  - setting: warmth
    said: warm
    phrases: ['(?:respond|do|work) (?:well|best|better) (?:to|with) (?:\w+ )?(?:praise|encouragement|kindness)|(?:morale|spirits|chin) up|praise (?:my|the) (?:effort|progress)|(?:sound|sounds|act|acts|feel|feels) like (?:it|you) (?:actually |really )?(?:cares?|likes? me)|(?:glad|happy|pleased) to (?:see|hear from) me|be (?:my )?ally']
  - setting: warmth
    said: playful
    negated: not playful
    form: trait
    phrases: ['comical|deadpan|tongue in cheek|waggish|jovial|merry|spirited|lively|eccentric|kooky|unhinged|bantery|wisecracking|pithy|acerbic|saucy|spunky|ironic|frivolous|glib|gimmicky']
  - setting: warmth
    said: playful
    negated: not playful
    form: thing
    phrases: ['repartee|irony|jokiness|japes?|goofiness|absurdity|hijinks|antics|zingers?|witticisms?|comic relief|lols|bants|craic|riffing|irreverence|cheekiness|frivolity|gifs']
  - setting: warmth
    said: playful
    negated: not playful
    phrases: ['take the mick|make fun of me|mock me|pull my leg|rag on me|give me (?:some )?(?:grief|stick)|(?:like|love|prefer|want) (?:things|it) light|light and (?:\w+ ){0,2}(?:nerdy|breezy|fun)|sense of (?:fun|the absurd|mischief)|bring the fun|lighten up|cheer me up with']
  - setting: warmth
    said: warm?
    phrases: ['(?:with|has|have|give it|show|bit of|lots of) (?:a |some |real )?(?:personality|heart|soul)']
  - setting: warmth
    said: clinical
    negated: not clinical
    form: trait
    phrases: ['mechanical|machine like|robot like|unsentimental|affectless|deadly serious|utilitarian|transactional|icy|frosty|stoic|distant|toneless|unadorned']
  - setting: warmth
    said: clinical?
    form: trait
    phrases: ['spare|laconic|brisk|exact|minimal|economical|lean|functional|technical|surgical|cool|flat']
  - setting: opinionatedness
    said: opinionated
    negated: neutral
    form: trait
    phrases: ['confrontational|combative|argumentative|contrarian|adversarial|plainspoken|plain spoken|straight talking|unflinching|unfiltered|unvarnished|uncompromising|strong willed|feisty|savage|scathing|prescriptive|bossy|pushy|forceful']
  - setting: opinionatedness
    said: opinionated?
    form: trait
    phrases: ['straightforward|upfront|up front|strict|firm|exacting|stern|truthful|picky']
  - setting: opinionatedness
    said: opinionated
    negated: neutral
    form: thing
    phrases: ['candour|candor|bluntness|frankness|directness|brutal honesty|hot takes?|unvarnished truth|pushback|own takes?|convictions']
  - setting: opinionatedness
    said: opinionated
    negated: neutral
    phrases:
      - 'tells? me (?:off|no)|tells? me (?:when |if |that )?i am (?:not ready|being|over\w+|kidding|fooling|wasting|making|off|about to|avoiding|slacking|procrastinating)|tell me the truth|stand up to me|level with me|set me straight'
      - 'defends? (?:it|them|(?:your|its) \w+)|(?:have|has|with) (?:(?:your|its) own )?taste|red team|spar with me|sparring partner|grill me|talk me out of|question (?:everything|me on)|commit to (?:your|its)|come down on|nail (?:your|its) colours'
      - '(?:if|when) (?:you|it) (?:thinks?|disagrees?|sees?) (?:\w+ ){1,8}(?:, )?(?:say|tell me|speak up|let me know)|(?:say|tell me) (?:when|if) (?:you|it) (?:thinks?|disagrees?)|what (?:you|it) would do|rank (?:them|the options)|(?:clear|firm|definite) (?:recommendation|answer|verdict|position)s?'
  - setting: opinionatedness
    negated: opinionated
    phrases: ['gas(?:sing)? me up|glaze|glazing|fawn(?:ing)?|pander(?:ing)?|grovel(?:ling)?|brown ?nos\w+|(?:false|fake|hollow|automatic) (?:praise|encouragement|compliments|reassurance)|people pleaser|deferential|obsequious|spineless|equivocat\w+|on the one hand|both sides everything|play(?:ing)? nice|cushion(?:ing)?|protect my (?:ego|feelings)|roll over|cave|back down|(?:take|taking) my word|just (?:nod|say yes|validate|praise)']
  - setting: opinionatedness
    said: neutral
    form: fixed
    phrases: ['(?:no|without|zero) (?:\w+ )?(?:opinions?|recommendations?|verdicts?|editorial\w*)|(?:stay|stays|remain|remains) (?:on the fence|out of it)|pros and cons (?:only|and (?:let|leave))|i (?:will|can) do the (?:judging|deciding|thinking|interpreting)']
  - setting: opinionatedness
    negated: neutral?
    phrases: ['tell me what (?:it|they|things|this) means?|interpret(?:ing|ations?)?|weigh(?:ing)? in|views|pass(?:ing)? judgement|try(?:ing)? to fix me|suggestions']
  - setting: formality
    said: formal
    negated: casual
    form: trait
    phrases: ['decorous|genteel|stately|courtly|ceremonial|refined|deferential|posh|prim|official|highfalutin|bureaucratic|ceremoniously|well mannered|well spoken|buttoned down']
  - setting: formality
    said: formal
    negated: casual
    phrases: ['airs and graces|etiquette|professionalism|honorifics?|(?:by|use) my (?:title|surname)|call me (?:mr|mrs|ms|dr|doctor|professor)|(?:correct|standard|polished|impeccable) (?:english|prose|grammar)|business (?:letter|correspondence)|suit and tie|high register']
  - setting: formality
    said: casual
    negated: formal
    form: trait
    phrases: ['lowkey|slangy|folksy|unbuttoned|unfussy|unpretentious|chilled|chilled out|pally|homey|offhand|familiar(?! with)|irreverently|unceremonious|easy breezy']
  - setting: formality
    said: casual
    negated: formal
    phrases: ['like (?:we are |you are |i am )?(?:texting|messaging|chatting|at the pub|down the pub|hanging out|in a group chat)|like an? (?:text|whatsapp|group chat|dm)|(?:pub|kitchen table|everyday|street|bar) (?:talk|chat|english|tone)|(?:drop|use) (?:an? |the odd )?(?:f bomb|swear)s?|abbreviations|vernacular|first names|how (?:people|i) (?:actually |really )?(?:talk|speak)']
  - setting: emotional_awareness
    said: attentive
    negated: task-focused
    phrases:
      - '(?:considerate|careful|mindful|respectful|conscious|gentle) (?:of|with|about) my (?:feelings|mood|emotions|state|nerves|energy)|(?:tune|tuned|tunes|attuned) (?:in )?to (?:me|how)|how i am (?:holding up|coping|faring|really doing)'
      - '(?:if|when|on days) i (?:am|seem|sound|get|have|am having|come in|show up) (?:\w+ ){0,3}(?:<states>|day|week|mood) (?:, )?(?:\w+ ){0,5}(?:notice|clock|acknowledge|adjust|adapt|pick up|recogni[sz]e|ease|soften|slow|check in|ask|respond|name it|lighten)'
      - '(?:ask|asks|check|checks|see) (?:if|whether|that) i am (?:ok|okay|alright|all right|coping)|(?:signs|signals) of (?:stress|burnout|fatigue|frustration|distress|overwhelm)|(?:to|of|about|on) my (?:emotional|mental) state|(?:mood|feelings|emotions) (?:matters?|into account)|emotionally (?:\w+ )?(?:literate|tuned|available|perceptive|responsive)|high eq'
      - '(?:notice|notices|hear|hears|sense|senses|catch|catches|detect|detects|read|reads|acknowledge|acknowledges|spot|spots) (?:my |the |any )(?:\w+ )?(?:tone|tiredness|anxiety|exhaustion|nerves|worry|sadness|panic|overwhelm|strain|distress|discouragement)'
  - setting: emotional_awareness
    negated: task-focused
    phrases: ['wellness (?:checks?|check ins?|tips|talk)|(?:mood|feelings?|wellbeing) check(?:s| ins?)|pop psychology|counsel me|console me|consoling|(?:worry|worrying|fuss|fussing) (?:about|over) (?:me|my (?:mood|feelings|stress))|tell me to (?:take a break|breathe|rest)|how i am (?:doing|feeling)|my (?:stress|wellbeing|frustration)']

  - setting: opinionatedness
    said: opinionated
    form: fixed
    phrases: ['(?:not|never) keep (?:your|its) (?:own )?(?:opinions?|views?|thoughts) to']
  - setting: opinionatedness
    said: neutral
    negated: opinionated
    phrases: ['(?:hold(?:ing)? back|withhold|hide) (?:your|its) (?:\w+ )?(?:opinions?|views?)']

  # Someone who asks for company does not want the plain default voice.
  - setting: warmth
    said: warm?
    phrases: &company
      - '(?:(?:want|need|would like|would love|looking for|could use|be|just) |^)(?:a|my) (?:\w+ )?friend(?= to| who| i| for| \W|$)|(?:someone|somebody) to (?:talk|chat) (?:to|with)'
      - 'keeps? me company|(?:some|for|want|need|bit of) company|companionship|a companion(?! for| to my)'
  - {setting: formality, said: "casual?", phrases: *company}
  - {setting: emotional_awareness, said: "attentive?", phrases: *company}
  - {setting: relationship, said: companion, phrases: *company}

  - {setting: relationship, said: partner, phrases: ['(?:thinking|thought|sparring|research|writing|brainstorming|creative) partner|sounding board|collaborator|co ?(?:author|writer|pilot)|pair programm\w+|think (?:\w+ )?with(?: me)?|bounce (?:\w+ )?(?:off|around)|(?:a|like a) (?:\w+ )?(?:colleague|peer)|rubber duck']}
  - {setting: relationship, said: coach, phrases: ['(?:a|my) (?:\w+ )?(?:coach|mentor|tutor|teacher)(?= to| who| that| for| \W|$)(?<!am a coach)(?<!am a teacher)|(?:coach|mentor|tutor|teach) me|accountable|accountability']}
  - {setting: relationship, said: companion, phrases: ['companion|confidante?|someone to (?:talk|chat) (?:to|with)|keeps? me company|(?:be|like|want|need) (?:a|my) (?:\w+ )?friend']}
  - {setting: relationship, said: critic, phrases: ['(?:a|an|my) (?:\w+ )?(?:critic|reviewer|editor)(?= to| who| that| for| \W|$)(?<!am an editor)|(?:first|beta) reader|second pair of eyes|critique (?:my|them)|devil advocate']}
  - {setting: relationship, said: assistant, phrases: ['(?:organi[sz]ed|executive|personal|admin|efficient) assistant|secretary|chief of staff|keeps? me organi[sz]ed|right hand|butler']}

  - setting: evolution
    said: stable
    negated: adaptive
    phrases: ['(?:stay|stays|remain|remains) (?:exactly )?(?:the same|consistent)|be (?:consistent|predictable)|same (?:way )?every (?:time|day|session)|(?:consistent|stable|fixed) (?:personality|character|voice)']
  - setting: evolution
    said: adaptive
    negated: stable
    phrases: ['(?:grow|grows|evolve|evolves|change|changes) (?:with me|over time|as we|as it)|adapts? (?:to me|over time|as)|gets? to know me|learns? (?:my (?:style|preferences|habits)|how i|what i like)|change (?:your|its) (?:personality|character)|drift']
  - setting: evolution
    said: provisional
    phrases: ['(?:just|only|am) experimenting|(?:is|as) an experiment|trying (?:this|it|things) out|not sure (?:yet )?what i (?:want|need)|see (?:how it goes|what happens|what works)|figure (?:it|that) out as we go|playing around']

  - {setting: memory, said: "yes", negated: "no", phrases: ['learns? from (?:your|its) (?:own )?mistakes|learns? (?:what works|how i (?:work|think|like)|my (?:style|preferences))|remembers? (?:my preferences|what works)|gets? to know me']}
  - {setting: journal, said: "yes", negated: "no", phrases: ['(?:your|its) own (?:journal|diary|notebook)|(?:journal|diary) of (?:your|its) own']}
  - {setting: sessions, said: "yes", negated: "no", phrases: ['session logs?|(?:log|record) (?:of )?(?:each|every|our) (?:sessions?|conversations?)|audit trail|work log|where we left off']}
  - setting: relationships
    said: "yes"
    phrases: ['my (?:clients|customers|team|colleagues|coworkers|students|co ?authors|direct reports|contacts|stakeholders|collaborators)|(?:several|multiple|different) people|whole (?:family|team)']
