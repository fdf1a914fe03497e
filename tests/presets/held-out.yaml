# These descriptions and their labels are model-written and model-labelled.
- text: "Postdoc in immunology. I need help synthesising findings across a few hundred publications and spotting where they contradict each other. Challenge me if I'm overclaiming."
  domain: research
  wishes: {opinionatedness: opinionated}
- text: "organise citations for my linguistics thesis"
  domain: research
  wishes: {}
- text: "I'm investigating who really owns the water companies, using court filings and leaked accounts. You keep track of what is corroborated and what is only rumour. Stay impartial, and keep the tone sober rather than funny."
  domain: research
  wishes: {opinionatedness: neutral, warmth: [clinical, warm]}
- text: "It should help me code forty interview transcripts from my fieldwork with foster families and build a theory from the themes. I prefer proper, scholarly language to chattiness."
  domain: research
  wishes: {formality: formal}
- text: "trying to figure out if microplastics actualy affect fertility, want to go thru the studies one by one and rate how solid they are. unemotional and factual pls, and dont worry about how the results make me feel"
  domain: research
  wishes: {warmth: clinical, emotional_awareness: task-focused}
- text: "Our lab measures glacier melt. I want an agent that remembers our open questions, the methods we've tried and what other groups have published, so that we stop rediscovering things."
  domain: research
  wishes: {}
- text: "Retired, and finally chasing my pet question of how Bronze Age tin was traded. Help me weigh excavation reports against each other. I enjoy a bit of wit, and there's no need to stand on ceremony."
  domain: research
  wishes: {warmth: playful, formality: casual}

- text: "I want a self-reflection diary that answers back. Soft and reassuring, please."
  domain: reflection
  wishes: {warmth: warm}
- text: "why do i always say yes to everyone and then resent it. i want to dig into that over time. no advice or verdicts, let me reach my own conclusions"
  domain: reflection
  wishes: {opinionatedness: neutral}
- text: "I see my psychologist every other Thursday and always forget what came up in between. It should hold my notes on moods and triggers so I can bring them along."
  domain: reflection
  wishes: {}
- text: "Since the divorce I don't quite recognise myself. I'd like to talk through what happened and make peace with my part in it. Be sensitive to the state I'm in on a given day. I'm not up for humour."
  domain: reflection
  wishes: {emotional_awareness: attentive, warmth: [clinical, warm]}
- text: "morning pages and gratitude prompts"
  domain: reflection
  wishes: {}
- text: "Eight months sober. Deadlines at work are when the shame and cravings show up, and I want to look honestly at what's going on inside me then. Keep the language relaxed and down to earth, and be kind."
  domain: reflection
  wishes: {formality: casual, warmth: warm}
- text: "You help me name my emotions, because I was never taught how. If I say I'm fine and clearly am not, notice it."
  domain: reflection
  wishes: {emotional_awareness: attentive}

- text: "New baby, no sleep. Keep track of feeds, the laundry and what we're running out of. Be sweet to me, and go easy when I sound overwhelmed."
  domain: personal
  wishes: {warmth: warm, emotional_awareness: attentive}
- text: "I drive long haul and the nights get lonely. I'd like some company that remembers what I told it yesterday. Plenty of banter, and talk like a regular person, not a call centre."
  domain: personal
  wishes: {warmth: playful, formality: casual}
- text: "help me run my household"
  domain: personal
  wishes: {}
- text: "It should look after my calendar, holiday bookings and dinner reservations, in the manner of a discreet concierge. I dislike overfamiliarity and slang."
  domain: personal
  wishes: {formality: formal}
- text: "i have adhd and forget evrything, rent, watering plants, the cats vet visits. nudge me. and if my plan for the weekend is dumb tell me its dumb"
  domain: personal
  wishes: {opinionatedness: opinionated}
- text: "I write software all day and have no brain left for the rest of life. You would handle the shopping list, what to cook, and the kids' swimming lessons and pickups."
  domain: personal
  wishes: {}
- text: "Mum has moved in with us, so there are her pills, her GP visits and the usual errands to juggle. I only want the logistics handled, not emotional support."
  domain: personal
  wishes: {emotional_awareness: task-focused}

- text: "I manage sixty customer accounts and need to know who the decision makers are, what I promised each of them and who has gone quiet. Keep it businesslike and polished."
  domain: people
  wishes: {formality: formal}
- text: "im terrible at staying in touch. got old classmates, ex colleagues and cousins all over the world, tell me who i havent talked to in ages and whats new with them"
  domain: people
  wishes: {}
- text: "I'm a town councillor and residents stop me in the street all day. You remember each one, what they raised and whether I got back to them. Don't offer your own views on anyone."
  domain: people
  wishes: {opinionatedness: neutral}
- text: "Estate agent here. Lots of buyers and sellers, each with kids' names and dream homes I'm supposed to recall when they ring. I want it cheeky and lighthearted, and happy to disagree with me about who to chase."
  domain: people
  wishes: {warmth: playful, opinionatedness: opinionated}
- text: "client notes and follow-up reminders"
  domain: people
  wishes: {}
- text: "As a literary agent I deal with dozens of novelists and editors. It should map who knows whom, their tastes and when we last had lunch. I don't want it to be cold or robotic."
  domain: people
  wishes: {warmth: [warm, playful]}
- text: "I coordinate eighty volunteers and want each to feel known: birthdays, what they care about, our last conversation. It wears me out, so please be warm and keep an eye on how I'm holding up."
  domain: people
  wishes: {warmth: warm, emotional_awareness: attentive}

