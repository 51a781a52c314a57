"""The program of a child process: it runs the jobs that `children.py` sends it, one at a time.

A message either way is an 8-byte length and a pickle.
"""

import gc
import os
import pickle
import queue
import signal
import sys
import threading
from contextlib import suppress
from typing import IO, Any

from ddg_worker.errors import WorkerError

# A child that has grown to this size is replaced, since it would keep the memory.
_RETIRE_AT_BYTES = 160 << 20


def send(pipe: IO[bytes], message: object) -> None:
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    pipe.writelines((len(data).to_bytes(8, "big"), data))
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes:
    """The next pickle, which is cut short or empty if the other side has gone."""
    return pipe.read(int.from_bytes(pipe.read(8), "big"))


def _cap_memory(size: int) -> None:
    if sys.platform != "win32":
        import resource

        for limit, value in ((resource.RLIMIT_CORE, 0), (resource.RLIMIT_AS, size)):
            # macOS refuses a memory cap, and a lower one may be in force already.
            with suppress(ValueError, OSError):
                resource.setrlimit(limit, (value, resource.getrlimit(limit)[1]))


def _has_grown() -> bool:
    with suppress(OSError), open("/proc/self/statm") as sizes:
        return int(sizes.read().split()[1]) * os.sysconf("SC_PAGE_SIZE") > _RETIRE_AT_BYTES
    return False


def _listen(requests: "queue.SimpleQueue[bytes]") -> None:
    """Stdin closes when the parent dies. Watching it from a thread ends the process even in native code."""
    try:
        while request := receive(sys.stdin.buffer):
            requests.put(request)
            del request
    finally:
        if sys.platform != "win32" and os.getpgid(0) == os.getpid():
            os.killpg(0, signal.SIGKILL)  # and any program that a job has started
        os._exit(0)


def _run(request: bytes) -> Any:
    memory, job = pickle.loads(request)
    del request
    _cap_memory(memory)
    try:
        return job()
    except WorkerError as error:
        return error


def main() -> None:
    gc.disable()
    # What a native library prints must not reach the parent.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    while True:
        try:
            send(replies, (_run(requests.get()), _has_grown()))
        except BaseException:  # Out of memory, or a parser's fault: to the parent, both are a crash.
            os._exit(1)
        gc.collect()
