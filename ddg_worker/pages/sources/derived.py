"""The sources that ask for another address than the one given: site rules, and what a page points to."""

from ddg_worker.pages.sources import archive, pointed
from ddg_worker.pages.sources.sites import apple, doi, github, google, ncbi, stack_exchange, x
from ddg_worker.pages.sources.sites.rule import first_of
from ddg_worker.pages.sources.source import Source

BEFORE_PLAIN: tuple[Source, ...] = (
    first_of(github.FILE, github.ISSUE, github.GIST, apple.RULE, google.RULE, ncbi.PUBMED, ncbi.PMC, x.RULE),
)
AFTER_PLAIN: tuple[Source, ...] = (pointed.get, first_of(stack_exchange.RULE, doi.RULE), archive.suggest)
