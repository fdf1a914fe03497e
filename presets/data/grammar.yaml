# What suggestions need to know of English. Patterns are regular expressions over whole words, matched against
# text in lower case with contractions expanded, hyphens as spaces, and spaces around punctuation.
# <name> stands for any word of the list with that name.
spellings: {
  "can't": can not, cant: can not, cannot: can not, "won't": will not, wont: will not, dont: do not,
  doesnt: does not, didnt: did not, isnt: is not, arent: are not, shouldnt: should not, wouldnt: would not,
  mustnt: must not, "needn't": need not, im: i am, ive: i have, youre: you are, "it's": it is,
  "that's": that is, thats: that is, "he's": he is, "she's": she is, "what's": what is, "there's": there is, "let's": let us, u: you, ur: your,
  pls: please, plz: please, wanna: want to, gonna: going to, abt: about, w: with, bc: because, cuz: because,
  humor: humour, casaul: casual, casul: casual, fromal: formal, formall: formal, freindly: friendly,
  jokey: joking, jokez: jokes, gentel: gentle, honset: honest, blutn: blunt, wierd: weird, shud: should, ppl: people, thru: through, smth: something, sth: something,
  humorless: humourless, sugarcoat: sugar coat, behavior: behaviour, color: colour, neighbor: neighbour, rigor: rigour,
  analyze: analyse, judgment: judgement, teh: the}

lists:
  english: >-
    the a an and or but i my me you your it its is are be to of in on for with that this what how not no do want
    need help please should keep when about at as have am will would can from just like who we our so if
  foreign: >-
    ich und der das ein eine einen nicht mir mich mein meine meinen meiner bitte ist mit zu bei beim sei du sie
    auf keine brauche soll den dem je le la les des une un est pas pour avec mon ma mes moi que qui et de veux
    vous tu sois dans sur el los las una para con mi mis por y quiero necesito en del se sin es su muy eu um uma
    meu minha quero com em preciso seja il che di per sono voglio mio mia gli della ik een het mijn niet wil van
    voor jag och att vill min som inte jeg og ikke nie jest moje mnie bir ve bana benim saya yang dan untuk ingin
  slang: lol lmao haha hahaha omg tbh ngl idk gonna wanna gotta kinda sorta dude bro yo hey heyy ya yeah nah u ur pls plz lil
  not_typos: >-
    contract contracts leaning earning fiends causal causally formerly fiction faction friction fraction patent
    patents trail trails complement complements planing stating starting staring exiting exciting relax curing
    carting chatter chanter charter clint sprint spirit curse curses dairy filing feeding mediation medication
    meditation reading riding writhing rooster roster grading grinding paining painting modal model manger
    shipping shopping chatting cheating fiend launch lunch portal collage collages massage massages
    present serial series precious learned leaned coding codling lessen lessens prefer police sting string
    though program saying sitting stared stepped beside setting message funding studios stores compete sending statue
    paying garage noting diving heated computing rubbing reactor packing neural honesty relies carving prefect moaning
    trough flutter medial sipping thanking pudding slapping reposted gardening
    conservation conversation banner batter better butter jogging jigging expect except companies brand
  traits: >-
    warm warmer friendly kind gentle caring supportive encouraging nice sweet compassionate patient reassuring
    cheerful upbeat playful funny witty silly goofy cheeky sarcastic snarky quirky humorous fun light lighthearted
    formal professional polished polite courteous proper casual informal relaxed chill conversational blunt direct
    honest frank candid opinionated neutral impartial objective unbiased balanced clinical dry precise terse brief
    concise short cold serious empathetic sensitive attentive calm sharp smart little dark cosy cozy
  before_trait: >-
    be being been is are was were stay stays staying remain remains sound sounds sounding feel feels seem act acts get gets
    getting come across keep keeps keeping kept make it its your you yourself itself things everything them us me tone voice
    manner style register language wording replies answers responses feedback conversation chats messages personality
    a an the and or but yet nor than not no never nothing anything something someone somebody one more less most too so
    very quite all bit little touch tad somewhat rather pretty super extra always also just only still both of with without
    for to in on at as like likes love prefer prefers want wants need needs enjoy appreciate value hate dislike stand avoid
    skip use uses give gives offer provide talk talks speak speaks write reply respond answer go please if though then
    agent assistant ai bot helper explanations reminders nudges comments reviews critique advice neither
    that some any maintain adopt have has expect am dead ever overly kinda way much even often sometimes mind super
  manner_nouns: >-
    tone voice manner style register assistant agent ai bot helper companion tutor coach replies answers responses feedback
    explanations reminders nudges comments reviews critique advice language wording personality vibe conversation conversations chats messages ideal thing one partner reviewer editor
  after_trait: >-
    and or but yet with to about when whenever if in at as please is are would works though than so towards toward
    for on i you it not no never even like rather without enough always too also all only while because since that
    who do does throughout here now thanks be of then sometimes most lol ok okay just keep tell give
    tone voice manner style register language wording phrasing english vibe vibes energy personality character
    presence attitude approach streak side touch way assistant agent helper companion partner buddy friend pal
    sidekick coach tutor teacher mentor editor reader reviewer critic colleague collaborator listener secretary
    guide bot ai one someone something answer answers reply replies response responses feedback critique
    criticism opinion opinions take takes assessment assessments advice words nudge nudges reminder reminders
    were was instead over first throughout manners questions nudging support guidance delivery honesty humour
    conversation chat chats talk banter remark remarks aside asides comments commentary output explanations
    code research study writing coding pair thinking sparring personal sounding accountability project senior second
  states: >-
    stressed tired down low upset overwhelmed frustrated anxious sad flat discouraged struggling exhausted drained fried
    frazzled flagging panicking spiralling spiraling worried nervous tense rattled flustered irritated annoyed angry
    grumpy cranky lonely blue demoralised demoralized deflated fragile raw hurting swamped overloaded wiped knackered
    shattered stretched drowning crumbling wobbly wobbling disheartened unhappy miserable scared depressed weary tears tearful
  relatives: >-
    wife husband spouse girlfriend boyfriend fiance fiancee ex mum mom mother dad father parent son daughter kid child
    children baby toddler teenager twin sister brother sibling grandma grandpa grandmother grandfather grandson
    granddaughter grandchildren grandkid aunt uncle niece nephew cousin
  others: >-
    boss manager supervisor advisor professor teacher colleague coworker classmate client customer friend family team
    student doctor therapist landlord neighbour roommate flatmate partner character narrator villain protagonist
  works: >-
    novel novella story stories book memoir screenplay script play poem song film comic essay article paper thesis
    dissertation studies podcast documentary
  programs: app application program website site game tool platform service library bot chatbot database dashboard
  further_tasks: >-
    flag explain suggest remind find stop get lose eat quit pay spot catch check pick avoid cut save stay
  agent_tasks: >-
    chase polish proofread edit write research translate prepare brainstorm analyse analyze debug refactor prioritise prioritize
    remember track organise organize summarise summarize review draft plan quiz compare extract collect maintain log
    schedule catalogue synthesise synthesize map teach manage

