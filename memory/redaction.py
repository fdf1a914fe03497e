"""Keys and passwords are taken out of text before it is stored, and a mark is left where each stood."""

import re

MARK = "[redacted {}]"

_TOKENS = re.compile(
    r"""(?<![\w-])(?:
        (?:sk|pk|rk)[-_](?=[\w-]{0,200}[0-9A-Z])[\w-]{16,}
      | (?:gh[pousr]|github_pat|glpat|hf|npm|soul|gsk|xai|whsec)[-_](?=[\w-]{0,200}[0-9A-Z])[\w-]{20,}
      | xox[abeprs]-[\w-]{10,} | pypi-[\w-]{40,} | SG\.[\w-]{16,}\.[\w-]{16,}
      | (?:AKIA|ASIA)[0-9A-Z]{16} | AIza[\w-]{30,}
      | eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}
    )""",
    re.VERBOSE | re.ASCII,
)
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY.*?(?:-----END [A-Z ]+-----|\Z)", re.DOTALL)
_IN_ADDRESS = re.compile(r"(://[^\s/:@]{0,100}:)(?!\[redacted)[^\s/]{1,200}(?=@)")
_BEARER = re.compile(r"(\b(?:Bearer|Basic) )(?=[\w.~+/-]{0,200}\d)[\w.~+/-]{16,}=*", re.ASCII)
_NAMED = re.compile(
    r"""(?<![a-z])
    (?P<name>pass(?:word|wd|phrase|code)|pwd|pin
      | (?:api|access|secret|private|licen[cs]e)[ _-]?key|token|secret)
    (?P<link>["']?\ ?[:=]\ *
      | (?:\ (?:code|number))? (?:\ (?:for|to|on|of|at)(?:\ \S{1,60}){1,4}?)?
        (?:\ (?:is|was)(?:\ now)?+:?|['’]s|:)\ +
      | (?:\ to)?+\ +)
    (?!\[redacted)
    (?P<value>"[^"\n]{1,200}"|'[^'\n]{1,200}'|“[^”\n]{1,200}”|`[^`\n]{1,200}`|\S*[^\s.,;:)])
    (?=(?P<last>[.,;]?[ \t]*(?:\n|\Z)|[.,;]\ )|)""",
    re.VERBOSE | re.IGNORECASE,
)
_IN_OTHER_LANGUAGES = re.compile(
    r"((?:密码|密碼|パスワード|비밀번호|пароль|passwort|contraseña|senha|mot de passe|wachtwoord)"
    r"(?: ?[:：=是は는—]| (?:ist|lautet|es|é|est|is)\b)? ?)"
    r"(?=[!-~]{0,100}\d)[!-Z^-~][!-~]{4,}[^\s.,;\x80-\U0010ffff]",
    re.IGNORECASE,
)
# What people say about a password without giving it.
_DESCRIPTIONS = re.compile(
    r"\w+ed|weak|strong|long|short|wrong|right|secure|safe|secret|private|lost|old|new|forgotten|unknown|here"
    r"|there|simple|easy|different|empty|invalid|incorrect|correct|fine|optional|case-sensitive|it|this|that",
    re.IGNORECASE,
)


def redact(text: str) -> str:
    text = _PRIVATE_KEY.sub(MARK.format("private key"), text)
    text = _TOKENS.sub(MARK.format("key"), text)
    text = _IN_ADDRESS.sub(rf"\1{MARK.format('password')}", text)
    text = _IN_OTHER_LANGUAGES.sub(rf"\1{MARK.format('password')}", text)
    text = _BEARER.sub(rf"\1{MARK.format('key')}", text)
    return _NAMED.sub(_named, text)


def _named(match: re.Match[str]) -> str:
    name, link, value = match["name"].lower(), match["link"], match["value"]
    is_password = name.startswith(("pass", "pwd", "pin"))
    mixed = bool(re.search(r"\d", value) and re.search(r"[^\W\d]", value))
    if name == "pin":
        secret = value.isdigit() and len(value) >= 4
    elif is_password:
        assigned, stated = link.strip(" \"'") in (":", "="), link.strip() not in ("", "to")
        last_word = match["last"] is not None and not _DESCRIPTIONS.fullmatch(value)
        odd = bool(re.search(r"[\d!@#$%^&*_]|[a-z][A-Z]", value)) or value[0] in "\"'“`"
        secret = assigned or (mixed and len(value) >= 6) or (stated and (odd or last_word))
    else:
        # "Token" and "secret" are everyday words, so their value must look like one.
        secret = len(value) >= 8 and (mixed or "=" in link)
    return match["name"] + link + MARK.format("password" if is_password else "key") if secret else match[0]