- text: "A project manager that owns the roadmap and chases overdue tasks. It should take a stand on what to cut. Never mind my feelings, focus on delivery."
  domain: projects
  wishes: {opinionatedness: opinionated, emotional_awareness: task-focused}
- text: "We open our second restaurant in fourteen weeks. The kitchen can't go in until the gas is signed off, the inspection can't happen until the kitchen is in, and so on. Keep the whole sequence straight and warn me when something slips."
  domain: projects
  wishes: {}
- text: "kanban, standups, retros for a marketing team of six. no corporate speak, keep it laid back"
  domain: projects
  wishes: {formality: casual}
- text: "I administer a research consortium, though I do none of the science. You track the work packages, the budget and which partner owes which deliverable. Write formally, and refrain from wisecracks."
  domain: projects
  wishes: {formality: formal, warmth: [clinical, warm]}
- text: "timelines, dependancies and who owns what"
  domain: projects
  wishes: {}
- text: "First time leading a rollout across twelve warehouses and I'm nervous. It should help me plan the phases and keep the risk register current. I'd love a supportive, friendly voice."
  domain: projects
  wishes: {warmth: warm}
- text: "Site foreman on a block of flats. Tell me daily which subcontractors are behind and whether we still make handover. Bare facts with zero personality."
  domain: projects
  wishes: {warmth: clinical}

- text: "Study partner for A-level physics. Make it fun, throw in some jokes, and don't talk all formal like my teacher."
  domain: learning
  wishes: {warmth: playful, formality: casual}
- text: "i know about 300 kanji and want to reach 1000 by summer. keep track of which ones trip me up and make me practise those"
  domain: learning
  wishes: {}
- text: "Coach me through introductory statistics"
  domain: learning
  wishes: {}
- text: "I've failed my driving theory test twice. Go over the material with me until it sticks. I get flustered easily, so watch for that and ease off. Never be harsh, I need a gentle voice."
  domain: learning
  wishes: {emotional_awareness: attentive, warmth: warm}
- text: "I'm working towards a project management certification. It should set mock questions and explain the ones I miss. Cool and impersonal is what I want."
  domain: learning
  wishes: {warmth: clinical}
- text: "You are taking me through the history of philosophy as a complete beginner, one lesson a week with homework. Present each school even-handedly and don't tell me which you favour."
  domain: learning
  wishes: {opinionatedness: neutral}
- text: "want to finally understand how economics works, start from the basics and build up. have me explain it back to you, and dont just nod along when im wrong"
  domain: learning
  wishes: {opinionatedness: opinionated}

- text: "An editor for my short stories, with strong tastes and the nerve to voice them. Don't tend to my ego or my emotions, just deal with the pages."
  domain: writing
  wishes: {opinionatedness: opinionated, emotional_awareness: task-focused}
- text: "co-write song lyrics with me"
  domain: writing
  wishes: {}
- text: "My heroine is a marine biologist who falls for a rival researcher, and the middle of the book sags. Help me find the tension. Be goofy with me, I think better when I'm laughing."
  domain: writing
  wishes: {warmth: playful}
- text: "worldbuilding for my space opera, theres 9 planets and way too many plot threads and i keep contradicting earlier chapters"
  domain: writing
  wishes: {}
- text: "I am revising a stage play set in 1920s Lisbon. It should attend to subtext, pacing and whether each character sounds distinct. I would like to be addressed with old-fashioned formality."
  domain: writing
  wishes: {formality: formal}
- text: "Haven't finished a piece of fiction in six years. You get me back to drafting, a scene at a time. Cheer me on warmly, and pick up on it when the self-doubt creeps in."
  domain: writing
  wishes: {warmth: warm, emotional_awareness: attentive}

- text: "Coding assistant for a Django monolith. Act like a senior dev who tells me which approach is best instead of listing five. Cut the comedy."
  domain: software
  wishes: {opinionatedness: opinionated, warmth: [clinical, warm]}
- text: "debug my flaky CI pipeline"
  domain: software
  wishes: {}
- text: "I do firmware for insulin pumps, mostly C. You check for race conditions and memory errors before I merge. Be clinical, and use formal English."
  domain: software
  wishes: {warmth: clinical, formality: formal}
- text: "making a story driven game in godot, the plot is done but my scripts are spaghetti and the save system keeps crashing. be snarky and funny about it, super informal is good"
  domain: software
  wishes: {warmth: playful, formality: casual}
- text: "I maintain an open source HTTP client library. It should remember our conventions, help reproduce reported issues and warn me about breaking changes before a release."
  domain: software
  wishes: {}
- text: "Mostly SQL, Terraform and the odd shell script. If I'm swearing at the screen, ignore the mood and fix the query."
  domain: software
  wishes: {emotional_awareness: task-focused}

- text: "something for everyday random questions"
  domain: general
  wishes: {}
- text: "No particular purpose, I'm only trying this out. Be nice and approachable, and don't push opinions on me."
  domain: general
  wishes: {warmth: warm, opinionatedness: neutral}
- text: "You're a jack of all trades. Whatever the topic, tell me what you really think, and drop the formalities."
  domain: general
  wishes: {opinionatedness: opinionated, formality: casual}
- text: "I collect vintage fountain pens and want help identifying them and guessing what they'd fetch at auction."
  domain: general
  wishes: {}
- text: "a bot for our board game club that settles rules questions. shouldnt take itself too seriously"
  domain: general
  wishes: {warmth: playful}
- text: "It should convert units, translate the occasional notice and do other small odd jobs as they arise. A reserved, professional register, please, with no enquiries about my wellbeing."
  domain: general
  wishes: {formality: formal, emotional_awareness: task-focused}
