# How the local pre-pass reads a message. Search's stop words apply as well.

# Talk about the conversation itself, which says nothing of its subject.
social: >-
  ok okay k kk yes yeah yep yup nope sure thanks thank thx ty cheers great cool nice perfect awesome excellent fine
  alright lovely wonderful brilliant amazing hello hi hey hiya yo bye goodbye later lol haha hahaha hmm hm oh ah ugh
  wow oops um uh sorry please pls appreciate appreciated helpful welcome gotcha understood nevermind indeed exactly
  gracias merci danke obrigado obrigada grazie hola bonjour hallo ciao спасибо привет
asking_on: >-
  tell say more else elaborate expand explain continue go going went told detail details detailed remind remember recall know
  describe fill further deeper mean reason reasoning happen happened info information
  anything something everything
filler: >-
  really actually maybe perhaps still already ever never always usually quite rather bit little lot well now today
  tonight one ones thing things stuff way kind sort let lets need want wanna gonna get got give make help able
  shall must wouldn couldn shouldn aren weren haven hasn cant dont im ive whats interesting anyway btw
  owner user said someone anyone please quick quickly question think thought wonder wondering come
  der das dem ein eine einen und ist sind ich du wir nicht mit von zu für auf wie was wer wo mein meine
  el la los las un una y es que qué de del en por para como cómo donde dónde cuál mi mis se
  le les une et est je tu nous qui quoi où dans avec mon ma mes ce du des quel quelle
  o os uma não em meu minha il di che non per mio mia
  и в не на я что как это с по у мой моя мне где кто

# Words that many unrelated texts share. One of them alone is no reason to surface a memory.
common: >-
  time day days week month year hour minute morning afternoon evening night weekend tomorrow yesterday last next first
  second new old good bad best better big small long short high low early late right wrong true false same different
  every another few several two three four five six seven eight nine ten half
  take use put keep find see look ask call try start stop end finish turn move leave bring set show write read
  update connect share match return add change check fix open close send pick play feel seem mind care talk speak forget follow hold stay
  plan point part place line side level case fact idea problem issue number name word people person world life
  back away around between without within across since ago instead also even less least enough extra
  story background context like work live love enjoy prefer suggest recommend draft list note answer example difference cause safe free full
  monday tuesday wednesday thursday friday saturday sunday january february march april june july august september
  october november december

# What a memory is likely to call the same thing.
alike:
- mother mum mom mama mummy mommy
- father dad papa daddy
- grandmother grandma granny
- grandfather grandpa grandad
- child kid son daughter
- spouse husband wife married
- manager boss
- doctor gp physician
- job work occupation profession employer
- pet dog cat puppy kitten
- bicycle bike
- car drive
- allergy allergic
- birthday born
- holiday vacation
- flat apartment
- film movie
- favourite favorite
- medication medicine tablet pill

# Chinese and Japanese have no spaces, so these are taken out wherever they stand, the longest first.
unspaced: >-
  谢谢 多谢 感谢 你好 您好 再见 好的 好吧 明白 哈哈 嗯 哦 主人 用户 我们 你们 他们 她们 它们 什么时候 为什么 什么 怎么样 怎么 如何
  哪里 哪儿 哪个 多少 一下 一点 一些 一个 这个 那个 这些 那些 这件事 那件事 可以 能不能 是不是 有没有 告诉 知道 记得 详细 说说
  再多说 多说 继续 还有 然后 后来 解释 关于 今天 今晚 明天 现在 需要 应该 请问 请 帮 我 你 他 她 它 这 那 的 了 吗 呢 吧 啊 呀 是 在 有 和
  也 都 就 很 想 要 去 对 谁 哪 几 给 把 做 不 再 ありがとうございます ありがとう こんにちは について 教えて もっと それ 私 です ます
