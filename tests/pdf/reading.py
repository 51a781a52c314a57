"""Reads a file in this process."""

import textwrap

from training.documents import read

PROSE = (
    "The harbour board voted on a plan to replace the two oldest ferries on the island route, ending a "
    "debate that has run through three budgets and two changes of chair, and engineers told the board "
    "that spare parts for their gearboxes now have to be made to order, which keeps a boat out of service."
)


def wrapped(width):
    return textwrap.wrap(PROSE, width)


def document_of(data, **options):
    return read(data, "application/pdf", "https://board.example/a.pdf", **options)


def text_of(data, **options):
    return document_of(data, **options).text.removeprefix("[Page 1]\n\n")
