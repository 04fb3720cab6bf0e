"""A batch through the OpenAI SDK against a rate limit, with the built-in policy and without it.

It fails if the decider loses a call, or if the line does not save most of the refusals. Run by `make batch`.
"""

import asyncio
import logging
import sys
import time

import openai
from provider import running_provider
from support import MESSAGES, NO_ROOTS

from retry_decider import Decider

CALLS = 300
WORKERS = 80
CALLS_PER_SECOND = 10
MIN_GAIN = 3


async def run_batch(name, url, fit):
    statuses, left, lost = [], list(range(CALLS)), []

    async def note(response):
        statuses.append(response.status_code)

    async def work():
        while left:
            number = left.pop()
            try:
                await client.chat.completions.create(model="m", messages=MESSAGES)
            except openai.APIError:
                lost.append(number)

    http_client = openai.DefaultAsyncHttpxClient(verify=NO_ROOTS, event_hooks={"response": [note]})
    began = time.monotonic()
    async with fit(openai.AsyncOpenAI(api_key="key", base_url=url, http_client=http_client)) as client:
        await asyncio.gather(*(work() for _ in range(WORKERS)))
    print(f"{name:26}{len(lost):6}{statuses.count(429):10}{time.monotonic() - began:9.1f}", flush=True)
    return len(lost), statuses.count(429)


async def main():
    logging.disable()
    print(f"{CALLS} calls from {WORKERS} workers; the limit is {CALLS_PER_SECOND} a second, with Retry-After")
    print(f"{'':26}{'lost':>6}{'refused':>10}{'seconds':>9}")
    with running_provider() as provider, Decider(policy="builtin") as decider:
        clients = {
            "the SDK alone": lambda client: client,
            "the SDK, max_retries=100": lambda client: client.with_options(max_retries=100),
            "decider.wrap": decider.wrap,
        }
        batches = [
            run_batch(name, f"{provider}/limited/{number}/{CALLS_PER_SECOND}/v1", fit)
            for number, (name, fit) in enumerate(clients.items())
        ]
        _, (_, sdk_refused), (lost, refused) = await asyncio.gather(*batches)
    print(f"{sdk_refused / refused:.1f} times fewer refusals than the SDK that loses no call")
    return 0 if lost == 0 and refused * MIN_GAIN <= sdk_refused else "a call was lost, or the gain is too small"


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
