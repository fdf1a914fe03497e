"""Keys, passwords and card numbers are taken out of text before it is stored. A mark is left for each.

Every repeat in a pattern is bounded or starts only at the edge of a word, so the time is linear.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

MARK = "[redacted {}]"

_KEY_FORMATS = (
    r"(?:sk|pk|rk)[-_](?=[\w-]{0,200}[0-9A-Z])[\w-]{16,}",  # OpenAI, Anthropic, Stripe
    r"""(?: gh[pousr]|github_pat|glpat|glrt|glsa|hf|npm|soul|gsk|xai|whsec|pplx|r8|nvapi|tvly|sbp
          | sb_secret|ntn|do[opr]_v1|shp(?:at|ca|pa|ss)|lin_api|dckr_pat|sntry[su]|figd|lsv2
          | pcsk|tskey|GOCSPX|PMAK|sq0[a-z]{3}
        )[-_](?=[\w-]{0,200}[0-9A-Z])[\w-]{20,}""",
    r"(?:xox[abeprs]|xapp)-[\w-]{10,}",  # Slack
    r"(?:AKIA|ASIA)[0-9A-Z]{16}",  # AWS
    r"AIza[\w-]{30,} | ya29\.[\w-]{20,}",  # Google
    r"SG\.[\w-]{16,}\.[\w-]{16,} | (?:SK|key-|dapi)[0-9a-f]{32}\b",  # SendGrid, Twilio, Mailgun, Databricks
    r"(?:pypi-|hv[sb]\.|ATATT|AGE-SECRET-KEY-)[\w=-]{24,}",  # PyPI, Vault, Atlassian, age
    r"(?:bot)?\d{8,10}:AA[\w-]{30,} | [MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,}",  # Telegram, Discord
    r"eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}",  # JSON Web Tokens
)

_QUOTED = r"""(?:"[^"\n]{1,200}"|'[^'\n]{1,200}'|“[^”\n]{1,200}”|`[^`\n]{1,200}`)"""
_WORD = r"""(?:\S{0,9999}[^\s.,;:)"'`])"""
_VALUE = rf"(?P<secret>{_QUOTED}|{_WORD})"
# The small words of a sentence, which tell talk about a password from the password itself.
_SMALL = r"""(?i:(?: an?|the|my|y?our|his|her|their|its?|this|that|i|we|you|they|in|on|at|of|to|for|from|by
    | with|without|as|under|over|inside|behind|like|about|and|or|but|so|if|when
    | then|because|since|until|not|no
    | never|always|too|very|quite|pretty|way|still|also|just|only|already|now|again|today|is|are|was|be|been
    | what|which|where|how|t?here|(?:some|any|no)(?:thing|where)|one|more|less
    | enough|using|via|please|btw|thanks
    )(?![\w-]))"""
_NEW_CLAUSE = r"""(?i:(?: but|because|so|if|which|please|btw|thanks|(?:and|for)\ (?:i|we|it|my|y?our|the)
    )\b|[-—–(\#|]|\S{1,60}[:=])"""
# One odd word ends where the sentence goes on. Plain words are a passphrase, to the end of their clause.
_PHRASE = rf"""(?P<secret>{_QUOTED}
    | (?=\S{{0,60}}[\d!@\#$%^&*_]){_WORD}(?:\ (?!{_SMALL}|{_NEW_CLAUSE}){_WORD}){{0,30}}
    | {_WORD}(?:\ (?!{_NEW_CLAUSE}){_WORD}){{0,30}})"""

_PASSWORD = r"(?:pass(?:word|wd|phrase|code)|(?<![a-z])pwd?|(?:seed|recovery)\ phrase)"
_KEY = (
    r"(?:(?:api|access|secret|private|licen[cs]e|account|signing|encryption|master)[\ _-]?key|token|secret)"
)
_FOR_WHAT = r"(?:\ (?:for|to|on|of|at)(?:\ \S{1,60}){1,4}?)?"
_IS = rf"{_FOR_WHAT}(?:\ (?:is|was|are)(?:\ now|\ still)?+:?|['’]s)\ +"
_COLON = rf"""(?:["'*]{{0,2}}\ ?(?::=|=>|[:=](?!=))(?:\*\*(?=\ ))?+\ *+|{_FOR_WHAT}:\ +)"""
_LOGIN_NAME = rf"""\b(?:log-?ins?|credentials|creds|(?:log|sign)(?:ged|ed)?\ ?in)(?:\ details)?
    (?:{_IS}|{_COLON}|\ (?:with|as|using)\ (?!google|github|apple|sso|e-?mail|user))[\w.@+-]{{1,100}}"""
_ARGUMENTS = r"\b[^\n|;&]{0,200}?\ "

