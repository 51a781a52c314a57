"""What a page's JSON-LD says at length and its markup does not: articles, recipes, products and questions."""

import re
from collections.abc import Iterator
from html import escape, unescape
from typing import Any

from ddg_worker.reading.composing.fields import Record, at, joined, list_at, records_at, text_at, texts_at
from ddg_worker.reading.composing.page import bullets, labelled, section, tagged
from ddg_worker.reading.composing.thread import Post
from ddg_worker.reading.html.declared import types_of
from ddg_worker.reading.html.extractors.embedded.rich_text import from_string, plain
from ddg_worker.reading.html.extractors.embedded.shown import Shown

_DURATION = re.compile(r"P(?:0Y0M)?(?:(\d{1,4})D)?T?(?:(\d{1,4})H)?(?:(\d{1,5})M)?(?:[\d.]{1,9}S)?")
_TIMES = {"Preparation": "prepTime", "Cooking": "cookTime", "Total time": "totalTime"}
_WITH_TEXT = {"DiscussionForumPosting", "SocialMediaPosting", "Article", "NewsArticle", "BlogPosting"}
_ESCAPED_AGAIN = re.compile(r"&(?:lt;/|amp;#?\w{2,8};)")
_LEAST_BODY, _LEAST_BODY_OF_FULL_PAGE = 100, 300
_MAX_DEPTH = 5


def missing_from(item: Record, shown: Shown, *, is_bare: bool) -> str:
    """`is_bare` pages have next to no text, so that a summary or a price is worth giving too."""
    types = set(types_of(item))
    if types & {"Recipe", "HowTo"}:
        parts = _recipe(item, shown)
        return parts and _summary(item, shown) * is_bare + parts
    if "Question" in types:
        return _question(item, shown, is_bare)
    if types & {"Product", "ProductGroup"}:
        return _summary(item, shown) + _product(item) if is_bare and _lacks(shown, _price(item)[0]) else ""
    body = text_at(item, "articleBody") or text_at(item, "text") * bool(types & _WITH_TEXT)
    body = _unescaped(body or text_at(item, "description") * ("JobPosting" in types))
    # Full pages often declare their summary as their body.
    is_long = len(body) > (_LEAST_BODY if is_bare else _LEAST_BODY_OF_FULL_PAGE)
    return from_string(body) if is_long and _lacks(shown, body) else ""


def _unescaped(text: str) -> str:
    """Some sites escape their HTML once more."""
    return unescape(text) if "</" not in text and _ESCAPED_AGAIN.search(text) else text


def _lacks(shown: Shown, *texts: str) -> bool:
    """Whether most of them are missing. A sample of a long list is enough to tell."""
    sample = [plain(text) for text in texts[:: len(texts) // 6 + 1]]
    return not any(sample) or 2 * sum([not shown.has(text) for text in sample]) > len(sample)


def _summary(item: Record, shown: Shown) -> str:
    description = text_at(item, "description")
    return from_string(description) if _lacks(shown, description) else ""


def _recipe(item: Record, shown: Shown) -> str:
    ingredients = texts_at(item, "recipeIngredient") or texts_at(item, "ingredients")
    steps = list(_steps(item.get("recipeInstructions") or item.get("step"), 0))
    parts = ""
    # Pages set amounts in other ways than they declare them, so only each line's longest word is looked for.
    if ingredients and _lacks(shown, *(max(plain(line).split() or [""], key=len) for line in ingredients)):
        times = ((label, _duration(text_at(item, key))) for label, key in _TIMES.items())
        parts += labelled(("Yield", "".join(texts_at(item, "recipeYield")[-1:])), *times)
        parts += section("Ingredients", bullets(escape(plain(line)) for line in ingredients))
    if steps and _lacks(shown, *(text for _, text in steps)):
        items = (escape(f"{part}: " * bool(part) + plain(text)) for part, text in steps)
        parts += section("Instructions", bullets(items, "ol"))
    return parts


def _steps(value: Any, depth: int, part: str = "") -> Iterator[tuple[str, str]]:
    """Each step, with the name of its part of the recipe."""
    for step in list_at(value) if depth < _MAX_DEPTH else ():
        if inner := at(step, "itemListElement") or (isinstance(step, list) and step):
            yield from _steps(inner, depth + 1, plain(text_at(step, "name"))[:_LEAST_BODY])
        elif text := (text_at(step) or text_at(step, "text") or text_at(step, "name")).strip():
            yield part, text


def _duration(text: str) -> str:
    if not (match := _DURATION.fullmatch(text)):
        return text
    amounts = zip(match.groups("0"), ("d", "h", "min"), strict=True)
    return joined(*(f"{amount} {unit}" for amount, unit in amounts if int(amount)), by=" ")


def _price(item: Record) -> tuple[str, Record]:
    offer = next(iter(records_at(item, "offers")), {})
    return text_at(offer, "price") or joined(
        text_at(offer, "lowPrice"), text_at(offer, "highPrice"), by=" to "
    ), offer


def _product(item: Record) -> str:
    price, offer = _price(item)
    rating = text_at(item, "aggregateRating", "ratingValue")
    count = text_at(item, "aggregateRating", "reviewCount") or text_at(item, "aggregateRating", "ratingCount")
    return labelled(
        ("Price", price and joined(price, text_at(offer, "priceCurrency"), by=" ")),
        ("Availability", text_at(offer, "availability").rpartition("/")[2]),
        ("Brand", _name(item.get("brand"))),
        ("Rating", rating and joined(rating, count and f"({count} ratings)", by=" ")),
        *((text_at(each, "name"), text_at(each, "value")) for each in records_at(item, "additionalProperty")),
    )


def _question(item: Record, shown: Shown, is_bare: bool) -> str:
    accepted = records_at(item, "acceptedAnswer")
    taken = {text_at(answer, "text") for answer in accepted}
    answers = accepted + [
        each for each in records_at(item, "suggestedAnswer") if text_at(each, "text") not in taken
    ]
    if not answers and not is_bare:
        return ""
    if not _lacks(shown, *(text_at(each, "text") for each in answers or [item])):
        return ""
    if not any("author" in each or "upvoteCount" in each for each in (item, *answers)):
        # One of a list of frequent questions. Full pages declare these for search engines alone.
        texts = (from_string(text_at(each, "text")) for each in (item, *answers))
        return (tagged("h2", plain(text_at(item, "name"))) + "".join(texts)) * is_bare
    posts = [_post(item, False)] * _lacks(shown, text_at(item, "text"))
    posts += [_post(answer, place < len(accepted)) for place, answer in enumerate(answers)]
    return "".join(post.html() for post in posts)


def _post(item: Record, is_accepted: bool) -> Post:
    date = (text_at(item, "dateCreated") or text_at(item, "datePublished"))[:10]
    votes = text_at(item, "upvoteCount")
    marks = (votes and f"score {votes}", "accepted" * is_accepted)
    return Post(_name(item.get("author")), date, from_string(text_at(item, "text")), marks)


def _name(value: Any) -> str:
    return joined(*(text_at(each) or text_at(each, "name") for each in list_at(value)))
