"""A decider of the application's own: `decider decide`, run as a child that answers line by line.

It has no socket, so nobody else can reach it. It ends when its input does, so it ends with its parent.
"""

import io
import json
import os
import subprocess
import tempfile
import threading
import weakref
from concurrent.futures import Future
from contextlib import suppress
from queue import SimpleQueue
from typing import Any

from .._binary import child_options, find_binary
from .._text import MAX_VALUE_BYTES, clip
from .dispatcher import Message, NoAnswerError, settle
from .settings import File, Settings

_Questions = SimpleQueue[tuple[Message, Future[Message]] | None]

# The timeout for a child, which has to start first, and has no network to be cut off by.
_MIN_TIMEOUT_S = 10


def private_settings(policy: File, timeout_ms: float) -> Settings:
    """Settings for a child that decides by `policy`, a file or "builtin". Raises the policy's errors."""
    return Settings(timeout_s=max(timeout_ms / 1000, _MIN_TIMEOUT_S), private_command=_checked_command(policy))


def _checked_command(policy: File) -> list[str]:
    binary = find_binary()
    if policy == "builtin":
        return [binary, "decide"]
    path = os.path.abspath(os.path.expanduser(policy))
    pipes: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    check = subprocess.run([binary, "check", path], **(pipes | child_options()))
    if check.returncode != 0:
        raise ValueError(f"the policy cannot be used:\n{check.stdout.decode(errors='replace').strip()}")
    return [binary, "decide", "--policy", path]


class PrivateConnection:
    """A Connection to a child, which starts at the first question and again if it has died."""

    replicas = 1

    def __init__(self, command: list[str]) -> None:
        self._child = _Child(command)
        self._questions: _Questions = SimpleQueue()
        # Neither the thread nor the finalizer refers to this object, so dropping it ends the child.
        self._finalizer = weakref.finalize(self, _shut_down, self._child, self._questions)
        arguments = (self._child, self._questions)
        threading.Thread(target=_serve, args=arguments, name="retry_decider.private", daemon=True).start()

    def ask(self, replica: int, request: Message) -> Future[Message]:
        answer: Future[Message] = Future()
        self._questions.put((request, answer))
        return answer

    def report(self, request: Message) -> None:
        """Reports feed a server's metrics and log, and a child has neither."""

    def reset(self) -> None:
        self._child.kill()

    def close(self) -> None:
        self._finalizer()

    def after_fork(self) -> None:
        self._finalizer.detach()
        self._child.close_pipes()  # Or else the child would outlive its parent.


class _Child:
    def __init__(self, command: list[str]) -> None:
        self._command = command
        self._process: Any = None

    def ask(self, request: Message) -> Message:
        if self._process is None:
            self._start()
        with suppress(BrokenPipeError):  # The read then finds that the child has ended.
            self._input.write(json.dumps(request).encode() + b"\n")
            self._input.flush()
        line = self._output.readline()
        if not line:
            raise BrokenPipeError(self._why_it_ended())
        answer: Message = json.loads(line)
        return answer

    def kill(self) -> None:
        """Any thread may call this."""
        process = self._process
        if process:
            process.kill()
            process.wait()

    def stop(self) -> None:
        self.kill()
        self.close_pipes()
        self._process = None

    def close_pipes(self) -> None:
        if self._process:
            self._process.stdin.close()
            self._process.stdout.close()
            self._errors.close()

    def _why_it_ended(self) -> str:
        status = self._process.wait()
        self._errors.seek(0)
        return f"`decider decide` ended with status {status}: {clip(self._errors.read(MAX_VALUE_BYTES)).strip()}"

    def _start(self) -> None:
        # A file, unlike a pipe, cannot fill up while nobody reads it.
        self._errors = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": self._errors}
        # The buffers are apart from the pipes, which a forked process can then close without their locks.
        self._process = subprocess.Popen(self._command, bufsize=0, **(pipes | child_options()))
        self._input = io.BufferedWriter(self._process.stdin)
        self._output = io.BufferedReader(self._process.stdout)


def _serve(child: _Child, questions: _Questions) -> None:
    for request, answer in iter(questions.get, None):
        # The child may have died long ago, so a new one gets the question once more.
        for is_last_try in (False, True):
            try:
                if not answer.done():
                    settle(answer, child.ask(request))
            except (OSError, ValueError) as error:
                child.stop()
                if is_last_try:
                    settle(answer, NoAnswerError(error))
    child.stop()


def _shut_down(child: _Child, questions: _Questions) -> None:
    questions.put(None)
    child.kill()
