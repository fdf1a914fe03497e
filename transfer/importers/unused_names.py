"""Recognise the names that people give to folders and files that they no longer use."""

import re
import unicodedata

# These words mark a folder as unused wherever they are in its name.
_ALWAYS_UNUSED = re.compile(
    r"\b(?:quarantined?|deprecated|obsolete|outdated|superseded|archived|discarded|trashe[ds]|graveyard"
    r"|recycle bin|(?:do not|don t|dont) (?:use|import|read)|to (?:be )?deleted?|delete me|stversions)\b"
    r"|归档|歸檔|存档|备份|備份|回收站|废弃|廢棄|弃用|隔离|草稿|旧版|アーカイブ|ゴミ箱|下書き|バックアップ|휴지통|백업"
)
# These words also name subjects ("Old Testament", "backup strategy"), so they count only as the last word
# that is not filler.
_UNUSED_IF_LAST = re.compile(
    r"archives?|old(?:er)?|back ?ups?|bak|bkp|drafts?|trash|junk|legacy|retired|unused|deleted|removed"
    r"|rejected|disabled|inactive|stale|attic|scratch|te?mp|snapshots?|旧"
    r"|archiv|archivio|archivados?|arquivados?|papierkorb|corbeille|papelera|lixeira|cestino|sicherung"
    r"|entwürfe|brouillons?|borradores|rascunhos|sauvegardes?|veraltet|архив|корзина|черновики|старое|бэкап"
)
_FILLER = re.compile(
    r"[a-z]|zz+|xx+|my|the|of|from|before|pre|and|copy|final|misc|stuff|files?|notes?|docs?|data|items?"
    r"|memory|memories|versions?|projects?|ideas|posts|logs?|sessions?|journals?|daily|goals|skills|prompts"
    r"|self|ops|core|souls?|agents?|workspace|vault|migration|update|upgrade|jan(?:uary)?|feb(?:ruary)?"
    r"|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?"
)
_OLD_COPY = re.compile(
    r"(?:.+\.|(?:soul|identity|agents|claude|user|memory|goals|tools)[-_ (\d]+)"
    r"(?:old|bak|backup|orig|copy|draft|deprecated|archived?)[-_ .)\d]*\.(?:md|markdown|txt)",
    re.IGNORECASE,
)


def is_unused_folder(name: str) -> bool:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name))
    words = re.findall(r"[^\W\d_]+", spaced.lower().replace("back up", "backup").replace("back-up", "backup"))
    if _ALWAYS_UNUSED.search(" ".join(words)):
        return True
    significant = [word for word in words if not _FILLER.fullmatch(word)]
    return bool(significant and _UNUSED_IF_LAST.fullmatch(significant[-1]))


def is_old_copy(name: str) -> bool:
    return bool(_OLD_COPY.fullmatch(name))
