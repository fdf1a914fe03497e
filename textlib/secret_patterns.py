"""Find keys, passwords and card numbers in text.

Every repeat in a pattern is bounded or starts only at the edge of a word, so the time is linear.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from textlib import pacing
from textlib.spans import replace_spans

REDACTION_MARK = re.compile(
    r"\[redacted (?:key|password|private key|card number)(?: #(?P<tag>[0-9a-f]{10}))?\]"
)
# Replaces text that is masked already. It matches `\s` but is not a space, so values and phrases end at it.
_BLANK = "\f"
_MAX_PASSES = 4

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
# Function words, which distinguish a sentence about a password from the password itself.
_SMALL = r"""(?i:(?: an?|the|my|y?our|his|her|their|its?|this|that|i|we|you|they|in|on|at|of|to|for|from|by
    | with|without|as|under|over|inside|behind|like|about|and|or|but|so|if|when
    | then|because|since|until|not|no
    | never|always|too|very|quite|pretty|way|still|also|just|only|already|now|again|today|is|are|was|be|been
    | what|which|where|how|t?here|(?:some|any|no)(?:thing|where)|one|more|less
    | enough|using|via|please|btw|thanks
    )(?![\w-]))"""
_NEW_CLAUSE = r"""(?i:(?: but|because|so|if|which|please|btw|thanks|(?:and|for)\ (?:i|we|it|my|y?our|the)
    )\b|[-—–(\#|]|\S{1,60}[:=])"""
# A value with digits or symbols ends where the sentence resumes. A passphrase runs to the end of its clause.
_PHRASE = rf"""(?P<secret>{_QUOTED}
    | (?=\S{{0,60}}[\d!@\#$%^&*_]){_WORD}(?:\ (?!{_SMALL}|{_NEW_CLAUSE}){_WORD}){{0,30}}
    | {_WORD}(?:\ (?!{_NEW_CLAUSE}){_WORD}){{0,30}})"""

_PASSWORD = r"(?:(?<!\b1)pass(?:word|wd|phrase|code)|(?<![a-z])pwd?|(?:seed|recovery)\ phrase)"
_KEY = (
    r"(?:(?:api|access|secret|private|licen[cs]e|account|signing|encryption|master)[\ _-]?key|token|secret)"
)
_FOR_WHAT = r"(?:\ (?:for|to|on|of|at)(?:\ \S{1,60}){1,4}?)?"
_IS = rf"{_FOR_WHAT}(?:\ (?:is|was|are)(?:\ now|\ still)?+:?|['’]s)\ +"
_COLON = rf"""(?:["'*]{{0,2}}\ ?(?::=|=>|[:=](?!=))(?:\*\*(?=\ ))?+\ *+|{_FOR_WHAT}:\ +)"""
_LOGIN_NAME = rf"""\b(?:log-?ins?|credentials|creds|(?:log|sign)(?:ged|ed)?\ ?in(?:to\ \S{{1,60}})?)
    (?:\ details)?(?:{_IS}|{_COLON}|{_FOR_WHAT}\ (?:with|as|using)\ (?!google|github|apple|sso|e-?mail|user))
    [\w.@+-]{{1,100}}"""
_ARGUMENTS = r"\b[^\n\f|;&]{0,200}?\ "

_PLACEHOLDER = re.compile(
    r"""["'`]?(?: \$\{.* | \$\(.* | \$[A-Z_]+ | \{\{.* | \{\w+\}? | <[\w\ -]+>?
    | [*.…•_-]* | x{3,}
      | (?i:none|null|nil|true|false|str|string|required|password|token|flag|option|your[_-][\w-]+) )["'`]?
    | [a-z_][A-Za-z_.]*[(\[](?:["'].*|[a-z_.]*[)\]]?)
    | (?:[A-Za-z]+[._][A-Za-z_.\d]+|[A-Z][a-z]+[A-Z][A-Za-z]+)\(.* | \[[A-Za-z\ ]+\] | </\w+> | \{[a-z_.]+\}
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


def _is_nonword(value: str) -> bool:
    """Tell whether `value` could not be a word in a sentence."""
    return _is_mixed(value) or bool(re.search(r"""^["'“`]|\d{4}|[!@#$%^&*]\w|\w[@#$%^&*]""", value))


def _is_keylike(value: str) -> bool:
    return (len(value) >= 8 and _is_mixed(value)) or bool(re.search(r"^(?=.*[a-z][A-Z])\S{20,}", value))


def _is_no_description(phrase: str) -> bool:
    """Tell "swordfish" and "correct horse battery" from "on the fridge", "weak" and "stored in a vault"."""
    words = phrase.split()
    small = [bool(re.match(_SMALL, word, re.VERBOSE)) for word in words]
    if _is_nonword(words[0]) or not (small[0] or _DESCRIPTION.fullmatch(words[0])):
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


def _has_random_run(key: str) -> bool:
    """Tell a provider's key from a name that starts like one, such as pk_customer_orders_2024."""
    return any(map(_is_mixed, re.findall(r"[A-Za-z0-9]{16,}", key)))


def _has_no_prose(block: str) -> bool:
    return not re.search(r"[a-z]{2} [a-z]{2,12} [a-z]{2}", block)


def _is_random(value: str) -> bool:
    """Tell whether `value` looks random. People need hashes and UUIDs, so those count only with a prefix."""
    if re.fullmatch(r"(?!commit|sha|md5|hash)[a-z]{2,12}_(?:[a-z]{2,8}_)?[0-9a-f]{32,}", value):
        return _is_mixed(value.rpartition("_")[2])
    runs = [run for run in re.findall(r"[A-Za-z0-9]{8,}", value) if not re.fullmatch(r"(?i)[0-9a-f]+", run)]
    letters = "".join(runs)
    if len(letters) < max(20, len(value) / 2):
        return False
    if letters.islower() or letters.isupper():
        return len(re.findall(r"\d+", letters)) >= max(4, len(letters) / 12)
    in_words = sum(map(len, re.findall(r"[A-Z]?[a-z]{3,}", letters)))
    return in_words < len(letters) * (0.55 if re.search(r"\d", letters) else 0.35)


def _looks_like_a_password(word: str) -> bool:
    return all(re.search(kind, word) for kind in (r"[a-z]{2}", r"[A-Z]", r"\d", r"\w[!@#$%&]\w|^\w+!$"))


def _always(value: str) -> bool:
    return True


def _never(value: str) -> bool:
    return False


class Secret(NamedTuple):
    start: int
    end: int
    kind: str
    certain: bool
    """True if the secret's format leaves no doubt, and False for a guess."""


@dataclass
class _Rule:
    kind: str
    pattern: str
    """A regular expression whose group `secret` is masked."""
    accepts: Callable[[str], bool] = _always
    certain: Callable[[str], bool] = _never

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        return re.compile(self.pattern, re.VERBOSE)

    def find(self, text: str) -> Iterator[Secret]:
        for match in self._compiled.finditer(text):
            value = match["secret"]
            if _BLANK not in value and not _PLACEHOLDER.fullmatch(value) and self.accepts(value):
                yield Secret(*match.span("secret"), self.kind, self.certain(value))


_BY_FORMAT = (
    _Rule(
        "private key",
        r"""(?s)(?P<secret>-----BEGIN\ [A-Z\ ]{0,20}PRIVATE\ KEY(?:\ BLOCK)?-----
        (?: (?:(?!-----).){40,20000}-----END\ [A-Z\ ]{1,40}-----
          | (?:(?:\s|\\n){1,20}[\w+/=]{20,})+ ))""",
        certain=_has_no_prose,
    ),
    _Rule("key", rf"(?a)(?<![\w-])(?P<secret>{'|'.join(_KEY_FORMATS)})", certain=_has_random_run),
    _Rule(
        "key",
        r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/(?P<secret>[\w/-]{20,})",
        certain=_has_random_run,
    ),
    # One number in ten of this length has a right check digit, so this is a guess.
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
)
# Every rule in `_BY_NAME` needs one of these, and looking for them is far quicker than trying the rules.
_KEYWORDS = (
    *("pass", "pw", "phrase", "key", "token", "secret", "_salt", "_auth", "cred", "pin", "cvv", "cvc"),
    *("login", "log-in", "log in", "logged", "loged", "signin", "sign in", "signed", "identified by"),
    *(" -p", " -a ", " -u", "--user", "密码", "密碼", "パスワード", "비밀번호", "пароль"),
    *("contraseña", "senha", "wachtwoord"),
)
_BY_NAME = (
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
    _Rule("password", rf"(?i){_LOGIN_NAME}(?:\ /\ |/|:|\ and\ )(?!/){_VALUE}", _is_nonword),
    _Rule(
        "password",
        rf"(?i){_LOGIN_NAME}\ ?/\ ?(?P<secret>\w{{4,60}})(?=[.,]?(?:\n|\Z)|[.,]\ )",
        _is_no_description,
    ),
    _Rule("password", rf"(?:(?<![A-Za-z])pass|Pass){_COLON}{_VALUE}", _is_mixed),
    _Rule("password", rf"(?i)\b(?:my|the|wi-?fi|admin|root|db)\ pass\ is\ {_VALUE}", _is_mixed),
    _Rule("password", rf"(?i)\buser(?:name)?:?\ \S{{1,100}}\ (?:and\ )?pass\ {_VALUE}", _is_nonword),
    # Named in a sentence or a form.
    _Rule(
        "password",
        rf"(?i){_PASSWORD}(?:{_COLON}|{_FOR_WHAT}\ is:\ +)(?!/){_PHRASE}",
        _is_no_remark,
    ),
    _Rule("password", rf"(?i){_PASSWORD}{_IS}{_PHRASE}", _is_no_description),
    _Rule(
        "password",
        rf"(?i){_PASSWORD}(?::\ ?\n\s{{0,9}}(?=\S{{1,200}}(?:\n|\Z))|(?:\ to|\ -)?+\ +){_VALUE}",
        _is_mixed,
    ),
    _Rule(
        "password",
        rf"(?i)(?:changed?|set)\ (?:\w{{1,20}}\ ){{1,3}}{_PASSWORD}\ to\ {_PHRASE}",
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
# Known only by how they look, in any language. Part of an address, a path or a checksum is left alone.
_BY_RANDOMNESS = (
    _Rule(
        "key",
        r"""(?a)(?<![\w+/.\\%,@~-])(?<!ssh-rsa\ )(?<!ssh-ed25519\ )(?<![?&]id=)(?!sha\d{1,3}-)
        (?P<secret>[A-Za-z0-9][\w+/-]{19,}+(?:\n[\w+/]{40,}+)*+={0,2})(?![\w@]|\.\w)""",
        _is_random,
    ),
    _Rule(
        "password",
        r"""(?a)(?<![^\s"'`(:])(?=\w{1,30}[!@\#$%&])(?P<secret>[\w!@\#$%&*-]{8,40}+)(?=[\s"'`),;]|\.?\Z|\.\s)""",
        _looks_like_a_password,
    ),
    _Rule("password", rf"(?i)\b(?:admin(?:istrator)?|root|as\ [\w.@+-]{{1,100}})\ /\ {_VALUE}", _is_mixed),
)


def find(text: str) -> list[Secret]:
    """Find the secrets in `text`, in order and without overlaps. A redaction mark is never a secret."""
    unmasked, lowered = REDACTION_MARK.sub(lambda mark: _BLANK * len(mark[0]), text), text.lower()
    named = any(keyword in lowered for keyword in _KEYWORDS)
    found: list[Secret] = []
    # Masking one secret can reveal another, and masking a text a second time must change nothing.
    for _ in range(_MAX_PASSES):
        before = len(found)
        for rule in (*_BY_FORMAT, *(_BY_NAME if named else ()), *_BY_RANDOMNESS):
            pacing.pause()
            new = list(rule.find(unmasked))
            found += new
            unmasked = replace_spans(
                unmasked, [(each.start, each.end, _BLANK * (each.end - each.start)) for each in new]
            )
        if len(found) == before:
            break
    return sorted(found)
