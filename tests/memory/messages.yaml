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
held_out:
  keep:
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
  drop:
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
