# Model-written and model-labelled, before any tuning, and not used for it. The form is that of tuning.yaml.
threads:
- memories:
  - The owner's brother Callum runs a bakery in Halifax.
  - Callum's wife Noor is an air traffic controller.
  - Callum is colour-blind.
  said: ["What is my brother up to?", "Callum runs a bakery."]
  follow_ups: {"and his wife?": 1, "Where?": 0, "tell me more": 0, "Is there anything odd about his eyesight?": 2}
  plain: {"What is Noor's job?": 1, "I'm thinking of visiting Halifax": 0}
- memories:
  - The search team dropped Elasticsearch for Meilisearch because the cluster cost too much.
  - Meilisearch is reindexed every night at 02:00 by a cron job.
  - Oskar maintains the Meilisearch servers.
  said: ["Are we still on Elasticsearch?", "No, you moved to Meilisearch."]
  follow_ups: {"Why did we do that?": 0, "who looks after it?": 2, "How often is it reindexed?": 1, "what was the reason": 0}
  plain: {"The nightly reindex failed, can you find out why?": 1}
- memories:
  - The owner has a tabby cat named Juniper who is fourteen.
  - Juniper eats only renal-diet food because of her kidneys.
  - The neighbour, Mrs Adeyemi, feeds Juniper when the owner travels.
  said: ["Juniper has been sleeping all day.", "She is getting on a bit."]
  follow_ups: {"How old is she now?": 0, "what can she eat?": 1, "Who takes care of her when I'm away?": 2}
  plain: {"Do I have any pets?": 0, "I ran out of cat food": 1}
- memories:
  - 'The owner said: “I get migraines from red wine”'
  - The owner takes sumatriptan when a migraine starts.
  said: ["I feel a migraine coming on.", "I'm sorry to hear that."]
  follow_ups: {"What do I usually take?": 1, "what sets them off?": 0, "any idea why?": 0}
  plain: {"Pick a red wine for me to have with the lamb": 0, "What do I take for bad headaches?": 1}
- memories:
  - The owner will hike the Laugavegur trail in Iceland in July with Sam.
  - The huts on the Laugavegur trail are booked and paid for.
  - The flight to Iceland leaves Gatwick on 9 July at 06:40.
  said: ["I'm getting excited about Iceland.", "It's not long now."]
  follow_ups: {"Who am I going with?": 0, "what time is the flight?": 2, "and where do we sleep?": 1, "Remind me what the plan is there": 0}
  plain: {"Did I pay for the huts?": 1}
- memories:
  - The owner commutes on a green Brompton folding bicycle.
  - The Brompton's frame number is 2204417.
  - The Brompton was last serviced in February at Spoke and Sprocket.
  said: ["Which bike do I ride?", "A green Brompton."]
  follow_ups: {"When was it last serviced?": 2, "do you have its frame number": 1, "What else do you know about it?": 1}
  plain: {"How do I get to the office every day, by bike?": 0}
- memories:
  - The owner's landlord is Mr Petrakis, who only answers phone calls.
  - Mr Petrakis raised the rent to 1,450 a month in January.
  said: ["The boiler is broken so I need the landlord.", "That would be Mr Petrakis."]
  follow_ups: {"What's the best way to reach him?": 0, "how much am I paying him?": 1, "Should I email?": 0}
  plain: {"How much is my rent?": 1}
- memories:
  - The owner's thesis is on coral bleaching in the Red Sea.
  - The thesis supervisor is Professor Amara Okafor.
  - The thesis defence is set for 18 September.
  said: ["I finally wrote a chapter of the thesis.", "Well done!"]
  follow_ups: {"When do I defend it?": 2, "who should I send it to?": 1, "what's it about, in one line?": 0}
  plain: {"Draft a note to Professor Okafor": 1, "What is my dissertation about?": 0}
- memories:
  - The owner left Deloitte in 2022 because of burnout.
  - After Deloitte the owner spent six months volunteering on a farm in Wales.
  said: ["Did I ever work at Deloitte?", "Yes, until 2022."]
  follow_ups: {"Why did I leave?": 0, "and then?": 1, "what did I do afterwards?": 1}
  plain: {"I'm worried about burning out again": 0}
