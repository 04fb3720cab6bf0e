"""A client that is busy must not take a healthy decider for a dead one."""

import ctypes
import sys
import threading
import time
from concurrent.futures import Future

import pytest

from retry_decider._connection.dispatcher import Dispatcher, NoAnswerError


class SlowConnection:
    """Answers one question at a time, each after `delay_s`. With no delay it answers only when a test does."""

    replicas = 1

    def __init__(self, delay_s=None):
        self.calls = []
        self.asked = threading.Event()
        self._delay_s = delay_s

    def ask(self, replica, request):
        call = Future()
        self.calls.append(call)
        self.asked.set()
        if self._delay_s:
            time.sleep(self._delay_s)
            call.set_result(request)
        return call

    def reset(self):
        pass


def test_time_in_the_clients_own_queue_is_no_outage():
    dispatcher = Dispatcher(lambda: SlowConnection(0.002), timeout_s=0.1)
    answers = [dispatcher.ask({"n": n}) for n in range(300)]
    assert [answer.result(60)["n"] for answer in answers] == list(range(300))


@pytest.mark.skipif(sys.platform == "win32", reason="calls the C library")
def test_time_in_which_python_cannot_run_is_no_outage():
    connection = SlowConnection()
    answer = Dispatcher(lambda: connection, timeout_s=0.5).ask({})
    connection.asked.wait()
    ctypes.PyDLL(None).sleep(1)  # It keeps the interpreter's lock, as a thousand busy threads do between them.
    time.sleep(0.05)
    connection.calls[0].set_result({"late": True})
    assert answer.result(60) == {"late": True}


def test_a_silent_decider_fails_the_whole_queue_after_one_timeout():
    connection = SlowConnection()
    dispatcher = Dispatcher(lambda: connection, timeout_s=0.5)
    answers = [dispatcher.ask({}) for _ in range(500)]
    assert all(isinstance(answer.exception(60), NoAnswerError) for answer in answers)
    assert len(connection.calls) < 500
