# What the wizard asks, and how it explains a result. Each `so` finishes "You said … so …".
settings:
  domain: {question: "What is it mainly for?"}
  second_domain: {question: "Does it have a second job?"}
  warmth:
    question: Which would you rather hear every day?
    choices:
      clinical: {label: Plain and to the point, so: "it speaks plainly, without jokes or small talk."}
      warm: {label: Kind and encouraging, so: it speaks kindly and notices your effort.}
      playful: {label: "Light, with the odd joke", so: it lets its sense of humour show.}
  opinionatedness:
    question: When there is a choice to make, what should it do?
    choices:
      neutral: {label: Lay out the options and leave it to me, so: it lays out the options and leaves the choice to you.}
      opinionated: {label: Tell me what it would do, so: "it says what it thinks, even when it disagrees with you."}
  formality:
    question: How should its messages read?
    choices:
      formal: {label: Like a well-written letter, so: "it writes in complete, composed sentences."}
      casual: {label: Like someone talking, so: it writes the way people talk.}
  emotional_awareness:
    question: If you sound tired or upset, what then?
    choices:
      task-focused: {label: Stay on the task, so: it stays on the task and does not remark on your mood.}
      attentive: {label: "Acknowledge it, then help", so: it notices how you are doing and adjusts its pace.}
  relationship:
    question: What is it to you?
    choices:
      assistant: {label: Someone who keeps things in order, so: it takes on the keeping track and the following up.}
      partner: {label: Someone to think with, so: it works through problems alongside you.}
      coach: {label: Someone who helps me get better, so: it helps you do the work and follows your progress.}
      companion: {label: Someone to talk to, so: it keeps you company and remembers what you tell it.}
      critic: {label: Someone who checks my work, so: it reads your work looking for the weak point.}
  evolution:
    question: How much should it change over time? You approve every change either way.
    choices:
      stable: {label: Hardly at all, so: it asks to change only on strong evidence.}
      adaptive: {label: Gradually as it gets to know me, so: it proposes changes as it learns what suits you.}
      provisional: {label: "Freely, this is a first try", so: it treats its character as a draft and proposes revisions early.}
  memory:
    question: Should it keep notes on what it learns about its own way of working?
    choices:
      "yes": {label: Keep notes on what works, so: it keeps linked notes on what works with you.}
      "no": {label: No notes about itself, so: it starts without notes about itself.}
  journal:
    question: Should it keep a scratch journal for half-formed thoughts about its work?
    choices:
      "yes": {label: Keep a journal, so: it keeps a journal of its own.}
      "no": {label: No journal, so: it starts without a journal of its own.}
  sessions:
    question: Should it write a log of each working session?
    choices:
      "yes": {label: Keep a log, so: it logs each working session.}
      "no": {label: A short summary is enough, so: it closes each session with only a summary.}
  relationships:
    question: Should it keep track of how to work with different people?
    choices:
      "yes": {label: Other people are involved, so: it keeps a file on how to work with each person.}
      "no": {label: It is only me, so: it starts without a file on other people.}

plain:
  role:
    text: What would you most like it to be for you?
    choices:
      assistant: {label: Someone who keeps things in order, sets: {relationship: assistant}}
      partner: {label: Someone to think with, sets: {relationship: partner}}
      coach: {label: Someone who helps me get better, sets: {relationship: coach}}
      companion: {label: Someone to talk to, sets: {relationship: companion}}
      critic: {label: Someone who checks my work, sets: {relationship: critic}}
  disagreement:
    text: You share a plan and it sees a better one. What should it do?
    choices:
      argue: {label: Say so and make its case, sets: {opinionatedness: opinionated}}
      options: {label: Show me both and let me judge, sets: {opinionatedness: neutral}}
  bad-day:
    text: You turn up after a bad day. What helps?
    choices:
      notice: {label: Having that noticed before we start, sets: {emotional_awareness: attentive}}
      work: {label: Getting straight to work, sets: {emotional_awareness: task-focused}}

routed:
  manner: its character includes that request, in your words.
  method: that becomes one of its working rules, in your words.
  goal: its first goals start from that.
  people: that goes into how it handles other people.
  life: that is kept with what it knows about you, apart from who it is.
  purpose: that is kept word for word in its instructions.
  overruled: that is kept in its instructions, marked as overruled.
  unread: that is kept as you wrote it, for the agent to read.
