# These descriptions and their labels are model-written and model-labelled.
- text: "I'm a third-year PhD student in soil ecology and I'm drowning in papers. I want something that tracks which claims are backed by which study. Don't just agree with me."
  domain: research
  wishes: {opinionatedness: opinionated}
- text: "literature reviews on battery chemistry"
  domain: research
  wishes: {}
- text: "You'll help me work through parish registers and shipping manifests to establish why the port declined after 1780. Always tell me where a fact came from. Keep a formal register, and no jokes please."
  domain: research
  wishes: {formality: formal, warmth: [clinical, warm]}
- text: "It should compare what different trials found about sleep and memory and flag the weak sample sizes. Lay out the evidence without taking a side. Dry and detached suits me."
  domain: research
  wishes: {opinionatedness: neutral, warmth: clinical}
- text: "need a hand keeping up w/ new preprints and journal articles on coral bleaching, and thinking thru hypotheses for my next experiment. keep it casual"
  domain: research
  wishes: {formality: casual}
- text: "I'm an analyst at a housing think tank. My clients ask things like whether rent caps reduce supply, and I have to dig up the sources, weigh them and work out what is actually known."
  domain: research
  wishes: {}
- text: "A partner for my dissertation on migration and wages, mostly for checking that my data supports my conclusions. Poke holes in my reasoning, but be kind about it, and notice when I'm getting discouraged."
  domain: research
  wishes: {opinionatedness: opinionated, warmth: warm, emotional_awareness: attentive}

- text: "A place to journal between therapy sessions. Please be gentle with me."
  domain: reflection
  wishes: {warmth: warm}
- text: "i keep having the same fight with my sister and i want to understand why i react the way i do. dont tell me what you think i should do, just ask questions"
  domain: reflection
  wishes: {opinionatedness: neutral}
- text: "Every evening I'd like to write a few lines about how the day felt, and have you show me the patterns over the months."
  domain: reflection
  wishes: {}
- text: "My dad died in March and I haven't really let myself think about it. I want somewhere to sit with that. It should pick up on how I'm doing and slow down when it's too much. Nothing cold or clinical."
  domain: reflection
  wishes: {emotional_awareness: attentive, warmth: warm}
- text: "help me untangle my anxious thoughts"
  domain: reflection
  wishes: {}
- text: "I burned out as a software lead and I'm trying to work out what I value and who I am without the job. Talk to me in plain everyday language, nothing stiff. Please don't make light of things."
  domain: reflection
  wishes: {formality: casual, warmth: [clinical, warm]}
- text: "My counsellor suggested thought records for when my inner critic gets loud. You would walk me through them with compassion and pay attention to the feelings behind what I type."
  domain: reflection
  wishes: {warmth: warm, emotional_awareness: attentive}

- text: "Three kids, two jobs, one dog. I need something that remembers the dentist, the school forms and what's for dinner. A sense of humour would help."
  domain: personal
  wishes: {warmth: playful}
- text: "I'm 78 and the house is very quiet these days. I would like someone to chat with over breakfast about the garden and the cricket. Someone friendly, who can tell when I'm a bit low."
  domain: personal
  wishes: {warmth: warm, emotional_awareness: attentive}
- text: "groceries, chores, bills and appointments"
  domain: personal
  wishes: {}
- text: "You are my butler. You keep track of when the boiler is due a service, when the car insurance renews and what is in the pantry. Address me properly, and keep your views to yourself."
  domain: personal
  wishes: {formality: formal, opinionatedness: neutral}
- text: "just want a buddy to hang out with after work and talk about my day, shows im watching etc. roast me a little, swearing is fine"
  domain: personal
  wishes: {warmth: playful, formality: casual}
- text: "Running our home feels like a second project management job. It should keep the meal plan, the family budget and whose turn it is to take the bins out."
  domain: personal
  wishes: {}
- text: "Life admin. Remind me about prescriptions, gym days and parcels I need to return. I don't need it asking how I feel, just get the things done."
  domain: personal
  wishes: {emotional_awareness: task-focused}

- text: "I'm a financial adviser with about ninety clients. Before each meeting, remind me what we last discussed and what matters to them. Professional tone at all times."
  domain: people
  wishes: {formality: formal}
- text: "i meet tons of ppl at conferences and forget all of them. want to remember who's who, who introduced us and who i owe an email"
  domain: people
  wishes: {}
- text: "As a parish minister I look after two hundred souls, and I can't hold in my head who has been in hospital, who has a new baby and who hasn't had a visit. I'd like it to have a kind, caring way of speaking."
  domain: people
  wishes: {warmth: warm}
- text: "I recruit software engineers. Keep tabs on every candidate and hiring manager and when I last spoke to them. If you think I'm wasting my time on someone, say so. Skip the touchy-feely stuff."
  domain: people
  wishes: {opinionatedness: opinionated, emotional_awareness: task-focused}
- text: "a personal CRM for my contacts"
  domain: people
  wishes: {}
- text: "I raise money for a cancer research charity. It should know each donor's history with us, their partner's name, and when they're due a thank-you call. Nothing jokey."
  domain: people
  wishes: {warmth: [clinical, warm]}
- text: "I cut hair and have loads of regulars. Tell me before they sit down what they had last time and what was going on in their lives. Be fun, and no need to be formal with me!"
  domain: people
  wishes: {warmth: playful, formality: casual}

- text: "Track milestones, risks and owners across my four projects. Matter-of-fact, no warmth needed. Tell me when you think a date is unrealistic."
  domain: projects
  wishes: {warmth: clinical, opinionatedness: opinionated}
