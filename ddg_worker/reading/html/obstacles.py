"""Pages that stand in the way of the one wanted: challenges, consent walls and script shells."""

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
_WIDGETS = (
    ".g-recaptcha, .h-captcha, .cf-turnstile, iframe[src*=captcha], form img[src*=captcha], "
    "input[name*=captcha i]"
)
# Forms that post to a consent service and carry the address of the page that they stand before.
_CONSENT_FORMS = (
    "form[action*='//consent.'] input[name=continue], form.consent-form input[name=originalDoneUrl]"
)
_CHALLENGE_TITLE = re.compile(
    r"(?:just a moment|one moment, please|attention required! \| cloudflare|making sure you.re not a bot"
    r"|checking your browser.*|(?:are|verify(?:ing)?(?: that)?) you (?:are )?(?:a |not a )?(?:human|robot)"
    r"|human verification|robot check|bot verification|pardon our interruption|ddos-guard|client challenge"
    r"|access to this page has been denied|vercel security checkpoint|robot or human"
    r"|captcha)[.!?… ]*(?:[-|–] .*)?",
    re.IGNORECASE,
)
_CHALLENGE_WORDS = re.compile(
    r"(?:are|re) (?:you )?(?:a |not a )?(?:human|robot|bot)\b"
    r"|unusual traffic|security check|captcha to continue",
    re.I,
)
# A challenge speaks to its visitor, where a page about challenges describes them.
_DEMAND = re.compile(
    r"(?:^|[.!?:,] |\bplease )(?:verify(?:ing)?|confirm|prove|complete|solve|enter|type|press|click|tick"
    r"|check(?:ing)?|slide|drag|wait|enable|stand by) (?:that|you|the|this|and|&|below|if|while|java|cookie)"
    r"|\bplease wait|\bwe(?:.ve|.re| have| are| just| need)* (?:detected|noticed|checking|verifying"
    r"|to (?:make sure|check|verify|confirm)|believe|think)|made us think|review the security|\bray id\b"
    r"|\byour (?:browser|request|connection|ip)(?: address)? (?:will|is being|has been|was)"
    r"|you (?:will be redirected|have been blocked)|this (?:may|will|can) take a (?:few|moment)",
    re.IGNORECASE | re.MULTILINE,
)
_DENIAL = re.compile(
    r"access denied.{0,300}reference #\s?\d|incapsula incident id:?\s?\d|your request has been flagged",
    re.IGNORECASE | re.DOTALL,
)
_ASKS_FOR_SCRIPTS = re.compile(
    r"(?:enable|activate|turn on|requires?|needs?|without|allow)\W+(?:\w+\W+){0,2}(?:javascript|js)\b"
    r"|javascript\W+(?:\w+\W+){0,3}(?:required|disabled|enabled|needed|off|aktiv)|javascript.{0,12}(?:有効|활성화)"
    r"|[启啟]用\s*javascript",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(r"(?:loading|please wait)(?: \w+){0,2}\W*$", re.IGNORECASE)
_MOUNT_POINTS = "#root, #app, #__next, #__nuxt, #___gatsby, app-root"
# What only the full view may have.
_FURNITURE = "nav, footer, [id][style*='display:none'], [id][style*='display: none']"

_GO_ELSEWHERE = "Try another source for the same information, or open the page in a browser."

# More than this is a page inside an element that was never closed.
_MAX_FURNITURE = 2000
_MAX_CONSENT_TEXT = 3000
_MAX_CHALLENGE_TEXT = 1500
_MAX_UNMARKED_CHALLENGE_TEXT = 800
MAX_STUB_TEXT = 300
_LEAST_SAID = 40


def text_size(layout: Layout) -> int:
    return sum([block.size for block in layout.blocks])


def own_size(
    layout: Layout, least_block: int = 1, enough: int = MAX_STUB_TEXT, *, links: bool = False
) -> int:
    """How much a page says outside its furniture, the same in every view. It stops past `enough`."""
    total = furniture = 0
    for block in layout.blocks:
        if (size := block.size if links else block.size - block.linked) < least_block:
            continue
        if furniture < _MAX_FURNITURE and block.box.element.closest(_FURNITURE):
            furniture += size - block.linked * links
        elif (total := total + size) > enough:
            break
    return total


def refuse_challenge(tree: turbohtml.Document, title: str, layout: Layout) -> None:
    size = text_size(layout)
    if size <= _MAX_CONSENT_TEXT and tree.select_one(_CONSENT_FORMS):
        raise Blocked("The site answered with a consent wall instead of the page", _GO_ELSEWHERE)
    if size > _MAX_CHALLENGE_TEXT:
        return
    vendor = next((name for name, marks in _CHALLENGE_ELEMENTS.items() if tree.select_one(marks)), None)
    if vendor or (not size and tree.select_one(_SENSORS)) or _is_unmarked_challenge(tree, title, layout):
        raise Blocked(
            f"The site answered with a bot challenge{f' ({vendor})' if vendor else ''} instead of the page",
            _GO_ELSEWHERE,
        )


def _is_unmarked_challenge(tree: turbohtml.Document, title: str, layout: Layout) -> bool:
    size = text_size(layout)
    if size >= _MAX_UNMARKED_CHALLENGE_TEXT or tree.select_one("article, textarea:not([name*=captcha])"):
        return False
    text = "\n".join([block.text for block in layout.blocks])
    if _DENIAL.search(text):
        return True
    has_widget = bool(tree.select_one(_WIDGETS))
    if not _CHALLENGE_TITLE.fullmatch(title):
        asks = has_widget or (tree.select_one("img[src*=captcha]") and (not size or _DEMAND.search(text)))
        return bool(asks and (not size or _CHALLENGE_WORDS.search(f"{title} {text}")))
    # A glossary entry or a poem may have such a title too.
    says = sum([block.size - block.linked for block in layout.blocks if block.text not in title])
    return has_widget or says < _LEAST_SAID or title.endswith(("...", "…")) or bool(_DEMAND.search(text))


def is_shell(tree: turbohtml.Document, layout: Layout) -> bool:
    """Whether only a script would write the page's content."""
    size = text_size(layout)
    if size > MAX_STUB_TEXT or not tree.select_one("script:not([type*=json]), noscript"):
        return False
    prose = [block.text for block in layout.blocks if block.linked * 2 <= block.size and block.text]
    others = sum(
        len(text) for text in prose if not (_ASKS_FOR_SCRIPTS.search(text) or _PLACEHOLDER.match(text))
    )
    only_notices = others < _LEAST_SAID and others < sum(map(len, prose))
    unfilled = others < _LEAST_SAID and any(
        not mount.text.strip() for mount in tree.select(_MOUNT_POINTS)[:5]
    )
    return not layout.blocks or only_notices or unfilled


def refuse_shell(tree: turbohtml.Document, layout: Layout) -> None:
    if is_shell(tree, layout):
        raise NeedsScripts(
            "The page needs JavaScript to show its content, and scripts are not run here",
            "Try its API, feed or printable version, or another source. "
            "The operator can set DDG_BROWSER to have such pages rendered.",
        )