_STAND_IN = re.compile(
    r"""["'`]?(?: \[redacted.* | \$\{.* | \$\(.* | \$[A-Z_]+ | \{\{.* | \{\w+\}? | <[\w\ -]+>?
    | [*.…•_-]* | x{3,}
      | (?i:none|null|nil|true|false|str|string|required|password|token|flag|option|your[_-][\w-]+) )["'`]?
    | [a-z_][A-Za-z_.]*[(\[](?:["'].*|[a-z_.]*[)\]]?)
    | (?:self|os|process|settings|config|env|request|args)\.[\w.]+""",
    re.VERBOSE,
)
_DESCRIPTION = re.compile(
    r"""\w+(?:ed|ing|ly|ble) | weak|strong|long|short|wrong|right|(?:in)?secure
    | safe|secret|private|lost|old|new
    | forgotten|unknown|simple|easy|hard|different|empty|blank|(?:in)?valid
    | (?:in)?correct|fine|optional|good|bad
    | case-sensitive|set|sent|kept|shown|hidden|written|reset|read|stolen
    | broken|important|due|mandatory|\d{1,2}""",
    re.VERBOSE | re.IGNORECASE,
)


def _is_mixed(value: str) -> bool:
    return len(value) >= 6 and bool(re.search(r"\d", value) and re.search(r"[^\W\d]", value))


def _is_odd(value: str) -> bool:
    """Whether no sentence would have it as a word."""
    return _is_mixed(value) or bool(re.search(r"""^["'“`]|\d{4}|[!@#$%^&*]\w|\w[@#$%^&*]""", value))


def _is_keylike(value: str) -> bool:
    return (len(value) >= 8 and _is_mixed(value)) or bool(re.search(r"^(?=.*[a-z][A-Z])\S{20,}", value))


def _is_no_description(phrase: str) -> bool:
    """Tell "swordfish" and "correct horse battery" from "on the fridge", "weak" and "stored in a vault"."""
    words = phrase.split()
    small = [bool(re.match(_SMALL, word, re.VERBOSE)) for word in words]
    if _is_odd(words[0]) or not (small[0] or _DESCRIPTION.fullmatch(words[0])):
        return True
    if words[0].lower() in ("the", "my", "i", "we"):
        return len(words) >= 4 and not small[1] and sum(small) <= 2
    return len(words) >= 3 and not any(small) and not words[0].isdigit()


def _is_no_remark(phrase: str) -> bool:
    """After a colon, nearly anything is the password. "Must be long" and "can you reset it?" are not."""
    return not re.match(r"(?i)(?:must|should|at least|(?:can|could|how|what|where) (?:you|i|do|is)) ", phrase)


def _passes_luhn(number: str) -> bool:
    digits = [int(digit) for digit in reversed(number) if digit.isdigit()]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0


@dataclass
class _Rule:
    kind: str
    pattern: str
    """Its group `secret` is what goes."""
    accepts: Callable[[str], bool] = bool

    def apply(self, text: str) -> str:
        return re.sub(self.pattern, self._marked, text, flags=re.VERBOSE)

    def _marked(self, found: re.Match[str]) -> str:
        if _STAND_IN.fullmatch(found["secret"]) or not self.accepts(found["secret"]):
            return found[0]
        start, end = found.span("secret")
        return found.string[found.start() : start] + MARK.format(self.kind) + found.string[end : found.end()]


