# Model-written and model-labelled. A number is the place of the wanted memory in its thread, from 0.
threads:
- memories:
  - The owner's sister Ines lives in Porto and works as a midwife.
  - Ines is married to Duarte, who builds wooden boats.
  - Ines's birthday is on 14 March.
  said: ["Where does my sister live these days?", "Your sister Ines lives in Porto."]
  follow_ups: {"and her husband?": 1, "When is her birthday?": 2, "What does she do for a living?": 0, "tell me more about that": 0}
  plain: {"What does Duarte build?": 1, "I need a birthday present for Ines": 2}
- memories:
  - We chose PostgreSQL for the billing service because it needs strict transactions.
  - The billing service is deployed every Tuesday by Kwame.
  - The billing service had a four-hour outage in May after a certificate expired.
  said: ["Which database did we pick for billing?", "PostgreSQL."]
  follow_ups: {"why?": 0, "Who deploys it?": 1, "Has it ever gone down?": 2, "remind me of the reasoning": 0}
  plain: {"What caused the billing outage?": 2, "Can I ship the billing change on Friday?": 1}
- memories:
  - The owner has a greyhound called Biscuit, adopted from a shelter in 2021.
  - Biscuit takes thyroid tablets twice a day.
  - Biscuit's vet is Dr Halloran on Mill Street.
  said: ["I'm taking Biscuit to the beach tomorrow.", "That sounds like a good day out."]
  follow_ups: {"Does he need any medication with him?": 1, "who's his vet again?": 2, "How long have I had him?": 0}
  plain: {"What is my dog's name?": 0, "I have to call the vet today": 2}
- memories:
  - 'The owner said: “I am allergic to peanuts and always carry an EpiPen”'
  - The owner's EpiPen expires in August 2027.
  said: ["Do I have any food allergies?", "Yes, peanuts. You carry an EpiPen for it."]
  follow_ups: {"When does it expire?": 1, "go on": 0, "how serious is it?": 0}
  plain: {"Could you suggest a satay recipe with peanut sauce for my dinner tonight?": 0, "what am I allergic to": 0}
- memories:
  - The owner is going to Kyoto from 3 to 12 April for the cherry blossom.
  - In Kyoto the owner has booked the Hanaya ryokan near Gion.
  - The budget for the Kyoto trip is 3,200 euros.
  said: ["Let's plan the Kyoto trip.", "Happy to. Where would you like to start?"]
  follow_ups: {"Where am I staying?": 1, "how much can I spend?": 2, "what were the dates?": 0, "and the hotel?": 1}
  plain: {"When do I leave for Japan?": 0}
- memories:
  - The owner drives a 2016 Skoda Octavia estate.
  - The Skoda's timing belt was replaced at 140,000 km.
  - The Skoda is insured with Aviva, and the policy renews in October.
  said: ["What car do I have?", "A 2016 Skoda Octavia."]
  follow_ups: {"Who is it insured with?": 2, "was the belt ever changed?": 1, "anything else about it?": 1}
  plain: {"When does my car insurance renew?": 2}
- memories:
  - The owner's manager is Priya Raman, who prefers short written updates to meetings.
  - Priya is on parental leave from June to September.
  said: ["I need to tell my manager about the delay.", "Priya would probably want to hear soon."]
  follow_ups: {"How does she like to be told?": 0, "Is she away at some point?": 1, "when's she back?": 1}
  plain: {"Who is my boss?": 0}
- memories:
  - The owner is writing a novel called The Salt Road, set in 1890s Sicily.
  - The Salt Road's narrator is a widowed ferryman named Turi.
  - The editor wants the manuscript of The Salt Road by 1 November.
  said: ["I worked on my novel this morning.", "How is The Salt Road coming along?"]
  follow_ups: {"When is it due?": 2, "Who narrates it?": 1, "where is it set again?": 0}
  plain: {"Give me a line of dialogue for Turi": 1}
- memories:
  - The owner gave up running after tearing the meniscus in the left knee.
  - The physiotherapist told the owner to swim twice a week for the knee.
  said: ["Did I use to go running?", "You did, but you gave it up."]
  follow_ups: {"How come?": 0, "what happened?": 0, "What was I told to do instead?": 1}
  plain: {"My knee hurts again": 0}
- memories:
  - The owner's son Milo is seven and goes to Oakfield Primary.
  - Milo has cello lessons on Thursdays at four.
  - Milo is afraid of thunderstorms.
  said: ["Milo had a rough night.", "Poor Milo. What happened?"]
  follow_ups: {"Is there something he's scared of?": 2, "When are his lessons?": 1, "which school is he at": 0}
  plain: {"How old is my son?": 0, "Is there anything on Thursday afternoons with the cello?": 1}