patterns:
  negator:
    - 'not|no|never|nothing|none|nor|neither|without|zero|non|avoid(?:s|ing)?|skip|spare me|stop|drop the|cut(?: out)? the'
    - 'hate|dislike|detest|loathe|despise|tired of|sick of|fed up with|allergic to|instead of|than|less|can do without|lose the'
    - 'ditch|refrain from|lay off|go easy on|leave out|keep out|hold the|save the|minimal|minus|free of|free from'
    - 'last thing i (?:want|need) is|steer clear of|dispense with|forget the|enough with|quit|omit|badly to|no use for|no patience for|no time for'
    - '(?:hold(?:s|ing)? back|withhold|hide|suppress|soften|water down|tone down|skimp|shy away from)(?! (?:or|nor|and))'
  not_negation:
    - '(?:do not|never|not|should not) (?:be )?(?:afraid|scared|shy|hesitate)(?: to| of| about)?'
    - '(?:do|would|will) not mind|not (?:against|opposed to|averse to)|nothing wrong with|no problem with|why not'
    - 'not only|never hurts?|would not say no to|(?:do not|never) forget to|no matter|can not get enough of|more or less'
    - 'not (?:sure|certain)|never (?:stop|lose the)|do not (?:stop|skip|avoid|lose the|drop the)'
  scope_end:
    - '[;:.!?()]|but|however|yet|instead(?! of)|although|though|because|so(?= (?:i|it|you|be|please|keep|just|that))'
    - '(?<!not )(?<!never )(?<!not to )just(?! (?:agree|tell me what i want|nod|say yes))'
    - 'and(?= (?:should|must|will|be|i|it|you|keep|always|please|do|tell|give|stay|talk|speak|make|feel|use|push|call|a|an|lots|plenty|some|is|has))'
    - '(?<!hate it )(?<!hate )(?<!stand it )(?<!not like it )(?<!not like )when|whenever|if|unless|i (?=want|need|like|prefer|would|love)(?<!thing i )(?<!what i )|please(?= be| keep)'
  refused_after:
    - '(?:\w+ ){0,3}(?:is|are) (?:not (?:welcome|needed|necessary|wanted|helpful|required|appropriate|for me|my thing|useful|what i)|unwelcome|unnecessary|annoying|useless|off limits|banned|a waste|wasted|lost on|a distraction|a no|not (?:your|its) (?:job|business|concern)|none of (?:your|its)|irrelevant|not allowed|forbidden|out(?! of))'
    - '(?:\w+ ){0,2}(?:annoys?|irritates?|bores?|distracts?|drives?|puts?) me|(?:\w+ ){0,2}(?:(?:does|do) (?:not (?:help|work|interest|suit)|nothing for)|leaves? me cold|gets? on my nerves|grates?|makes? me cringe)'
    - '[?:,] (?:no thanks|no thank you|nope|none|never|no)(?: [.!,]|$)|not (?:needed|required|wanted|welcome|necessary)|free(?! to)|to a minimum|out of it'
  trait_of_another:
    - '(?:the|my|our|which|whose|this|these|those) (?!<manner_nouns>|\w+ <manner_nouns>)(?:(?!that|who|it|and|should)\w+ ){1,2}(?:is|are|was|were|gets?|turns?)(?: (?:very|quite|too|so|really|not|pretty|a bit|\w+ and))*$'
    - '(?:my|our|his|her|their) (?!assistant|agent|ai|helper|companion|tutor|coach)(?:\w+ ){1,3}(?:is|are|was|were|can be|gets?|sounds?|seems?|feels?|to be|to sound|should be)(?: (?:very|quite|too|so|really|not|pretty|a bit|more|less|rather|always|often|\w+ and|\w+ ,))*$'
    - '(?<!like )(?<!if )(?:he|she|they|i|we) (?:am|is|are|was|were|get|feel|tend to be|can be|sound|want to be|need to be|try to be|have to be)(?: (?:very|quite|too|so|really|not|pretty|a bit|more|less|rather|always|often|a|an|\w+ and|\w+ ,))*$'
    - '(?:the|this) (?:book|novel|story|show|script|game|company|office|weather|team|character|narrator|data|paper|client|podcast|blog) (?:is|are|was|should be|has to be)(?: \w+){0,3}$'
    - '(?:user|eco|budget|family|kid|child|dog|beginner|mobile|seo|business|smart|what|which|any|some|that|this)$(?<!be this)(?<!be that)(?<!not that)'
    - '(?:practi[sc]e|practi[sc]ing|learn|learning|write|writing|draft|drafting|teach me)(?: (?:a|an|my|some|more))?$'
    - '(?:help me|teach me to|learn to|learning to|i want to) (?:be|sound|become|stay|write|speak|get)(?: \w+){0,2}$'
  act_of_another:
    - '(?:work on|research (?:on|into)|papers? (?:on|about)|summari[sz]e|flag|track|log|learn|help me (?:give|write|make))(?: my| the)?$|i am an?$'
    - '(?:(?:my|our|his|her|their) (?!assistant|agent|ai|helper|companion|tutor|coach|own|code|work|drafts?|ideas?|plans?)(?:supervisor|boss|manager|advisor|team|colleagues?|friends?|family|clients?|reviewers?|editor|teacher|partner|wife|husband|kids|characters?)|he|she|they|nobody|no one)(?: (?:never|always|often|rarely|do|does|will|would|not|just|ever))*$'
    - '(?:better at|help me|teach me to|learn to|learning to|i want to|i need to|i struggle to|how to|i never|i always|i can not)(?: (?:to|be|better))*$(?<!i want to)(?<!i need to)'
  thing_of_another:
    - '(?:work on|research (?:on|into)|papers? (?:on|about)|summari[sz]e|flag|track|log|learn)(?: my| the)?(?: (?:\w+ ){1,2}and)?$'
    - '(?:my|our|their|his|her)(?: own)?$|(?:write|writing|writes|wrote|collect|collecting|punch up|study|studying|analyse|analyze|research|researching)(?: \w+)?$'
    - '(?:book|paper|thesis|essay|dissertation|research) (?:about|on|of)(?: \w+){0,3}$'
  topic: ['writer|writing|column|blog|novel|book|piece|pieces|essay|essays|research|polls?|surveys?|detection|analysis|mining']
  disowned:
    - '(?:not|never|no|nothing to do with)(?: (?:is|a|an|my|for|as|about|looking|here|really|just|want|need|any|be|to|act|play|like|this|it|you|replace|replacement|substitute|another|do|help|with|asking|trying|meant|interested|in|using))*$'
  background:
    - 'i am an?(?: \w+){0,3}$|i work (?:as|in|at)(?: \w+){0,3}$|(?:^|, )as an?(?: \w+){0,2}$|(?:day job|used to be|retired|former)(?: \w+){0,4}$'
  subject_of_a_work:
    - '(?P<work>(?:<works>s? (?:about|on|where|in which|featuring|set in|exploring|whose)|(?:build|building|built|develop|developing|write|writing|make|making|code|coding|design|designing|working on) (?:an?|my|our) (?:\w+ ){0,3}<programs> (?:for|that|which|to|about)))(?P<subject>(?: (?!(?:and|but|so) (?:i|we|you|need|want|help|please|be|<agent_tasks>|<further_tasks>)\b)\w+)+)'
  said_of_another:
    - '(?:^|(?:[,;:]|and|but|because) )(?:(?:my|our|his|her|their|the) (?:\w+ )?(?:<relatives>|<others>)s?|he|she|they|people|everyone|everybody)(?: (?!(?:i|you|it|we|please|but|so|should|be|just)\b)\w+| ,(?= \w+ (?:,|and|or)| and))*$'
