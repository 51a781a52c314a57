"""The passages of a document that answer a question. `docs/passages.md` describes the steps."""

from ddg_worker.reading.passages.answers import Answer, PageIndex, answer, answer_across
from ddg_worker.reading.passages.index import Index

__all__ = ["Answer", "Index", "PageIndex", "answer", "answer_across"]
