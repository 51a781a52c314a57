"""Starts the browser, walled off from the network, and ends it without leaving anything behind."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, suppress

from ddg_worker.errors import BadSetting
from ddg_worker.programs.chromium import find_browser
from ddg_worker.settings import Settings

_QUIET = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-sync "
    "--disable-component-update --disable-extensions --disable-breakpad --disable-dev-shm-usage --mute-audio "
    "--block-new-web-contents --password-store=basic --use-mock-keychain --remote-debugging-pipe "
    "--js-flags=--max-old-space-size=512"
)
# Interception alone leaks, since it does not see WebSocket, WebRTC or early connections.
_WALLS = (
    "--host-resolver-rules=MAP * ~NOTFOUND",  # DNS and all TCP, even to a literal address
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-features=WebRtcHideLocalIpsWithMdns,MediaRouter",  # multicast
    "--proxy-bypass-list=<-loopback>",  # or loopback would go around the dead proxy
)
# The browser reads descriptor 3 and writes 4, and ends when they close. The shell outlives a killed server,
# and so can still remove the profile.
_SHELL = '"$@" 3<&0 4>&1 </dev/null >/dev/null; rm -rf "$0"'
_INHERITED_VARIABLES = ("PATH", "LANG", "LD_LIBRARY_PATH", "SYSTEMROOT", "SYSTEMDRIVE", "LOCALAPPDATA")
_REMOVAL_TRIES = 20


class BrowserProcess:
    """Starting and closing both block."""

    def __init__(self, settings: Settings) -> None:
        program = find_browser(settings)
        if settings.browser_sandbox and hasattr(os, "geteuid") and os.geteuid() == 0:
            raise BadSetting(
                "The browser cannot start its sandbox as root",
                "The operator can run the server as another user, or set DDG_BROWSER_SANDBOX=off.",
            )
        with ExitStack() as self._resources:
            self._profile = tempfile.mkdtemp(prefix="ddg-browser-")
            self._resources.callback(self._remove_profile)
            # Bound so that nothing else can take the port, and never listening.
            dead_proxy = self._resources.enter_context(socket.socket())
            dead_proxy.bind(("127.0.0.1", 0))
            command = [program, *_QUIET.split(), *_WALLS, f"--user-data-dir={self._profile}"]
            command += [f"--proxy-server=127.0.0.1:{dead_proxy.getsockname()[1]}"]
            command += [] if settings.browser_sandbox else ["--no-sandbox"]
            # No keys and no proxies. Whatever it writes outside its profile lands there too.
            variables = {
                name: settings.environ[name] for name in _INHERITED_VARIABLES if name in settings.environ
            }
            variables |= dict.fromkeys(("HOME", "TMPDIR", "TEMP", "TMP"), self._profile)
            self._start(command, variables)
            self._resources = self._resources.pop_all()

    def close(self) -> None:
        self._resources.close()

    def _start(self, command: list[str], variables: dict[str, str]) -> None:
        its_input, our_output = os.pipe()
        our_input, its_output = os.pipe()
        # Each is closed by the thread that uses it.
        self.commands, self.messages = os.fdopen(our_output, "wb"), os.fdopen(our_input, "rb", buffering=0)
        try:
            self._process = self._spawn(command, variables, its_input, its_output)
        except OSError as error:
            self.commands.close()
            self.messages.close()
            raise BadSetting(
                f"The browser could not start ({error.strerror})", "Check DDG_BROWSER."
            ) from error
        finally:
            os.close(its_input)
            os.close(its_output)
        self._resources.callback(self._kill)

    def _spawn(self, command: list[str], variables: dict[str, str], *pipes: int) -> "subprocess.Popen[bytes]":
        nowhere = subprocess.DEVNULL
        if sys.platform == "win32":
            import msvcrt

            handles = [msvcrt.get_osfhandle(pipe) for pipe in pipes]
            for handle in handles:
                os.set_handle_inheritable(handle, True)
            return subprocess.Popen(
                [*command, "--remote-debugging-io-pipes={},{}".format(*handles)],
                stdin=nowhere,
                stdout=nowhere,
                stderr=nowhere,
                env=variables,
                startupinfo=subprocess.STARTUPINFO(lpAttributeList={"handle_list": handles}),
            )
        return subprocess.Popen(
            ["/bin/sh", "-c", _SHELL, self._profile, *command],
            stdin=pipes[0],
            stdout=pipes[1],
            stderr=nowhere,
            env=variables,
            cwd=self._profile,
            start_new_session=True,
        )

    def _kill(self) -> None:
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
        self._process.wait()

    def _remove_profile(self) -> None:
        for _ in range(_REMOVAL_TRIES):  # A process that is still dying may write one more file.
            shutil.rmtree(self._profile, ignore_errors=True)
            if not os.path.exists(self._profile):
                return
            time.sleep(0.05)