- memories:
  - The owner's daughter Zoe is sixteen and wants to study architecture.
  - Zoe has been vegan since last summer.
  - Zoe plays goalkeeper for the Riverside under-17s.
  said: ["Zoe is coming for dinner.", "Nice. What are you making?"]
  follow_ups: {"Is there anything she doesn't eat?": 1, "what position does she play": 2, "What does she want to study?": 0}
  plain: {"How old is my kid?": 0}
- memories:
  - The owner's pension is in a Vanguard global index fund.
  - The owner pays 8 percent of salary into the pension.
  said: ["Let's talk about my pension.", "Sure."]
  follow_ups: {"Where is it invested?": 0, "how much do I put in?": 1, "details please": 0}
  plain: {"Am I saving enough for retirement?": 1}
- memories:
  - The Heron app is written in Kotlin and targets Android 12 and later.
  - Heron's crash reports go to Sentry.
  - Heron 2.0 was postponed because Google rejected the location permission.
  said: ["Let's pick up Heron again.", "OK, I'm ready."]
  follow_ups: {"What language is it in?": 0, "where do the crashes end up?": 1, "What held up the release?": 2}
  plain: {"Set up an alert in Sentry for new errors": 1}
- memories:
  - The owner's grandfather Aurelio was a watchmaker in Turin.
  - Aurelio left the owner a 1950s Omega, which is kept in the bank.
  said: ["I was thinking about my grandfather today.", "Aurelio?"]
  follow_ups: {"Yes. What was his trade?": 0, "did he leave me anything?": 1, "what do you know about him": 0}
  plain: {"Where is the Omega?": 1}
- memories:
  - The owner sings tenor in the Harbour Choir, which rehearses on Wednesdays.
  - The Harbour Choir performs Fauré's Requiem on 6 December.
  said: ["I have choir tonight.", "Enjoy it!"]
  follow_ups: {"What are we performing?": 1, "which part do I sing": 0}
  plain: {"When is the Requiem concert?": 1}
- memories:
  - 主人养了一只叫豆豆的柴犬。
  - 豆豆每个月十五号要吃驱虫药。
  - 主人在杭州的一家银行工作。
  said: [我的柴犬叫什么名字？, 它叫豆豆。]
  follow_ups: {"它什么时候吃药？": 1, "还有呢？": 1, "详细说说": 0}
  plain: {"我在哪里工作？": 2, "下周我要回杭州": 2}
- memories:
  - The kitchen renovation is being done by Brightwell Joinery for 18,000.
  - The kitchen renovation is delayed because the quartz worktop arrived cracked.
  said: ["Is the kitchen finished yet?", "Not yet, it is delayed."]
  follow_ups: {"Ugh, why?": 1, "Who's doing it?": 0, "and the cost?": 0}
  plain: {"Write a complaint about the worktop": 1}
- memories:
  - The owner plays chess on Lichess and is rated about 1650.
  - In chess the owner opens with the London System and struggles in endgames.
  said: ["I lost three chess games in a row.", "That's frustrating."]
  follow_ups: {"What's my weak spot?": 1, "what's my rating": 0}
  plain: {"Teach me a rook endgame": 1}
- memories:
  - The owner's best friend Hana is getting married in Prague on 20 June.
  - The owner has promised to give a speech at Hana's wedding.
  said: ["Hana called last night.", "How is she?"]
  follow_ups: {"Nervous. When is her big day?": 0, "did I promise her something?": 1, "Fill me in on that": 0}
  plain: {"Help me write the wedding toast": 1}
silent:
- thank you
- cool
- Perfect, that's all I needed.
- hey there
- good night
- what is 144/12
- How much is 8 percent of 250?
- What is the longest river in Africa?
- Why is the sky blue?
- Write a limerick about a pirate.
- Explain the difference between TCP and UDP.
- Who painted the Mona Lisa?
- How many ounces are in a pound?
- What day is it today?
- Tell me a fun fact
- How do I undo my last git commit?
- haha nice
- At what temperature does iron melt?
- How do you say "library" in Italian?
- Who discovered penicillin?
- How many players are on a volleyball team?
- forget it
- Is it safe to look at a solar eclipse?
- What's a good way to get candle wax out of a carpet?
- How's it going?
- Are you there?
- How does a nuclear reactor work?
- Give me an overview of the Roman Empire.
- 好的，再见
- 地球到月亮有多远？
- 帮我写一首关于春天的诗
- see you later
