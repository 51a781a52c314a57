"""Pages that stand in the way of the one wanted: challenges and script shells."""

import re

import turbohtml

from ddg_worker.errors import Blocked, NeedsScripts
from ddg_worker.reading.html.blocks import Layout

# Elements that only an interstitial has. Vendors' sensor scripts are also on the pages that they protect.
_CHALLENGE_ELEMENTS = {
    "DuckDuckGo": ".anomaly-modal__modal, .anomaly-modal__title, form[action*='anomaly.js']",
    "Cloudflare": "#challenge-form, #challenge-running, #challenge-stage, #challenge-error-text, "
    "#cf-challenge-running, .cf-browser-verification, #cf-please-wait, [data-translate=block_headline]",
    "Turnstile": ".captcha #turnstile-widget",
    "Anubis": "#anubis_challenge, script[src*='/anubis/static/js/main']",
    "DataDome": "iframe[src*='captcha-delivery.com'], script[src*='captcha-delivery.com']",
    "PerimeterX": "#px-captcha, script[src*='captcha.px-c']",
    "Incapsula": "iframe[src*='_Incapsula_Resource']",
    "AWS WAF": "html:has(script[src*='awswaf.com']) :is(#challenge-container, #captcha-container)",
    "Akamai": "#sec-if-cpt-container, #sec-cpt-if",
    "Amazon": "form[action*=validateCaptcha]",
    "Google": "form#captcha-form[action=index]",
}
# On a page with no text at all, the sensor is the challenge.
_SENSORS = (
    "script[src*='_Incapsula_Resource'], script[src*='awswaf.com'], script[src*='/challenge-platform/h/']"
)
_WIDGETS = ".g-recaptcha, .h-captcha, .cf-turnstile, iframe[src*=captcha], img[src*=captcha]"
_CHALLENGE_TITLE = re.compile(
    r"(?:just a moment|one moment, please|attention required! \| cloudflare|making sure you.re not a bot"
    r"|checking your browser.*|(?:are|verify(?:ing)?(?: that)?) you (?:are )?(?:a |not a )?(?:human|robot)"
    r"|human verification|robot check|bot verification|pardon our interruption|ddos-guard|client challenge"
    r"|access to this page has been denied|vercel security checkpoint|robot or human"
    r"|captcha)[.!?… ]*(?:[-|–] .*)?",
    re.IGNORECASE,
)
_CHALLENGE_WORDS = re.compile(
    r"(?:are|re) (?:a |not a )?(?:human|robot|bot)\b|unusual traffic|security check|captcha to continue", re.I
)
_DENIAL = re.compile(
    r"access denied.{0,300}reference #|incapsula incident id|your request has been flagged", re.IGNORECASE
)
_ASKS_FOR_SCRIPTS = re.compile(
    r"(?:enable|activate|turn on|requires?|needs?|without|allow)\W+(?:\w+\W+){0,2}(?:javascript|js)\b"
    r"|javascript\W+(?:\w+\W+){0,3}(?:required|disabled|enabled|needed|off|aktiv)|javascript.{0,12}(?:有効|활성화)"
    r"|[启啟]用\s*javascript",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(r"(?:loading|please wait)(?: \w+){0,2}\W*$", re.IGNORECASE)
_MOUNT_POINTS = "#root, #app, #__next, #__nuxt, #___gatsby, app-root"

_MAX_CHALLENGE_TEXT = 1500
_MAX_UNMARKED_CHALLENGE_TEXT = 800
MAX_STUB_TEXT = 300


def text_size(layout: Layout) -> int:
    return sum([block.size for block in layout.blocks])


def refuse_challenge(tree: turbohtml.Document, title: str, layout: Layout) -> None:
    size = text_size(layout)
    if size > _MAX_CHALLENGE_TEXT:
        return
    vendor = next((name for name, marks in _CHALLENGE_ELEMENTS.items() if tree.select_one(marks)), None)
    text = _text(layout)
    is_stub = size < _MAX_UNMARKED_CHALLENGE_TEXT and not tree.select_one(
        "article, textarea:not([name*=captcha])"
    )
    if (
        vendor
        or (not size and tree.select_one(_SENSORS))
        or (is_stub and (_CHALLENGE_TITLE.fullmatch(title) or _DENIAL.search(text)))
        or (
            is_stub and tree.select_one(_WIDGETS) and (not size or _CHALLENGE_WORDS.search(f"{title} {text}"))
        )
    ):
        raise Blocked(
            f"The site answered with a bot challenge{f' ({vendor})' if vendor else ''} instead of the page",
            "Try another source for the same information, or open the page in a browser.",
        )


def refuse_shell(tree: turbohtml.Document, layout: Layout) -> None:
    """Refuse a page whose content only a script would write."""
    size = text_size(layout)
    if size > MAX_STUB_TEXT or not tree.select_one("script:not([type*=json]), noscript"):
        return
    prose = [block.text for block in layout.blocks if block.linked * 2 <= block.size and block.text]
    others = sum(
        len(text) for text in prose if not (_ASKS_FOR_SCRIPTS.search(text) or _PLACEHOLDER.match(text))
    )
    only_notices = others < 40 and others < sum(map(len, prose))
    unfilled = others < 40 and any(not mount.text.strip() for mount in tree.select(_MOUNT_POINTS)[:5])
    if not layout.blocks or only_notices or unfilled:
        raise NeedsScripts(
            "The page needs JavaScript to show its content, and scripts are not run here",
            "Try its API, feed or printable version, or another source.",
        )


def _text(layout: Layout) -> str:
    return " ".join([block.text for block in layout.blocks])