- memories:
  - The mortgage is with Nationwide, fixed at 3.9 percent until 2028.
  - The owner overpays the mortgage by 200 pounds a month.
  said: ["Who is our mortgage with?", "Nationwide."]
  follow_ups: {"At what rate?": 0, "am I paying anything extra?": 1, "until when?": 0}
  plain: {"Should I refinance my home loan?": 0}
- memories:
  - The Atlas project moved from Webpack to Vite to cut build times.
  - Atlas's end-to-end tests run on Playwright and are flaky on Safari.
  - Lena Fischer is the designer on Atlas.
  said: ["I'm back on Atlas today.", "Welcome back. What's first?"]
  follow_ups: {"What about the tests?": 1, "who does the design there?": 2, "Which bundler does it use?": 0}
  plain: {"Playwright keeps failing in CI, please have a look and fix it": 1}
- memories:
  - The owner's mother Ruth lives in a care home in Leeds.
  - Ruth loves jigsaw puzzles and hates lilies.
  said: ["I'm visiting Mum on Sunday.", "Say hello to Ruth from me."]
  follow_ups: {"What could I bring her?": 1, "what does she like?": 1, "Which town is that in?": 0}
  plain: {"Where does my mom live?": 0}
- memories:
  - The owner drinks oat milk flat whites and no coffee after two in the afternoon.
  - The owner's sourdough starter is called Clint and is fed with rye flour.
  said: ["I'm going to bake sourdough this weekend.", "Lovely."]
  follow_ups: {"What do I feed it?": 1, "could you elaborate on that": 1}
  plain: {"How do I take my coffee?": 0}
- memories:
  - 主人的姐姐叫林芳，住在成都，是一名牙医。
  - 林芳的丈夫叫周伟，开了一家茶馆。
  - 主人对海鲜过敏。
  said: [我姐姐住在哪里？, 你姐姐林芳住在成都。]
  follow_ups: {"她丈夫呢？": 1, "再多说一点": 0, "她是做什么的？": 0}
  plain: {"我对什么过敏？": 2, "今晚想去吃海鲜，可以吗": 2}
- memories:
  - The owner is learning Portuguese with a tutor, Beatriz, on Monday evenings.
  - The owner failed the B1 Portuguese exam by two points in listening.
  said: ["How is my Portuguese going?", "You have weekly lessons and sat an exam."]
  follow_ups: {"Did I pass?": 1, "with whom?": 0, "Interesting, say more": 0}
  plain: {"Which language am I studying?": 0}
- memories:
  - The owner's allotment has clay soil and faces north.
  - Slugs ate all the courgettes on the allotment last year.
  said: ["What should I plant on the allotment?", "It depends on the conditions there."]
  follow_ups: {"What are they like?": 0, "what went wrong last time?": 1}
  plain: {"I want to try growing courgettes again": 1}
- memories:
  - The owner fell out with Tom over an unpaid loan of 500 pounds.
  - Tom moved to Glasgow to teach chemistry.
  said: ["Tom texted me out of the blue.", "That is unexpected, after you two fell out."]
  follow_ups: {"What was that about again?": 0, "where is he now?": 1, "Really? Why?": 0}
  plain: {"Does anyone owe me money?": 0}
silent:
- thanks!
- ok
- Great, thank you so much.
- hello
- good morning
- what is 17*3
- What's 2016 minus 7?
- What is the capital of Australia?
- How do black holes form?
- Write a haiku about autumn.
- Explain how a binary search works.
- Who won the 1998 World Cup?
- Convert 5 miles to kilometres
- What time is it?
- Tell me a joke
- How do I reverse a list in Python?
- lol
- What is the boiling point of water at sea level?
- Translate "good night" into German.
- Who wrote Pride and Prejudice?
- How many days are there in a leap year?
- never mind
- Is it true that octopuses have three hearts?
- What's the best way to remove rust from a chain?
- How are you today?
- Can you help me?
- How long does it take light to reach the Earth from the Sun?
- Summarise the causes of the French Revolution.
- 谢谢！
- 法国的首都是哪里？
- 请解释一下什么是量子力学
- bye for now
- I need a regex that matches an email address.
- My laptop fan is really loud, how do I clean it?
- Can I freeze cooked rice?
- I'm bored
- What should I name this variable?
- Refactor the parser so that it returns an iterator, and add type hints.
- We need to rename the config file and update the imports.
- What's the weather like?
- What is my favourite colour?
- I can't get my printer to connect to the wifi.
- What is photosynthesis?
- That's great, thanks a lot
