# Model-labelled messages from a user. Under `keep`, each has the words that its memories must hold.
# The rules were written against `tuning`, and are never changed to suit `held_out`.
tuning:
  keep:
    "I'm allergic to peanuts": peanuts
    "my sister Ana lives in Porto": Porto
    "we deploy on Fridays": Fridays
    "always use tabs": tabs
    "Remember that the spare key is under the blue pot.": blue pot
    "I'm vegetarian, so can you suggest something for dinner tonight?": vegetarian
    "btw I work as a nurse at St Mary's. What's a good shoe for long shifts?": nurse
    "Our API is written in Go and runs on Fly.io.": Go
    "I have two kids, Mia and Leo.": Mia and Leo
    "I don't drink coffee after noon": coffee
    "Priya is my manager. She hates long emails.": long emails
    "From now on, answer in British English.": British
    "My birthday is on 3 March.": 3 March
    "I moved to Berlin in 2019": Berlin
    "The staging database runs on port 5433.": "5433"
    "I've been learning Japanese for three years.": Japanese
    "Call me Sam.": Sam
    "In this repo we use pnpm, not npm.": pnpm
    "I'm exhausted today. Anyway, my dog is called Biscuit.": Biscuit
    "I can't stand cilantro": cilantro
    "We decided to drop support for Python 3.9.": "3.9"
    "When I fly, I prefer an aisle seat.": aisle
    "I'm a backend developer at a logistics startup.": backend
    "my son has asthma": asthma
    "We never merge without a review.": review
    "I usually go running before work": running
    "Tom, my business partner, handles the accounts.": accounts
    "I prefer short answers without emojis.": short answers
    "Can you find a hotel? I use a wheelchair, so it has to be step-free.": wheelchair
    "Please keep in mind that invoices go out on the 25th": 25th
    "Our fiscal year starts in April.": April
    "I grew up in Nairobi and speak Swahili.": Nairobi
    "My favourite author is Ursula K. Le Guin.": Le Guin
    "The frontend uses Svelte.": Svelte
    "im lactose intolerant lol": lactose
    "Don't ever schedule meetings before 10am.": 10am
    "My thesis is about coral bleaching in the Red Sea.": coral
    "Dr. Okafor is my cardiologist.": Okafor
    "I take 50mg of sertraline every morning.": sertraline
    "We're a team of five.": five
    "I drive a 2014 Corolla and it's making a weird noise today": Corolla
    "All timestamps are stored in UTC.": UTC
    "Mum turned 80 in June.": "80"
    "Spicy food doesn't agree with me.": Spicy
    "been vegan for about ten years now": vegan
    "I coach my niece's football team on Saturdays": football
    "Our warehouse is just outside Rotterdam.": Rotterdam
    "my grandad was a miner": miner
    "I'm colourblind so please avoid red/green charts": colourblind
    "We bill clients in euros, net 30.": euros
    "Kenji is our on-call lead for payments.": Kenji
    "I can't have gluten, is soy sauce ok?": gluten
    "Don't use exclamation marks, ever.": exclamation
    "I've got a twin brother in Perth": twin
    "The mobile app is built with Flutter.": Flutter
    "I rent a one-bedroom flat in Glasgow": Glasgow
    "My PhD supervisor is Prof. Lindqvist. He only reads email on Mondays.": Mondays
    "fyi i'm on a mac": mac
    "We hold retros every other Thursday.": retros
    "I was diagnosed with ADHD at 30": ADHD
    "My rent is 1,400 a month.": 1,400
    "I sing in a choir and we rehearse on Wednesdays": choir
    "Commit messages should be in the imperative.": imperative
    "I'm a night owl, so don't plan anything early": night owl
    "Our daughter Ines is afraid of dogs": Ines
    "I dislike open-plan offices": open-plan
    "Remember I only have a learner's licence": learner
    "My blood type is O negative.": O negative
    "Customers log in with magic links.": magic links
    "I studied law before switching to design.": law
    "We keep secrets in Vault": Vault
    "My neighbour Olu has our spare key": Olu
    "I wear hearing aids": hearing aids
    "Never push straight to main": main
    "Jazz is my favourite kind of music": Jazz
    "I don't own a TV": TV
    "my pronouns are they/them": they/them
    "I volunteer at the food bank twice a month. Could you draft a rota?": food bank
    "The novel is set in 1920s Trieste.": Trieste
    "I'm saving for a house deposit": deposit
    "We're a remote company with people in six countries": remote
    "My knee has been bad since a ski accident in 2015": knee
    "I go by Lex": Lex
    "Our anniversary is October 9": October 9
    "I write mostly TypeScript at work": TypeScript
    "my cat needs insulin twice a day": insulin
    "I never work weekends": weekends
  drop:
    - "I'm tired today"
    - "running late"
    - "remind me to water the plants"
    - "I need to call the bank"
    - "Where does my sister live?"
    - "If I lived in Paris, I would cycle everywhere."
    - "Fix the failing test in auth.py"
    - "You are a very patient assistant."
    - "```python\n# we always use tabs\nprint('I live in Rome')\n```"
    - "2027-03-01 10:00:01 ERROR our database is unreachable"
    - "I think that's right, thanks!"
    - "I have a headache"
    - "My build is failing again"
    - "I love it!"
    - "Do you remember that I like jazz?"
    - "Remember to buy milk"
    - "Translate this into French: I live in a small house. My brother is a pilot."
    - "I'm at the airport"
    - "We should probably use Redis"
    - "never mind"
    - "I get a 500 error when I click save"
    - "My wife is picking up the kids"
    - "I'm so stressed about this deadline"
    - "be there in 5"
    - "I have to finish the slides by tomorrow"
    - "what's the capital of Australia"
    - "Suppose I had a million dollars."
    - "Write a poem about my cat."
    - "Your name is Juno and you love puns."
    - "Traceback (most recent call last):\n  File \"app.py\", line 3, in <module>\nKeyError: 'user'"
    - "I just had lunch"
    - "ok sounds good"
    - "My laptop is being slow"
    - "I don't understand the second paragraph."
    - "I'll send you the file later"
    - "We're out of coffee"
    - "I wish I spoke Italian"
    - "I'm working from home this week"
    - "The tests pass now."
    - "Let's try a different approach"
    - "I like the second option better"
    - "my train is delayed"
    - "I have a dentist appointment at 3"
    - "She lives there too."
    - "ugh, I'm so done with this week"
    - "I'm heading out now"
    - "can you make it shorter"
    - "I need a break"
    - "My package still hasn't arrived"
    - "What would you do if I quit my job?"
    - "I might get a dog someday"
    - "You're way too formal"
    - "npm ERR! code ELIFECYCLE\nnpm ERR! errno 1"
    - "I tried that and it didn't work"
    - "My stomach is upset"
    - "I owe you one"
    - "Pick up the dry cleaning on Thursday"
    - "we're almost there"
    - "I'm boarding in 20 minutes"
    - "The deploy is still running"
    - "I have a few more questions about the lease"
    - "Summarise this article:\nI am a farmer in Iowa. We grow corn."
    - "my boss is being a pain today"
    - "I prefer the first draft"
    - "Is it true that I need a visa for Vietnam?"
    - "SELECT * FROM users WHERE name = 'I live here';"
    - "I'm freezing"
    - "Good morning!"
    - "I have to pick up Leo at 4"
    - "That's not what I meant"
    - "My screen is flickering"
    - "I take that back"
    - "Pretend I'm a pirate. I own a ship."
    - "The kids are in bed"
    - "I keep getting logged out"
    - "we need milk"
    - "I slept badly"
    - "Show me how Django handles migrations"
    - "I'm a little lost"
    - "My interview is in an hour"
    - "I hope my sister likes it"
    - "Your answers are always so long"
    - "I left my keys at the office"
    - "Go ahead and merge it"
    - "I smell smoke"
    - "My calendar is packed"
    - "I really appreciate the help"
    - "This test uses the wrong fixture"