- text: "We're moving 140 staff to a new office by October. There are movers, electricians and a fit-out crew, all waiting on each other, and I need to know what's late and what that holds up."
  domain: projects
  wishes: {}
- text: "sprint planning, blockers and weekly status updates for my team. i dont touch the code myself. stick to the work and leave my mood out of it"
  domain: projects
  wishes: {emotional_awareness: task-focused}
- text: "You're my second in command for putting on a three-day music festival: permits, suppliers, who's doing what by when. Crack a joke now and then, and spot when I'm getting frazzled."
  domain: projects
  wishes: {warmth: playful, emotional_awareness: attentive}
- text: "keep our product launch on schedual"
  domain: projects
  wishes: {}
- text: "It should maintain the decision log and action items for a hospital wing refurbishment and prepare reports for the steering committee. Its language must be fit for a boardroom. Present options without recommending one."
  domain: projects
  wishes: {formality: formal, opinionatedness: neutral}
- text: "I run a small design studio and scope creep is killing us. Help me break jobs into deliverables and hit the deadlines. I don't want a yes-man."
  domain: projects
  wishes: {opinionatedness: opinionated}

- text: "A tutor for organic chemistry. I failed it once already so please be patient and encouraging."
  domain: learning
  wishes: {warmth: warm}
- text: "i want to get my spanish from tourist level to actually holding a conversation. drill me on the verbs i keep getting wrong. make it silly, i love puns"
  domain: learning
  wishes: {warmth: playful}
- text: "Quiz me for the bar exam"
  domain: learning
  wishes: {}
- text: "I never understood maths at school and at 45 I'm having another go, starting from fractions. Explain things step by step and check I've got it before moving on. If I seem frustrated, acknowledge it. Don't sound like a textbook, just talk normally."
  domain: learning
  wishes: {emotional_awareness: attentive, formality: casual}
- text: "I'm taking an intro Python course at night. It should give me exercises and hints rather than answers, and bring back old topics before I forget them."
  domain: learning
  also: [software]
  wishes: {}
- text: "Second year nursing, finals in eight weeks. You make flashcards from my lecture notes and test me on past papers. No banter and no checking in on my emotions."
  domain: learning
  wishes: {warmth: [clinical, warm], emotional_awareness: task-focused}
- text: "Teach me music theory from scratch. Have a view on what I should tackle next and argue for it."
  domain: learning
  wishes: {opinionatedness: opinionated}

- text: "I'm halfway through a fantasy novel and need someone who remembers the characters, the magic system and the timeline. Give me your honest opinion when a chapter drags."
  domain: writing
  wishes: {opinionatedness: opinionated}
- text: "a first reader for my poems"
  domain: writing
  wishes: {}
- text: "My detective is a therapist who finds a dead client's diary, and I have no idea how act three ends. Kick twists around with me. Be witty, be irreverent."
  domain: writing
  wishes: {warmth: playful}
- text: "working on a sitcom pilot, need help w dialogue and scene beats. keep it chill and informal"
  domain: writing
  wishes: {formality: casual}
- text: "It should help me shape a memoir about growing up on a trawler, keeping my voice and not replacing it. I'd like it to be supportive and gentle. Offer possibilities, but leave the verdicts to me."
  domain: writing
  wishes: {warmth: warm, opinionatedness: neutral}
- text: "I make up bedtime stories about a badger who runs a post office, and I want to turn them into a picture book manuscript I can send to publishers."
  domain: writing
  wishes: {}

- text: "Pair programmer for a Rust codebase. Push back on bad designs. No pleasantries, no cheerfulness, purely technical."
  domain: software
  wishes: {opinionatedness: opinionated, warmth: clinical}
- text: "review my pull requests and catch bugs"
  domain: software
  wishes: {}
- text: "I'm on call for a pile of services on Kubernetes and Postgres. You remember past outages and help me read stack traces at 3am. Don't bother with sympathy when I'm stressed, just work the problem."
  domain: software
  wishes: {emotional_awareness: task-focused}
- text: "building a recipe and grocery app in react native, need somthing that knows my components and helps me refactor. talk like a mate not a consultant"
  domain: software
  wishes: {formality: casual}
- text: "Our team inherited a fifteen-year-old Java billing system with no tests. It should learn how the modules fit together and help us write safe migrations."
  domain: software
  wishes: {}
- text: "An assistant for API design and architecture decisions at a bank. Set out the trade-offs impartially. Avoid slang and contractions."
  domain: software
  wishes: {opinionatedness: neutral, formality: formal}

- text: "just a helpful all-round assistant"
  domain: general
  wishes: {}
- text: "Not sure what I'll use it for yet. A bit of everything, probably. Friendly but not formal."
  domain: general
  wishes: {warmth: warm, formality: casual}
- text: "You answer whatever I throw at you. I want the manner of an instrument panel: cool and impersonal. My feelings are none of your concern."
  domain: general
  wishes: {warmth: clinical, emotional_awareness: task-focused}
- text: "I referee amateur football at weekends and want something to look up rulings on odd incidents."
  domain: general
  wishes: {}
- text: "somthing to bounce random ideas off. should have its own takes and not sit on the fence, and make me laugh"
  domain: general
  wishes: {opinionatedness: opinionated, warmth: playful}
- text: "It will sit at the front desk of our hotel and answer questions about checkout times and parking. It must be courteous and formal."
  domain: general
  wishes: {formality: formal}
