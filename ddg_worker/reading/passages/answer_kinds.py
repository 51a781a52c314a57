"""What kind of answer a question asks for, and whether a text looks like one."""

import re

from ddg_worker.reading.passages.words import UNSPACED

_ASKS_FOR_CODE = re.compile(r"\b(?:example|snippet|sample code|syntax|synopsis)|예제|示例", re.IGNORECASE)
_ASKS_FOR_FACT = re.compile(r"(?!.*\b(?:i|my|you)\b)(?:\w+ )?(?:wh|how (?!to))", re.IGNORECASE)
_ASKS_FOR_WAY = re.compile(r"\b(?:i|my|you|how to)\b", re.IGNORECASE)
_QUESTION_WORD = re.compile(r"\b(?:wh(?:at|ich|om?|ose|en|ere|y)|how)\b", re.IGNORECASE)
_UNSPACED = re.compile(f"[{UNSPACED}]")
_ASKS_FOR_NAME = re.compile(r"\b(?:who|whom|whose|where|which)\b", re.IGNORECASE)
_PROPER_NAME = re.compile(r"[a-z,(] ?[A-Z][a-z]+ [A-Z]")
# What a kind of question is answered with.
_KINDS = [
    (re.compile(asked, re.IGNORECASE), re.compile(given))
    for asked, given in (
        (
            r"^(?:(?:wh|how [lm]).*)?\bdefaults?\b|by default|defaults?(?: value)?\W*$|기본",
            r"[Dd]efault|기본",
        ),
        (
            r"\bwhen (?:was|did|were)\b|\b(?:year|date|century|decade)\b|언제|[何哪]一?[年時]",
            r"\d{4}|\d+(?:th|年|년)",
        ),
        (r"percent|proportion|\brate\b", r"\d ?%|percent"),
        (
            r"\bhow (?:many|much|long|large|big|old|far)\b|\b(?:maximum|minimum)\b|몇|얼마|多少|[幾几]",
            r"\d|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|twelve|hundred|thousand|million)\b",
        ),
        (r"\b(?:exception|error|raised?)\b", r"Error|[Rr]aise|[Ee]xception"),
        (r"\bwhy\b|왜", r"because|due to|\bsince\b|reason|in order to|때문"),
        (r"^what (?:is|are) (?:an? |the )?\S+(?: \S+)?$", r"\b(?:is|are) (?:an?|the)\b"),
    )
]


class AnswerKind:
    def __init__(self, query: str) -> None:
        self.is_code = _ASKS_FOR_CODE.search(query) is not None
        # As in "how do I ...", or in bare keywords. In an unspaced script it cannot be told.
        self.is_task = not _UNSPACED.search(query) and bool(
            _ASKS_FOR_WAY.search(query) or not _QUESTION_WORD.search(query)
        )
        self._signs = [given for asked, given in _KINDS if asked.search(query)]
        self._is_fact = _ASKS_FOR_FACT.match(query) is not None
        self._is_name = self._is_fact and _ASKS_FOR_NAME.search(query) is not None

    def fits(self, text: str) -> bool:
        return any(sign.search(text) for sign in self._signs)

    def listing(self, text: str) -> float:
        """From 0 to 1, how much of a list the text is, if a fact is asked for."""
        return min(text.count(","), 5) / 5 if self._is_fact else 0

    def naming(self, text: str) -> float:
        """From 0 to 1, how many proper names the text has, if one is asked for."""
        return min(len(_PROPER_NAME.findall(text)), 3) / 3 if self._is_name else 0
