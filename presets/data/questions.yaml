# How the wizard asks about each setting, and the label of each value.
domain:
  question: What kind of work is it?
second_domain:
  question: Is there a second kind of work?
warmth:
  question: Which would you rather hear every day?
  choices:
    clinical: Plain and to the point
    warm: Kind and encouraging
    playful: Light, with the odd joke
opinionatedness:
  question: When there is a choice to make, what should it do?
  choices:
    neutral: Just lay out the options
    opinionated: Tell me what it would do
formality:
  question: How should its messages read?
  choices:
    formal: Like a well-written letter
    casual: Like someone talking
emotional_awareness:
  question: If you sound tired or upset, what then?
  choices:
    task-focused: Stay on the task
    attentive: Acknowledge it, then help
relationship:
  question: What is it to you?
  choices:
    assistant: An organiser
    partner: A partner to think with
    coach: A coach
    companion: Someone to talk to
    critic: A checker of my work
evolution:
  question: How much should it change over time? You approve every change either way.
  choices:
    stable: Hardly at all
    adaptive: Gradually
    provisional: Freely, this is a first try
memory:
  question: Should it keep notes on what it learns about its own way of working?
  choices:
    'yes': Keep notes on what works
    'no': No notes about itself
journal:
  question: Should it keep a journal for half-formed thoughts about its work?
  choices:
    'yes': Keep a journal
    'no': No journal
sessions:
  question: Should it write a log of each conversation?
  choices:
    'yes': Keep a log
    'no': A short summary is enough
relationships:
  question: Should it keep track of how to work with different people?
  choices:
    'yes': Other people are involved
    'no': It is only me
