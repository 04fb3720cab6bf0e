"""A user's program. Its arguments are the URLs of a provider with a rate limit, and of one with an empty account."""

import sys

import httpx
from retry_decider import Decider, decision_of

http = Decider(policy="builtin").http_client(httpx.Client, trust_env=False)
limited, empty = (http.post(f"{url}/chat/completions", json={"model": "m"}) for url in sys.argv[1:])
print(limited.json()["choices"][0]["message"]["content"])
decision = decision_of(empty)
print(decision and decision.failure_class)
