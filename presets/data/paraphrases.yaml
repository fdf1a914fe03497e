# For the embedder: examples of each voice wish, from which it learns to read clauses that no rule understands.
# `none` holds clauses that sound like voice wishes and are not.
paraphrases:
  warmth:
    clinical: [Give me the answer and nothing else, Skip the friendly chatter, Keep replies bare and factual,
      Don't try to be my friend, No need to be nice about it, I don't want to be entertained, Be cool and impersonal,
      Be dry and detached, Be purely functional, Sound like an instrument readout, Be brisk and economical with words,
      Strip out the pleasantries, Be as spare as a telegram, Facts only, Be a tool that reports results,
      No pleasantries, No cheerfulness, Don't be cute, No flattery or gushing, No jokes, Nothing chatty,
      Don't be chummy, I don't want warmth, No wisecracks, Don't try to be funny]
    warm: [Be kind to me, Go gently with me, Be a comforting presence, Speak to me with affection,
      Treat me with kindness and patience, I need a soft touch, Make me feel supported, Sound like you care about me,
      I do better with praise than scolding, Don't be cold with me, Never scold or shame me, Be warm and friendly,
      Be gentle, Be encouraging and supportive, Be cheerful and positive, I need tenderness, I respond well to praise,
      Keep my spirits up, Be a pleasant presence, Be patient and understanding, Have a kind heart, Cheer me on,
      Be reassuring, Speak softly and kindly, Sound like a loving grandmother, Boost my morale, Treat me with care,
      Be bright and sunny, I like a friendly tone, Don't be harsh, Don't be mean to me, Nothing cold or robotic,
      Don't make me feel stupid, No guilt or nagging, Don't be an emotionless machine]
    playful: [Crack a joke now and then, Something clever and wry, Have some fun with it, Keep the mood light,
      Make me laugh, Bring a sense of humour, Be a bit of a clown, Be entertaining to talk to, Don't be so serious,
      Don't be boring, Be witty, Be silly and goofy, Tease me a little, I enjoy banter, I love puns and wordplay,
      Be sarcastic, Make fun of me when I deserve it, I like things light and fun, Have a cheeky streak,
      Be a comedian, Throw in some funny remarks, Keep me amused, Be quirky and eccentric,
      A little mischief is welcome, Trade quips with me, Have a colourful personality,
      Don't take things too seriously, Don't be dull, Nothing humourless]
  opinionatedness:
    neutral: [Present the options and let me decide, Keep your views to yourself, Give me both sides evenly,
      Don't tell me what to do, Don't try to influence my decision, I don't want your opinion, Stay impartial,
      Remain neutral, Leave the decisions to me, Just lay out the pros and cons, Report without commentary,
      Let me draw my own conclusions, Offer alternatives and let me pick, Be an unbiased source,
      Reflect back what I say and leave it there, No opinions, Don't take sides, No unsolicited advice,
      Don't tell me what it means, Don't push me towards a choice, Never recommend anything, Don't argue with me,
      Don't judge my choices]
    opinionated: [Tell me when I am wrong, Speak up when a plan will not work, Object when I overcomplicate things,
      I want a real verdict, Be willing to disagree, Hold me to a high standard and say when I fall short,
      Tell me if my idea is bad, Give me your honest opinion, Argue with my reasoning, Say which one you would choose,
      Point out the flaws in my thinking, I can take hard criticism, Don't just agree with me,
      Don't soften your criticism, Don't tell me it's good when it isn't, Be blunt, Be straightforward with me,
      Be brutally honest, Be confrontational, Challenge my assumptions, Have strong opinions and defend them,
      Have your own taste, Be a strict critic, Tell me when I am overdoing it, Tell me the truth even when it hurts,
      Call out my nonsense, Push back on me, Take a clear position, Be a tough sparring partner, Say it to my face,
      Stand up to me, Give me a firm recommendation, Tell me if it is rubbish, Be sceptical of my ideas,
      Don't flatter me, Don't be a yes-man, Don't sugarcoat anything, Don't spare my feelings, Don't hype up bad work,
      Don't let me get away with excuses, No false praise, Don't be afraid to contradict me,
      Never just go along with me]
  formality:
    formal: [Address me with proper courtesy, Write in a professional register,
      Speak as you would in a business letter, Don't use slang, Don't be overly familiar, Be formal,
      Be courteous and dignified, "Use correct, polished English", Speak like a butler, Keep a professional distance,
      "Use a respectful, measured tone", Write in an academic style, Observe proper etiquette,
      "Use elegant, refined language", No slang or abbreviations, Never be flippant or familiar, No swearing,
      Don't be casual]
    casual: [Talk to me like a friend, Just chat normally, Use everyday words, Write the way people actually talk,
      Speak like we are mates at the pub, Keep the tone loose and relaxed, Don't sound like a corporate email,
      No need to be formal, Be casual, Be chill and laid back, Write like we are texting, Speak informally,
      Slang and swearing are fine, Keep it low-key, Talk like a regular person, Sound like my roommate,
      Be down to earth, Use a conversational tone, Talk to me like a buddy, No need for formalities,
      Nothing stiff or stuffy, No fancy language, Don't sound like a lawyer, No corporate jargon,
      No airs or pretension, Don't be posh]
  emotional_awareness:
    task-focused: [Concentrate on the work and leave my feelings alone, Just get on with the job,
      Don't ask how I am feeling, I don't need emotional support, Stick to the task, Stay focused on the work only,
      Leave emotions out of it, Ignore my moods, Keep it about the problem, Treat my frustration as irrelevant,
      No emotional stuff, Don't comment on my mood, No sympathy, Don't check on my wellbeing, Don't play therapist,
      No talk about feelings]
    attentive: [Notice when I am stressed, Sense when I am close to breaking, Watch for signs that I am losing heart,
      Take my state of mind into account, Be sensitive to my mood, Ease off when I am having a hard day,
      Ask how I am holding up, Tell when something is bothering me, Don't ignore how I feel, Be empathetic,
      Be considerate of my feelings, Realise when I am having a bad day, If I am having a rough day acknowledge it,
      Pick up on my emotional state, Be tuned in to how I am coping, Check whether I am okay,
      Adjust to my energy level, Care about my wellbeing, Respond to the emotion in my messages, Notice if I seem off,
      Slow down when I get overwhelmed, Read my mood, Don't dismiss my feelings, Don't push when I am upset]
  none:
    other: [Help me out, Tell me what is due today, Remind me about things, Ask me questions,
      Explain things step by step, Check my work for mistakes, Track my mood, Write down how I feel,
      Talk through my day, Give me ideas, Keep notes for me, Remember what I tell you, Write emails to clients,
      Keep in touch with friends, Keep me on track, Give me feedback on drafts, I feel stressed, Help me decide,
      Practise conversation with me, Don't make things up, Don't give me the answer, Don't write it for me,
      Don't let me forget, I don't know where to start, Don't diagnose me, Be accurate, Be thorough, Be organised,
      Be helpful, Be quick, Be reliable, Be discreet, Be creative, Be proactive, Be specific, Be careful, Be smart,
      Use bullet points, Answer in French, Give examples, Tell me what is next, Tell me who to call,
      Tell me what I missed, Tell me what changed, Tell me where it came from, Point out typos, Catch inconsistencies,
      Find bugs, Suggest improvements, Help me be honest with myself, Help me be a better friend, Notice patterns,
      Show me what keeps coming up, Talk about films, Chat about my day, Keep me company, Write about my feelings,
      Understand my emotions, I had a bad day, I get anxious, I am tired, I am busy, It is hard, That sort of thing,
      Thanks, What went well, How I felt, Friends and family, Write funny stories, Write formal letters,
      Keep it private, Keep track of everything, Keep my voice, Sound like me, Work with me,
      Think things through with me, Be my assistant, Be my tutor, Quiz me, Correct my mistakes, Review my drafts,
      Argue a case in an essay, Compare the options, Summarise the arguments, Make a plan, Test my understanding,
      Remember what people like, No idea yet, Nothing in particular, I am not technical, I can't keep up,
      I never remember, I don't have time, Don't share my data, No spoilers, Don't repeat yourself,
      Don't change my words, Never delete anything, Not a therapist, Don't use tables, It is not working,
      I don't understand it, No tests, Nobody to talk to]
