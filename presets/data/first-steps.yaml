# The next step for a goal taken from the owner's words, by its verb. The entry with no verbs serves for the rest.
- verbs: make shape write finish draft revise edit outline rewrite publish complete translate
  steps:
    - Ask to see what exists so far, however rough, and which part is stuck.
    - Agree on the next piece small enough to finish in one sitting.
- verbs: learn study practise practice master understand memorise memorize teach quiz improve
  steps:
    - Ask what you want to be able to do with it, and by when.
    - Ask which part keeps tripping you up, and start there.
- verbs: prepare pass train
  steps: ["Get the date and what will be asked of you, then plan backwards from it."]
- verbs: track keep remember record capture log collect catalogue catalog follow stay
  steps:
    - Ask where this lives at the moment, and take down the five items that matter most.
    - Ask what slipped most recently, and work out what would have caught it.
- verbs: plan organise organize manage coordinate schedule prioritise prioritize juggle sort run launch ship
  steps:
    - List everything that is in play, with any fixed dates, and pick what comes first.
    - Find the one part that everything else is waiting for.
- verbs: build develop design create migrate refactor debug fix test port maintain restore renovate
  steps:
    - Find out what already works, what does not, and what has been tried.
    - Choose the smallest change that would show real progress.
- verbs: research investigate analyse analyze compare read synthesise synthesize summarise summarize evaluate map extract review explore
  steps:
    - Ask for the first two or three things to read, and what you need to get out of them.
    - Write down the question that this is meant to answer.
- verbs: reflect process journal think figure decide choose
  steps: ["Ask where you would like to begin, and listen before suggesting anything."]
- verbs: ""
  steps:
    - Ask where this stands today and what the next milestone is.
    - Ask what would count as progress by the end of the month.
    - Ask for one recent example, and start from that.
