"""Turns a query into the things to look for."""

import re
import unicodedata
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from ddg_worker.reading.passages.words import UNSPACED, WORD, fold, parts, stem, word_set

MAX_QUERY = 1000
_MAX_TERMS = 64
# The specificity of a name from code: a page that has it is about the question, whatever else was asked.
DECISIVE = 2.0

STOP_WORDS = word_set("""
    a about am an and are as at be been being but by can could did do does doing don doesn for from had has
    have having he her hers him his how i if in into is isn it its itself me might must my of on or our s
    shall she should so some something such t than that the their them then there these they this those to
    us was we were what whats when where whether which who whom whose why will with would you your please
""")
# Words that help to rank, but that are no sign of a page being about the question.
_WEAK_WORDS = word_set("""
    after again against all also another any back before best between both called come different done down
    during each ever every example explain first get gets give given go good happen happens instead just
    kind know last let lets like long look made make makes many mean means more most much need never new no
    not now off often old once one only other out over own possible put same see show still take tell thing
    things through too two type under until up use used uses using very via want way ways well while within
    without work works year
""")
# What a question says of itself, and the kind of answer that it wants: "which option ...".
_PREAMBLE = re.compile(
    r"\baccording to(?: the| this)?(?: doc\w*| manual| page| article| text| study| paper)?"
    r"|\b(?:i am|i'm) trying to|\b(?:figure|work) out\b|\bis it possible to|\bis there (?:a|any) way to"
    r"|\b(?:the|a) (?:right|best|correct|proper|easiest|simplest|recommended|good) way\b"
    r"|\bdifferences? between\b"
    r"|\b(?:should|can|do) (?:i|you|we) use\b|\b(?:lets|allows) (?:me|you)\b"
    r"|\bin the (?:docs|documentation|manual)\b",
    re.IGNORECASE,
)
_ANSWER_KINDS = word_set("""
    api argument attribute builtin class clause command config configuration directive flag function keyword
    method module operator option parameter pragma property setting switch syntax variable
""")
# After one of these, a stop word is a keyword: "the with statement".
_CONSTRUCTS = word_set("block builtin clause expression keyword loop operator statement")
_NEVER_KEYWORDS = word_set("a an the this that which what")
# A question names one of these to say which manual it is about.
PRODUCTS = word_set("""
    ansible apache apache2 bash cmake curl debian django docker emacs ffmpeg flask gcc gdb git gnu gnuplot
    golang haproxy httpd java javascript js kubernetes linux lua mariadb mongodb mysql nginx node nodejs npm
    numpy openssh openssl pandas perl php postfix postgres postgresql powershell psql python python3 r react
    redis rsync ruby rust sql sqlite sqlite3 systemd terraform typescript ubuntu vim wget zsh
""")
_TOKEN = re.compile(rf"([{UNSPACED}]+)|[^\s{UNSPACED}，。？！、：；（）「」『』《》“”‘’]+")
_QUOTED = re.compile(r"([`'\"])(.+)\1[?.,]?")
_NAME = re.compile(r"\w[-_./:]+\w|^[-+$%@.\\/:_#&*<]+[\w{(]|[^\W_][_+#]+$|\w[=(\[]")
_OPERATOR = re.compile(r"[-+*/%<>=!&|^~@#$?:\\\[\]{}(.]+")
_PUNCTUATION = word_set("- -- ? . : ( ! ?? ... & /")
_PHRASE = re.compile(r"[^\W_]+(?:[-/][^\W_]+)+|[\d.:]+|(?:\w\.)+\w")
# The name in `name=value` or `name(argument)`.
_HEAD = re.compile(r"[-\w.]*\w(?=[=(\[])")
_CAMEL_CASE = re.compile(r"[a-z]{2}[A-Z][a-z]{2}")
_ASKING = re.compile(
    "為什麼|为什么|什麼|什么|甚麼|怎麼|怎么|怎樣|怎样|如何|哪[一個个些裡里位種种]*|請問|请问|多少|[誰谁嗎吗呢]|"
    "[でま]すか|どうやって|どのよう[にな]|どうすれば|なぜ|どこ|いつ|とは|(?<![幾几任])何"
)
_KOREAN_ASKING = re.compile(
    "(?:무엇|무슨|뭐|뭔|어떻|어떤|어떠|어디|어느|언제|누구|누가|얼마|몇|알려|하나요|하려면|합니까|되나요|있나요).*"
    "|왜|[것수때이그]|것[은을이]|[하있되한된할인][는다가]?"
)
_KOREAN_ENDING = re.compile(
    "(?<=.)(?:(?:하|되|했|됐|하였|되었|있|었|였|았|인|이)(?:나요|는가|는지|려면|가요?|는|고|여|면|던|기|게|지|다|나)"
    "|[합됩입습]니[까다]|(?:에서|에게|으로|부터|까지|에|로|와|과)[는의도]?|[은는이가을를의도한된할될]|이?란)$"
)
_HANGUL = re.compile("[가-힣]")
_GRAMMAR = re.compile("[ぁ-ゟ的了是在和有]")
_HIRAGANA = re.compile("[ぁ-ゟ]{3,}")


class Form(Enum):
    WORD = auto()
    # An identifier, flag or operator, as it was typed.
    LITERAL = auto()
    # One or two characters of an unspaced script.
    CHARACTERS = auto()


