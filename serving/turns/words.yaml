# Word lists for `message_analysis.py`. `follow_up`, `filler` and `foreign` extend the stop words in `textlib/english.py`.

follow_up: >-
  tell say more else elaborate expand explain continue go going went told detail details detailed remind remember recall know
  describe fill further deeper mean reason reasoning happen happened info information
  anything something everything
filler: >-
  really actually maybe perhaps still already ever never always usually quite rather bit little lot well now today
  tonight one ones thing things stuff way kind sort let lets need want wanna gonna get got give make help able
  shall must wouldn couldn shouldn aren weren haven hasn cant dont im ive whats interesting anyway btw
  owner user said someone anyone please quick quickly question think thought wonder wondering come

# The stop words of other languages.
foreign: >-
  der das dem ein eine einen und ist sind ich du wir nicht mit von zu für auf wie was wer wo mein meine habe hab
  vor el la los las un una y es que qué de del en por para como cómo donde dónde cuál mi mis se tengo soy hay le
  les une et est je tu nous qui quoi où dans avec mon ma mes ce des quel quelle o os uma não em meu minha il di che
  non per mio mia и в не на я что как это с по у мой моя мне где кто einem einer meinen meinem meiner meines warum
  wann welche welcher welches wieviel gibt kann zum zur bei nach aus über gegen oder aber mir mich bitte dass wird
  cuándo quién cuánto cuántos porqué está al lo su sus puedo pourquoi quand combien sur au aux pas ai suis sont qu
  ça é qual quem onde quando porque eu com na da sou tenho sono ho cosa dove chi perché quale della gli het een ik
  mijn wat waar hoe waarom niet voor zijn heb

# A question about a day that has no other distinctive words than these asks for every memory dated that day.
plans: >-
  plan planned schedule scheduled calendar agenda diary appointment event meeting booked due happening coming upcoming
  busy lined supposed discuss termin steht geplant planes prévu 安排 计划 安 排 计 划

# Words that a memory is likely to use for the same thing.
synonyms:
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

# Chinese and Japanese have no spaces, so these are removed wherever they occur, the longest first.
unspaced: >-
  谢谢 多谢 感谢 你好 您好 再见 好的 好吧 明白 哈哈 嗯 哦 主人 用户 我们 你们 他们 她们 它们 什么时候 为什么 什么 怎么样 怎么 如何
  哪里 哪儿 哪个 多少 一下 一点 一些 一个 这个 那个 这些 那些 这件事 那件事 可以 能不能 是不是 有没有 告诉 知道 记得 详细 说说
  再多说 多说 继续 还有 然后 后来 解释 关于 今天 今晚 明天 现在 需要 应该 请问 请 帮 我 你 他 她 它 这 那 的 了 吗 呢 吧 啊 呀 是 在 有 和
  也 都 就 很 想 要 去 对 谁 哪 几 给 把 做 不 再 ありがとうございます ありがとう こんにちは について 教えて もっと それ 私 です ます