held_out:
  keep:
    "I'm a paramedic in Cardiff": paramedic
    "my youngest has a nut allergy": nut allergy
    "We host everything on Hetzner.": Hetzner
    "I swim at the lido three times a week": lido
    "My mother-in-law only speaks Polish, so could you translate the invite?": Polish
    "Our sprints are two weeks long.": two weeks
    "i dont eat red meat": red meat
    "Farah handles our legal stuff": Farah
    "Always give me temperatures in Celsius.": Celsius
    "I've lived in Osaka since 2018.": Osaka
    "The docs site is generated by MkDocs.": MkDocs
    "My husband collects vintage radios": radios
    "I'm terrified of flying": flying
    "We have a golden retriever called Otis": Otis
    "I use Fedora on my laptop and Debian on the servers": Fedora
    "Coffee gives me palpitations": palpitations
    "My salary is paid on the 28th": 28th
    "I quit smoking two years ago!": smoking
    "Our biggest customer is Nordvik Shipping.": Nordvik
    "I'm studying for the bar exam": bar exam
    "Keep in mind I only have 8GB of RAM": 8GB
    "my parents live in Chennai": Chennai
    "I enjoy long-distance cycling and board games.": cycling
    "Pull requests need two approvals.": approvals
    "I'm 6'2 and wear size 12 shoes": size 12
    "Sorry, I meant Ravi. Ravi is my accountant.": accountant
    "We switched from Jira to Linear last year": Linear
    "I get motion sick on boats": boats
    "My thesis defence is on 14 June.": 14 June
    "I prefer bullet points to paragraphs": bullet points
  drop:
    - "brb, someone's at the door"
    - "I'm really annoyed with this library"
    - "I have to renew my passport"
    - "Which of these do I need?"
    - "If we used Kafka this would be easier"
    - "Draft a reply to my landlord"
    - "You have a great sense of humour"
    - "[12:04:55] worker: we are shutting down"
    - "My wife says hi"
    - "I just got home"
    - "I don't get it"
    - "my eyes are sore"
    - "We're running a bit behind"
    - "I'd like a table for two"
    - "The login page shows a blank screen"
    - "I forgot to buy stamps"
    - "That one looks better"
    - "I'm thinking about getting a new phone"
    - "My manager wants the report by noon"
    - "Check whether the cron job runs on Sundays"
    - "I have a weird feeling about this"
    - "no worries"
    - "My son is playing outside"
    - "I made pasta"
    - "I bet you can't solve this"
    - "Our wifi is acting up"
    - "const user = { name: 'I am Bob' };"
    - "I'm five minutes away"
    - "Maybe I should learn Rust"
    - "I like your version more"