class QueryTerm(NamedTuple):
    text: str
    form: Form
    # Its share of a whole word's say.
    weight: float = 1.0
    # How far finding it shows that the page is about the question, counted in words.
    specificity: float = 1.0


def query_terms(query: str) -> list[QueryTerm]:
    """In the query's order, each once."""
    tokens = list(_TOKEN.finditer(_PREAMBLE.sub(" ", unicodedata.normalize("NFC", query[:MAX_QUERY]))))
    is_naming_kind = False
    found: dict[tuple[str, Form], QueryTerm] = {}
    for number, token in enumerate(tokens):
        following = tokens[number + 1][0].rstrip("s?.,") if number + 1 < len(tokens) else ""
        if not token[1]:
            new = _spaced(token[0], following, is_alone=len(tokens) == 1, is_shouted=query.isupper())
        else:
            new = _korean(token[0]) if _HANGUL.search(token[0]) else _unspaced(token[0])
        word = token[0].lower()
        if is_naming_kind and word.removesuffix("s") in _ANSWER_KINDS:
            new = (term._replace(weight=0.3, specificity=0.2) for term in new)
        else:
            is_naming_kind = word in ("which", "what") or (is_naming_kind and word not in STOP_WORDS - {"or"})
        for term in new:
            found.setdefault((term.text, term.form), term)
    kept = set(sorted(found, key=lambda key: -found[key].weight)[:_MAX_TERMS])
    return [term for key, term in found.items() if key in kept]


def _spaced(token: str, following: str, *, is_alone: bool, is_shouted: bool) -> Iterator[QueryTerm]:
    quoted = _QUOTED.fullmatch(token)
    name = quoted[2] if quoted else _bare(token)
    words = WORD.findall(name)
    if name.lower().removesuffix(".js") in PRODUCTS:
        yield QueryTerm(stem(words[0]), Form.WORD)
        return
    is_literal = bool(_NAME.search(name)) if words else bool(_OPERATOR.fullmatch(name))
    if is_literal and (quoted or following in _CONSTRUCTS or name not in _PUNCTUATION):
        is_phrase = _PHRASE.fullmatch(name) is not None
        yield QueryTerm(name, Form.LITERAL, *((0.5, 0.2) if is_phrase else (1, DECISIVE if words else 1)))
        if head := _HEAD.match(name):
            yield QueryTerm(head[0], Form.LITERAL, 1, DECISIVE if _NAME.search(head[0]) else 1)
    is_code = token.startswith("`") or token.rstrip("?.,").endswith("()")
    is_keyword = is_code or bool(quoted) or following in _CONSTRUCTS
    is_keyword |= len(name) > 1 and name.isupper() and not is_shouted
    for word in words:
        plain = fold(word)
        if plain in STOP_WORDS:
            if is_keyword and len(words) == 1 and plain not in _NEVER_KEYWORDS:
                yield QueryTerm(word, Form.LITERAL)
        elif plain in _WEAK_WORDS and not (is_keyword or is_alone):
            yield QueryTerm(stem(word), Form.WORD, weight=0.5, specificity=0)
        elif is_literal:
            if len(word) > 1:
                yield QueryTerm(stem(word), Form.WORD, 0.7, 1 if len(words) == 1 else 0.6)
        elif is_code or _CAMEL_CASE.search(word):
            yield QueryTerm(stem(word), Form.WORD, 1, DECISIVE)
        else:
            yield QueryTerm(stem(word), Form.WORD, 1, 1 if len(word) > 1 or is_alone else 0.2)
        for part in parts(word):
            if fold(part) not in STOP_WORDS:
                yield QueryTerm(stem(part), Form.WORD, 0.4, 0.3)


def _bare(token: str) -> str:
    """Without the sentence's punctuation, which an operator such as `$?` may share."""
    if not WORD.search(token):
        return token.removesuffix("?") if len(token) > 2 else token
    return token.strip("\"'`,;").lstrip("([").rstrip("?!.,:;\"'`").removesuffix("()").rstrip(")]")


def _korean(word: str) -> Iterator[QueryTerm]:
    """A word's meaning is at its start, and its grammar at its end."""
    # An ending stands alone after a word in another script: "CGI에서".
    if _KOREAN_ASKING.fullmatch(word) or _KOREAN_ENDING.fullmatch(" " + word, 1):
        return
    root = _KOREAN_ENDING.sub("", word)
    if len(root) == 1:
        yield QueryTerm(root, Form.CHARACTERS, 0.4, 0.2)
    for start in range(len(word) - 1):
        if start + 2 <= len(root):
            weight, specificity = (0.6, 0.3) if start else (1, 1)
        else:
            weight, specificity = (0.2, 0) if start else (0.6, 0.3)
        yield QueryTerm(word[start : start + 2], Form.CHARACTERS, weight, specificity)


def _unspaced(run: str) -> Iterator[QueryTerm]:
    """With no dictionary, each character may be a word, and so may each pair."""
    for piece in _ASKING.split(run):
        for start, character in enumerate(piece):
            if not _GRAMMAR.match(character):
                yield QueryTerm(character, Form.CHARACTERS, 0.4, 1 if len(run) == 1 else 0.25)
            if len(pair := piece[start : start + 2]) == 2:
                is_grammar = _GRAMMAR.search(pair) and not _HIRAGANA.fullmatch(run)
                yield QueryTerm(pair, Form.CHARACTERS, *((0.4, 0) if is_grammar else (0.7, 0.35)))
