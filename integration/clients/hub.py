"""Drives HubClient.java."""

import itertools
import json
import subprocess
from pathlib import Path
from typing import NamedTuple

_SOURCE = Path(__file__).with_name("HubClient.java")
# The JVM's own warnings would go to standard output. Its default keep-alive is 5 s, which hubs often raise.
_JAVA = ["java", "-Xlog:disable", "-Dhttp.keepAlive.time.server=60"]


class Answer(NamedTuple):
    status: int
    content_type: str
    content_length: str
    body: str

    def json(self, status=200):
        """The body, which must be one JSON value of the declared length."""
        assert self[:3] == (status, "application/json", str(len(self.body.encode()))), self
        return json.loads(self.body)


class Hub(subprocess.Popen):
    def __init__(self, mode):
        super().__init__(
            [*_JAVA, _SOURCE, mode], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
        )
        self._tags, self._answers = map(str, itertools.count()), {}

    def send(self, url, request=None, method="POST", **headers):
        """Start a request and return its tag. A header that is None is left to Java."""
        tag, body = next(self._tags), "" if request is None else json.dumps(request, ensure_ascii=False)
        headers = {"Content_Type": "application/json", **headers}
        lines = [f"{name.replace('_', '-')}:{value}" for name, value in headers.items() if value is not None]
        print(tag, method, url, body, *lines, sep="\t", file=self.stdin, flush=True)
        return tag

    def answer_to(self, tag):
        while tag not in self._answers:
            line = self.stdout.readline()
            assert line, "The Java client ended."
            answered, status, *rest = line.removesuffix("\n").split("\t", 4)
            self._answers[answered] = Answer(int(status), *rest)
        return self._answers.pop(tag)

    def ask(self, *args, **kwargs):
        return self.answer_to(self.send(*args, **kwargs))
