"""What the stand-in web serves."""

from html import escape

from tests.pdf.builder import make_pdf
from tests.support import pages
from tests.support.origin import reply

ARTICLE_LINE = "The lighthouse keeper trims the wick at dusk."
ARTICLE = pages.article(*pages.prose(40), ARTICLE_LINE)
PDF_LINE = "The harbour is dredged every spring."
PDF = make_pdf([PDF_LINE])


def _results(exchange):
    """One result, whose title is the query: a reply then shows which call it answers."""
    exchange.reply(pages.duckduckgo(pages.links(1)).replace("Title 1", escape(exchange.fields["q"])))


ROUTES = {
    "/duckduckgo/*": _results,
    "/article": reply(ARTICLE),
    "/report.pdf": reply(PDF, content_type="application/pdf"),
}


def found(query):
    """How the reply to that query begins its result."""
    return f"1. {query}\n   URL: https://example.com/0\n"
