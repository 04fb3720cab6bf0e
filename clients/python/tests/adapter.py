"""The conformance adapter: `adapter.py asyncio|blocking httpx2|httpx`. See ../../conformance/README.md."""

import asyncio
import base64
import functools
import importlib
import json
import ssl
import sys
import threading

from retry_decider import Decider, Route, call_options, decision_of, route_of

BLOCKING = sys.argv[1] == "blocking"
httpx = importlib.import_module(sys.argv[2])
# One TLS context for all, since loading the roots for each client would take most of the run.
HTTP = {"timeout": 60, "trust_env": False, "verify": ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)}
CONFIG = {
    "addr": "address",
    "token": "token",
    "ca": "ca_file",
    "cert": "cert_file",
    "key": "key_file",
    "timeoutMs": "timeout_ms",
}
OPTIONS = {
    "requestId": "request_id",
    "provider": "provider",
    "model": "model",
    "context": "context",
    "idempotent": "idempotent",
    "nonIdempotent": "non_idempotent",
    "deadlineMs": "deadline_ms",
}
FACTS = {name: name for name in ("status", "body", "headers", "error", "attempt", "history")}
FACTS["outputStarted"] = "output_started"
ROUTE = {name: name for name in ("name", "url", "key", "model")} | {"contextTokens": "context_tokens"}

stdout_lock = threading.Lock()


def rename(given, names):
    return {names[name]: value for name, value in given.items() if name in names}


class Clients:
    def __init__(self, config):
        routes = [Route(**rename(route, ROUTE)) for route in config.get("routes", ())]
        self.decider = Decider(routes=routes, **rename(config, CONFIG))
        base = httpx.Client if BLOCKING else httpx.AsyncClient
        self.http = (self.decider.http_client if BLOCKING else self.decider.async_http_client)(base, **HTTP)
        self.plain = base(**HTTP)


class Call:
    def __init__(self, command, clients):
        self.command = command
        self.clients = clients
        self.response = self.decision = None
        self.body = bytearray()

    def emit(self, event, **fields):
        with stdout_lock:
            print(json.dumps({"id": self.command["id"], "event": event, **fields}), flush=True)

    def options(self):
        def tell(name, event):
            self.emit(name, attempt=event.attempt)

        return call_options(
            before_request=functools.partial(tell, "beforeRequest"),
            on_held=functools.partial(tell, "held"),
            on_success=functools.partial(tell, "onSuccess"),
            on_retry_started=functools.partial(tell, "retryStarted"),
            on_retry_scheduled=self.on_retry_scheduled,
            on_error=self.on_error,
            **rename(self.command, OPTIONS),
        )

    def on_error(self, failure):
        self.emit("onError", attempt=failure.attempt)
        failure.circuit_open = self.command.get("circuitOpen", False)
        if self.command.get("hookThrows"):
            raise RuntimeError("the hook broke")

    def on_retry_scheduled(self, retry):
        self.emit(
            "retryScheduled",
            attempt=retry.attempt,
            requestId=retry.request_id,
            delayMs=retry.delay_ms,
            reason=f"REASON_{retry.reason.upper()}",
            standIn=retry.stand_in,
        )

    def request(self):
        body = self.command.get("body", "").encode()

        async def once():
            yield body

        content = (iter([body]) if BLOCKING else once()) if self.command.get("oneShot") else body
        return {**rename(self.command, {n: n for n in ("method", "url", "headers")}), "content": content}

    def read(self, chunk):
        if not self.body:
            self.emit("output")
        self.body += chunk

    def check(self, response):
        self.response, self.body = response, response.content
        if response.is_error:
            response.raise_for_status()

    def run(self):
        decider, via = self.clients.decider, self.command["via"]
        try:
            with self.options():
                if via == "decide":
                    self.decision = decider.decide(**rename(self.command["facts"], FACTS))
                elif via == "retry":
                    decider.retry(lambda: self.check(self.clients.plain.request(**self.request())))()
                else:
                    with self.clients.http.stream(**self.request()) as self.response:
                        for chunk in self.response.iter_bytes():
                            self.read(chunk)
        except Exception as error:
            self.done(error)
        else:
            self.done(None)

    async def arun(self):
        async def send():
            self.check(await self.clients.plain.request(**self.request()))

        decider, via = self.clients.decider, self.command["via"]
        try:
            with self.options():
                if via == "decide":
                    self.decision = await decider.adecide(**rename(self.command["facts"], FACTS))
                elif via == "retry":
                    await decider.retry(send)()
                else:
                    async with self.clients.http.stream(**self.request()) as self.response:
                        async for chunk in self.response.aiter_bytes():
                            self.read(chunk)
        except (Exception, asyncio.CancelledError) as error:
            self.done(error)
        else:
            self.done(None)

    def done(self, error):
        fields = {"body": base64.b64encode(self.body).decode()}
        if self.response is not None:
            fields |= {"status": self.response.status_code, "headers": dict(self.response.headers)}
        if error:
            fields["error"] = repr(error)
        if route := route_of(error) or route_of(self.response):
            fields["route"] = route
        if decision := self.decision or decision_of(error) or decision_of(self.response):
            fields["decision"] = {
                "action": f"ACTION_{decision.action.upper()}",
                "reason": f"REASON_{decision.reason.upper()}",
                "failureClass": f"FAILURE_CLASS_{decision.failure_class.upper()}",
                "delayMs": decision.delay_ms,
                "resume": decision.resume,
                "standIn": decision.stand_in,
                "scope": f"SCOPE_{decision.scope.upper()}",
                "history": decision.history,
                "uncertain": decision.uncertain,
                "route": decision.route,
                "message": decision.message,
            }
        self.emit("done", **fields)


async def main():
    clients, tasks = {}, {}
    commands = asyncio.StreamReader(limit=2**26)
    await asyncio.get_running_loop().connect_read_pipe(lambda: asyncio.StreamReaderProtocol(commands), sys.stdin)
    async for line in commands:
        command = json.loads(line)
        if command["op"] == "cancel":
            tasks[command["id"]].cancel()
            continue
        if command["client"] not in clients:
            clients[command["client"]] = Clients(command.get("config", {}))
        call = Call(command, clients[command["client"]])
        if BLOCKING:
            threading.Thread(target=call.run).start()
        else:
            tasks[command["id"]] = asyncio.create_task(call.arun())


asyncio.run(main())
