"""Keeps text from a page from passing for the server's own lines, or breaking out of its fence."""

import re

# White space, controls, private use, and all that Unicode says may be drawn as nothing.
_UNSEEN = re.compile(
    "[\\s\x00-\x1f\x7f-\x9f\xad\u034f\u0600-\u0605\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f"
    "\u202a-\u202e\u2060-\u206f\u2800\u3164\ud800-\uf8ff\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb\ufffe\uffff"
    "\U00013430-\U0001343f\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]+"
)
# These three are matched against a line without its unseen characters.
_FOOTER = re.compile(r"\[(?:contentinfo|note|engine|nexturl):", re.IGNORECASE)
_RULE = re.compile(r"-{3,}$")
_LABEL = re.compile(r"\[@\d[^\]]*\]")
# A citation key, as in [@2020smith], is no label.
_CITATION = re.compile(r"\[@\d+[A-Za-z_.][^\s\]]*\]")


def defuse(text: str) -> str:
    """Put a backslash before each line that is shaped like a reply's footer or like a passage's label."""
    if "[" not in text:
        return text
    lines = text.splitlines(keepends=True)
    # Blank lines do not end a rule's reach, since Markdown sets every block off with one.
    under_rule = under_lookalike = False
    for number, line in enumerate(lines):
        if line[0].isalnum() and line[0].isascii():
            under_rule = under_lookalike = False
            continue
        if not (seen := _UNSEEN.sub("", line)):
            under_lookalike = False
            continue
        is_lookalike = bool(_FOOTER.match(seen))
        is_footer = is_lookalike and (under_rule or under_lookalike)
        if is_footer or (_LABEL.match(seen) and not _CITATION.match(line.lstrip())):
            lines[number] = line.replace("[", "\\[", 1)
        under_rule, under_lookalike = is_footer or bool(_RULE.match(seen)), is_lookalike
    return "".join(lines)


def fenced_code(code: str, language: str = "") -> str:
    """Inside a fence that is longer than any run of backticks in the code."""
    fence = "`" * (max(map(len, re.findall("```+", code)), default=2) + 1)
    return f"{fence}{language}\n{code}\n{fence}"
