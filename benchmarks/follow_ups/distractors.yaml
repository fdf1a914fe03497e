# Model-written. Each form is filled in at random, to give notes like those that an agent collects.
forms:
- "{person} said on {day} that the {thing} is {state}."
- "The owner met {person} at {place} to talk about the {thing}."
- "{person} lives in {town} and works as {job}."
- "{person}'s {relative} is {job} in {town}."
- "{person} has a birthday in {month} and likes {pastime}."
- "The {thing} was {done} in {month} because it was {state}."
- "The owner lent {person} {object} in {month}."
- "The owner said: “I enjoyed {pastime} with {person} in {town}”"
- "The owner said: “I keep {object} in the {spot}”"
- "{person} recommended {place} in {town} for {meal}."
- "The owner paid {number} for {object} in {month}."
- "{person} is away in {town} until {month}, and wants a call about the {thing} on {day}."
- "The owner prefers {pastime} to {pastime} when the weather is bad."
- "{person} thanked the owner for {meal} and said it was a good time."
person: [Abel, Bronwyn, Cyrus, Delphine, Emeka, Farida, Gideon, Henrike, Ivo, Jolanta, Kenji, Lucinda, Marek, Nadia,
  Orla, Pavel, Quentin, Rosalind, Stellan, Tamsin, Ulrich, Vesna, Wendell, Ximena, Yusuf, Zora, Anselm, Birgit, Cosmo, Dagny]
day: [Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday]
month: [January, February, March, April, May, June, July, August, September, October, November, December]
thing: [quarterly report, onboarding guide, hiring plan, office move, newsletter, vendor contract, roadmap, team offsite,
  customer survey, pricing page, security audit, book club list, street party, garage door, charity auction, photo archive,
  training budget, slide deck, support rota, style guide]
state: [late, nearly ready, too long, over budget, out of date, better than expected, hard to follow, waiting for approval]
done: [cancelled, rewritten, postponed, handed over, reviewed, split in two]
place: [the Blue Door cafe, the covered market, the old library, the station bar, the botanic garden, the Corner Bistro]
town: [Bristol, Utrecht, Lyon, Gdansk, Bergen, Cork, Graz, Tampere, Bilbao, Ghent, Dundee, Malmo]
job: [a nurse, an accountant, a plumber, a translator, a teacher, a barrister, a florist, a bus driver, a data analyst]
relative: [cousin, uncle, aunt, partner, nephew, niece, flatmate]
pastime: [pottery, bouldering, board games, birdwatching, kayaking, knitting, table tennis, old films, crosswords]
object: [a cordless drill, a tent, a ladder, a projector, a sewing machine, a spare key, a road atlas, a picnic blanket]
spot: [hall cupboard, loft, shed, cellar, top drawer]
meal: [lunch, breakfast, brunch, tapas, dumplings, a late supper]
number: ["12", "25", "40", "65", "90", "120", "310"]
