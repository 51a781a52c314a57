"""The real command as a child process, with bare clients for its transports."""

import http.client
import itertools
import json
import os
import queue
import re
import subprocess
import sys
import threading

COMMAND = [sys.executable, "-m", "ddg_worker"]
PATIENCE = 60
INITIALIZE = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "tests", "version": "1"},
}


def run(*args, **variables):
    env = os.environ | variables
    return subprocess.run(
        [*COMMAND, *args], env=env, input="", capture_output=True, encoding="utf-8", timeout=PATIENCE
    )


def message(method, params=None, id=1):
    return {"jsonrpc": "2.0", "id": id, "method": method, "params": params}


def tool_call(name, id=1, **arguments):
    return message("tools/call", {"name": name, "arguments": arguments}, id)


def text_of(reply):
    (block,) = reply["result"]["content"]
    return block["text"]


class Server:
    def __init__(self, *args, command=COMMAND, **variables):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        self.process = subprocess.Popen([*command, *args], env=os.environ | variables, **pipes)
        self.log, self._log_lines, self._output = [], queue.Queue(), queue.Queue()
        self._readers = [
            threading.Thread(target=read, daemon=True) for read in (self._read_log, self._read_output)
        ]
        for reader in self._readers:
            reader.start()

    def _read_log(self):
        for line in self.process.stderr:
            self.log.append(line.decode())
            self._log_lines.put(line.decode())
        self._log_lines.put(None)

    def _read_output(self):
        for line in self.process.stdout:
            self._output.put(line)

    def logged(self, pattern):
        while (line := self._log_lines.get(timeout=PATIENCE)) is not None:
            if match := re.search(pattern, line):
                return match
        raise AssertionError(f"The server ended without logging {pattern}: {''.join(self.log)}")

    def stop(self):
        self.process.terminate()
        try:
            return self.process.wait(PATIENCE)
        finally:
            self.process.kill()
            for reader in self._readers:
                reader.join(PATIENCE)
            self.process.__exit__(None, None, None)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()


class StdioServer(Server):
    def __init__(self, *args, **variables):
        super().__init__(*args, **variables)
        self._ids = itertools.count(1000)
        self.greeting = self.ask(message("initialize", INITIALIZE))
        self.send({"jsonrpc": "2.0", "method": "notifications/initialized"})

    def send(self, request):
        self.process.stdin.write(
            (request if isinstance(request, bytes) else json.dumps(request).encode()) + b"\n"
        )
        self.process.stdin.flush()

    def receive(self):
        return json.loads(self._output.get(timeout=PATIENCE))

    def ask(self, request):
        self.send(request)
        return self.receive()

    def call(self, name, **arguments):
        return self.ask(tool_call(name, next(self._ids), **arguments))


class HttpServer(Server):
    def __init__(self, *args, **variables):
        super().__init__(*args, **{"TRANSPORT": "streamable-http", "PORT": "0", **variables})
        self.port = int(self.logged(r"Listening on http://\S+:(\d+)/")[1])
        self.url = f"http://127.0.0.1:{self.port}"

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)

    def request(self, method, path, body=None, **headers):
        """The response, with its whole body as `data`."""
        connection = self.connect()
        try:
            body = json.dumps(body) if isinstance(body, dict) else body
            sent = {
                name.replace("_", "-"): v
                for name, v in {"Content_Type": "application/json", **headers}.items()
            }
            connection.request(method, path, body, sent)
            response = connection.getresponse()
            response.data = response.read()
            return response
        finally:
            connection.close()

    def ask(self, request):
        return json.loads(self.request("POST", "/mcp", request).data)

    def call(self, name, **arguments):
        return self.ask(tool_call(name, **arguments))