_RULES = (
    # Known by their own shape.
    _Rule(
        "private key",
        r"(?s)(?P<secret>-----BEGIN\ [A-Z\ ]{0,20}PRIVATE\ KEY.*?(?:-----END\ [A-Z\ ]+-----|\Z))",
    ),
    _Rule("key", rf"(?a)(?<![\w-])(?P<secret>{'|'.join(_KEY_FORMATS)})"),
    _Rule("key", r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/(?P<secret>[\w/-]{20,})"),
    _Rule(
        "card number",
        r"""(?a)(?<![\w./-])(?=[3-6]|2[2-7])
        (?P<secret>\d{4}([\ -]?)(?:\d{4}\2\d{4}\2\d{4}|(?<=3\d{3})\d{10,11}|\d{6}[\ -]\d{4,5}))
        (?![\w-]|\.\d)""",
        _passes_luhn,
    ),
    # postgres://app:…@db, Authorization: Bearer …
    _Rule("password", r"://[^\s/:@]{0,100}:(?P<secret>[^\s/]{1,200})@"),
    _Rule("key", r"(?a)\b(?:Bearer|Basic)\ (?P<secret>[\w.~+/-]{12,}=*)", _is_keylike),
    _Rule("key", r"(?ai)authorization:\ (?:bearer|basic|token)\ (?P<secret>[\w.~+/-]{12,}=*)"),
    # DB_PASS=…, ?password=…&, STRIPE_KEY=…
    _Rule("password", rf"(?:PASS(?:WORD|WD)|(?<![A-Z])(?:DB|PG)?(?:PASS|PWD?))=(?![/=]){_VALUE}"),
    _Rule("password", rf"(?i)[?&;]{_PASSWORD}=(?P<secret>[^\s&;\"']{{1,200}})"),
    _Rule("password", rf"_PASS{_COLON}{_VALUE}"),
    _Rule(
        "key",
        rf"(?:_KEY|_KEY_BASE|_SALT|_AUTH|_CREDENTIALS?){_COLON}(?![/~.]|[a-z_]+\d?\b){_VALUE}",
        _is_keylike,
    ),
    _Rule("key", rf"(?i){_KEY}(?:=|\ =\ (?=[\"'])){_VALUE}", lambda value: len(value) >= 8),
    # Command lines. A short flag means a password only to some programs.
    _Rule(
        "password", rf"--(?:\w{{1,20}}-)?(?:pass(?:word|wd|phrase)?|requirepass)[=\ ](?!-|{_SMALL}){_VALUE}"
    ),
    _Rule("key", rf"(?i)--(?:\w{{1,20}}-)?{_KEY}\ (?!-){_VALUE}", _is_keylike),
    _Rule("password", rf"\b(?:mysql\w{{0,9}}|mariadb|7z){_ARGUMENTS}-p{_VALUE}"),
    _Rule(
        "password",
        rf"\b(?:sshpass|mongo(?:sh|dump|restore)?|(?:docker|podman|az|oc)\ login){_ARGUMENTS}-p\ ?{_VALUE}",
    ),
    _Rule("password", rf"\b(?:sqlcmd|zip|unzip|mosquitto_[ps]ub){_ARGUMENTS}-P\ {_VALUE}"),
    _Rule("password", rf"\bredis-cli{_ARGUMENTS}-a\ {_VALUE}"),
    _Rule("password", rf"""\bcurl{_ARGUMENTS}(?:-u|--user)[\ =]?["']?[^\s:]{{1,100}}:{_VALUE}"""),
    _Rule("password", rf"-pass(?:in|out)?\ pass:{_VALUE}"),
    _Rule("password", rf"(?:(?i:identified\ by|with\ password)|PASSWORD)\ (?P<secret>{_QUOTED})"),
    # Login is admin / …, user root pass …
    _Rule(
        "password",
        rf"""(?i)\b(?:user(?:name)?|login|e-?mail)(?:\ ?/\ ?|\ and\ )pass(?:word)?(?:{_IS}|{_COLON})
        [\w.@+-]{{1,100}}(?:\ ?[/:,]\ ?|\ and\ ){_VALUE}""",
    ),
    _Rule("password", rf"(?i){_LOGIN_NAME}(?:\ /\ |/|:|\ and\ )(?!/){_VALUE}", _is_odd),
    _Rule(
        "password",
        rf"(?i){_LOGIN_NAME}\ ?/\ ?(?P<secret>\w{{4,60}})(?=[.,]?(?:\n|\Z)|[.,]\ )",
        _is_no_description,
    ),
    _Rule("password", rf"(?:(?<![A-Za-z])pass|Pass){_COLON}{_VALUE}", _is_mixed),
    _Rule("password", rf"(?i)\b(?:my|the|wi-?fi|admin|root|db)\ pass\ is\ {_VALUE}", _is_mixed),
    _Rule("password", rf"(?i)\buser(?:name)?:?\ \S{{1,100}}\ (?:and\ )?pass\ {_VALUE}", _is_odd),
    # Named in a sentence or a form.
    _Rule(
        "password",
        rf"(?i){_PASSWORD}(?:{_COLON}|{_FOR_WHAT}\ is:\ +)(?!\[redacted|/){_PHRASE}",
        _is_no_remark,
    ),
    _Rule("password", rf"(?i){_PASSWORD}{_IS}(?!\[redacted){_PHRASE}", _is_no_description),
    _Rule(
        "password",
        rf"(?i){_PASSWORD}(?::\ ?\n\s{{0,9}}(?=\S{{1,200}}(?:\n|\Z))|(?:\ to|\ -)?+\ +){_VALUE}",
        _is_mixed,
    ),
    _Rule(
        "password",
        rf"(?i)(?:changed?|set)\ (?:\w{{1,20}}\ ){{1,3}}{_PASSWORD}\ to\ (?!\[redacted){_PHRASE}",
        _is_no_description,
    ),
    _Rule(
        "password",
        rf"(?i)(?<![a-z])pin(?:\ code|\ number)?(?:{_IS}|{_COLON}|(?:\ to)?\ )(?P<secret>\d{{4,12}})\b",
    ),
    _Rule("password", rf"(?i)\bcv[vc]2?(?:{_IS}|{_COLON}|\ )(?P<secret>\d{{3,4}})\b"),
    # "Token" and "secret" are everyday words, so their value must look like one.
    _Rule("key", rf"(?i){_KEY}(?:{_IS}|{_COLON}|(?:\ to)?+\ +){_VALUE}", _is_keylike),
    _Rule(
        "password",
        r"""(?i)(?:密码|密碼|パスワード|비밀번호|пароль|passwort|contraseña|senha|mot\ de\ passe|wachtwoord)
        (?:\ ?[:：=是は는—]|\ (?:ist|lautet|es|é|est|is)\b)?\ ?
        (?=[!-~]{0,100}\d)(?P<secret>[!-Z^-~][!-~]{4,}[^\s.,;\x80-\U0010ffff])""",
    ),
)


def redact(text: str) -> str:
    for rule in _RULES:
        text = rule.apply(text)
    return text
