"""Reads bytes in this process, with no worker: for training, benchmarks and tests."""

from ddg_worker.reading.formats.format import Content, Options, Unpacked, carry_on
from ddg_worker.reading.formats.registry import format_of


def read(body, content_type, url, *, check=carry_on, model=None, **options):
    """`model` takes the place of the shipped one, for scoring pages which that was trained on."""
    kind = format_of(body, content_type, url)
    extra = {"model": model} if model and kind.name == "page" else {}
    outcome = kind.read(Content(body, content_type, url, Options(**options)), check, **extra)
    if isinstance(outcome, Unpacked):
        return read(outcome.body, outcome.content_type, url, check=check, model=model, **options)
    return outcome
