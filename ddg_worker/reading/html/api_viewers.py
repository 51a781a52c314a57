"""Finds the description that Swagger UI, Redoc, Scalar or their like would draw."""

import re
from collections.abc import Iterator
from itertools import islice
from urllib.parse import parse_qsl, urlsplit

from ddg_worker.reading.composing.fields import Record
from ddg_worker.reading.composing.openapi import is_description, parse_description
from ddg_worker.reading.formats.format import Check, Pointer
from ddg_worker.reading.html.extractors.embedded.scripts import value_after
from ddg_worker.reading.html.parsing import Page

_VIEWERS = ("SwaggerUI", "Redoc.init", "createApiReference", "__redoc_state")
_VIEWER_ELEMENTS = "#swagger-ui, script#api-reference, redoc, rapi-doc, elements-api"
_ATTRIBUTES = ("spec-url", "data-url", "apidescriptionurl")
_STARTERS = "script[src*=swagger-initializer], script[src*=swagger-ui-init], script[src$='index.js']"
_STRING = r"""\s{0,20}["'`]([^"'`\s{}]{1,1000})["'`]"""
_CONFIGURATION = re.compile(rf"""\bconfigUrl["']?\s{{0,20}}:{_STRING}""")
_LITERAL = re.compile(rf"""(?:\burl["']?\s{{0,20}}:|Redoc\.init\(){_STRING}""")
# For an address that a script puts together.
_LIKELY = re.compile(r"""["'`}]([\w/.:-]{0,300}(?:\.json|\.ya?ml|/api-docs))["'`]""")
_COMMENT = re.compile(r"^[ \t]{0,80}//.*", re.MULTILINE)
_INLINE = (
    r"""\b(?:swaggerDoc|spec|content|data)["']?\s{0,20}[:=]\s{0,20}(?=[{"])|Redoc\.init\(\s{0,20}(?=\{)"""
)
# Swagger UI is shipped with this, and servers leave it in when they name their own description elsewhere.
_SAMPLE = "//petstore.swagger.io/"
_MAX_NAMED = 10


def is_viewer(page: Page, scripts: str) -> bool:
    return page.tree.select_one(_VIEWER_ELEMENTS) is not None or any(name in scripts for name in _VIEWERS)


def in_page(page: Page, scripts: str, url: str) -> Iterator[Pointer]:
    viewers = page.tree.select(_VIEWER_ELEMENTS)[:3]
    if chosen := dict(parse_qsl(urlsplit(url).query)).get("url"):
        yield Pointer("api", chosen)
    yield from (
        Pointer("api", target) for each in viewers for name in _ATTRIBUTES if (target := each.attr(name))
    )
    yield from in_script(
        "\n".join([scripts, *(each.attr("data-configuration") or "" for each in viewers)]), url
    )
    yield from (Pointer("api", script.attr("src") or "") for script in page.tree.select(_STARTERS)[:1])


def in_script(source: str, url: str) -> list[Pointer]:
    """`source` may also be a viewer's configuration. `url` is the page's."""
    source = _COMMENT.sub("", source).replace("\\/", "/")
    if configuration := _CONFIGURATION.search(source):
        return [Pointer("api", configuration[1])]
    for pattern in (_LITERAL, _LIKELY):
        named = dict.fromkeys(match[1] for match in islice(pattern.finditer(source), _MAX_NAMED))
        if targets := [target for target in named if _SAMPLE not in target or _SAMPLE in url]:
            others = ", ".join(target[:200] for target in targets[1:])
            notes = (f"The page also names descriptions that were not read: {others}",) * bool(others)
            return [Pointer("api", targets[0], notes)]
    return []


def inline_description(page: Page, scripts: str, check: Check) -> Record | None:
    holder = page.tree.select_one("script#api-reference")
    return description_in(scripts, check) if holder is None else parse_description(holder.text, check)


def description_in(source: str, check: Check) -> Record | None:
    for match in islice(re.finditer(_INLINE, source), _MAX_NAMED):
        value = value_after(source[match.end() :], "^")
        if (
            found := parse_description(value, check)
            if isinstance(value, str)
            else is_description(value) and value
        ):
            return found
    return None
