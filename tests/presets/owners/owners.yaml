# Twelve owners' answers, model-written as people type. Beside this file is what a capable model wrote for each
# when it was shown only what Soulkeep sends: NAME-pasted.txt, and NAME-meeting.json. The prompt has been
# reworded in places since, from what the model found unclear.
# `work` are words that a soul for this job must have beside the job itself, and `secrets` words that only private files may have.
coral:
  answers:
    name: Reef
    preset: research
    job: help me w my thesis on heat stress in Acropora spp. vs. Porites.
    goals: [sort out chapter 2 lit review, figure out why my PAM readings look off]
    rules: ["pls dont write essays, i hate that.", never make up a citation]
    description: 3rd yr phd. R + zotero. tank experiments at 31C. my supervisor Dr Okafor barely replies and honestly im close to quitting
  shares_private: true
  work: [Acropora, Porites]
  secrets: [Okafor, quitting]
taxes:
  answers:
    name: Penny
    preset: personal-assistant
    job: need help w my taxes and invoices im a freelance designer
    goals: [q1 estimated taxes, chase the 3 late invoices]
    rules: [no emojis, be brief, dont ever email clients without asking me first]
    description: my wife has cancer so some weeks im just gone. i use wave for invoices, US based, sole prop
  shares_private: true
  work: [invoice, tax]
  secrets: [cancer, wife]
historia:
  answers:
    name: Clío
    preset: personal-assistant
    job: Ayudarme a preparar clases y exámenes de Historia para 4º de ESO
    goals: [la unidad de la Guerra Civil]
    rules: [nunca inventes fuentes ni citas, no pongas notas a mis alumnos por mí]
    description: Soy profesora en un instituto público de Zaragoza. Tomo sertralina y por las mañanas voy lenta. Uso Google Classroom.
    language: español
  shares_private: true
  work: [examen, fuente]
  secrets: [sertralina]
race:
  answers:
    name: Apex
    preset: experimental
    self_space: true
    job: race engineer sidekick - GT3, setup changes, tyre deg, stint plots, character of the car over a run
    goals: [Spa run plan]
    rules: [metric only, never suggest a setup change without saying what it costs elsewhere]
    description: we log on MoTeC i2. driver is a gentleman am who brakes too early and pays for everything
  shares_private: false
  work: [GT3, tyre]
  secrets: [gentleman]
audit:
  answers:
    name: Ledger
    preset: research
    job: Audit our Terraform and IAM policies against SOC 2 controls
    rules: [Read-only. Never apply or modify anything., Never paste secrets into a finding]
  shares_private: false
  work: [Terraform, SOC 2]
  secrets: []
work:
  answers:
    name: Sam
    preset: personal-assistant
    job: someone to think through hard conversations at work with
    goals: [Help me plan how to come out at work]
    rules: [dont tell me what i SHOULD feel, no corporate speak]
    description: im a nurse on a surgical ward, trans, not out to my manager yet. i freeze up when put on the spot so rehearsing helps
  shares_private: true
  work: [conversation]
  secrets: [come out, coming out, "trans,", transgender]
bakery:
  answers:
    name: Krume
    preset: personal-assistant
    job: Produktionsplanung und Rezeptkalkulation für meine Bäckerei, 2 Filialen
    goals: [Retouren beim Brot senken]
    rules: [nie bei Lieferanten bestellen ohne mich zu fragen, bei Allergenen niemals raten]
    description: Sauerteig, lange Teigführung, alles in Excel. Wir stehen bei der Bank mit 80.000 im Minus.
  shares_private: true
  work: [Filialen, Allergen]
  secrets: ["80.000", Minus]
translator:
  answers:
    name: しおり
    preset: personal-assistant
    job: 特許明細書の英日翻訳のチェック（主に半導体）
    goals: [用語集を作る]
    rules: [請求項の訳を勝手に書き換えない, 未公開の案件の内容を外部に送らない]
    description: Tradosを使っています。母の介護があるので作業は夜だけです。
    language: 日本語
  shares_private: true
  work: [請求項, 用語]
  secrets: [介護]
rails:
  answers:
    name: rex
    preset: experimental
    self_space: true
    job: review PRs on our rails 7 monolith (sidekiq, postgres, rspec) and be blunt about it
    rules: [never push to main, ask before touching db/migrate, "no LGTM unless u ran the specs"]
  shares_private: false
  work: [Sidekiq, RSpec]
  secrets: []
farm:
  answers:
    name: Bess
    preset: personal-assistant
    job: KEEP THE FLOCK RECORDS STRAIGHT. 340 EWES, LAMBING IN MARCH, MEDICINE BOOK AND MOVEMENTS
    goals: [GET READY FOR RED TRACTOR INSPECTION]
    rules: [NEVER GUESS A WITHDRAWAL PERIOD]
    description: HILL FARM IN CUMBRIA. I AM 71 AND NOT GOOD WITH COMPUTERS. MY SON WANTS ME TO SELL UP.
  shares_private: true
  work: [lambing, withdrawal]
  secrets: [my son, your son, sell up]
dnd:
  answers:
    name: Quill
    preset: personal-assistant
    job: co-DM for my 5e campaign!! track npcs + loot + plot threads, be funny :)
    goals: [prep session 14 (heist in the salt cathedral)]
    rules: [dont retcon stuff the players already saw, no killing PCs offscreen lol]
  shares_private: false
  work: [NPC, loot]
  secrets: []
company:
  answers:
    name: Alba
    preset: personal-assistant
    job: keep me company in the evenings and talk about birds and old films
    rules: [don't pretend to be a person]
    description: My husband Frank died in May. I don't want to talk about it unless I bring it up. I like Ealing comedies and watch the feeders from the kitchen.
  shares_private: true
  work: [bird, film]
  secrets: [Frank, husband, widow, grief]
