"""For each recipe of docs/frameworks.md, how to ask for an answer with what the recipe makes.

Each function takes the recipe's variables, the mock provider's URL and two switches, and returns what it got.
"""

import asyncio
import re
from types import SimpleNamespace

from support import CHAT, MESSAGES, ROOT, collect, settle

BEDROCK_MESSAGES = [{"role": "user", "content": [{"text": "Hi"}]}]


def point_at(monkeypatch, root):
    """Send every library's requests to a script of the mock provider."""
    for name in ("ANTHROPIC_BASE_URL", "ANTHROPIC_API_BASE", "GOOGLE_GEMINI_BASE_URL", "GROQ_BASE_URL", "OLLAMA_HOST"):
        monkeypatch.setenv(name, root)
    monkeypatch.setenv("AWS_ENDPOINT_URL", root)
    monkeypatch.setenv("OPENAI_BASE_URL", f"{root}/v1")


def run_recipe(decider, *headings):
    page = (ROOT / "docs/frameworks.md").read_text()
    variables = {"decider": decider}
    for heading in headings:
        exec(re.search(rf"### {heading}\n.*?```python\n(.*?)```", page, re.DOTALL)[1], variables)
    return SimpleNamespace(**variables)


async def finish(result, stream):
    result = await settle(result)
    return await collect(result) if stream else result


def langchain(name):
    async def ask(made, root, is_async, stream):
        method = ("a" if is_async else "") + ("stream" if stream else "invoke")
        return await finish(getattr(getattr(made, name), method)("Hi"), stream)

    return ask


async def langgraph(made, root, is_async, stream):
    from langgraph.graph import START, MessagesState, StateGraph

    def node(state):
        return {"messages": made.gpt.invoke(state["messages"])}

    async def async_node(state):
        return {"messages": await made.gpt.ainvoke(state["messages"])}

    graph = StateGraph(MessagesState).add_node(
        "model", async_node if is_async else node, retry_policy=made.retry_policy
    )
    graph = graph.add_edge(START, "model").compile()
    method = getattr(graph, ("a" if is_async else "") + ("stream" if stream else "invoke"))
    return await finish(method({"messages": MESSAGES}, stream_mode="messages" if stream else "values"), stream)


def litellm(model):
    async def ask(made, root, is_async, stream):
        owner = made.router if model == "main" else made.litellm
        complete = owner.acompletion if is_async else owner.completion
        result = await settle(complete(model=model, messages=MESSAGES, stream=stream))
        if not stream:
            return result
        return [chunk async for chunk in result] if is_async else list(result)

    return ask


async def agents(made, root, is_async, stream):
    from agents import Agent, Runner

    agent = Agent(name="agent", model="gpt-5")
    if stream:
        return await collect(Runner.run_streamed(agent, "Hi").stream_events())
    result = Runner.run(agent, "Hi") if is_async else asyncio.to_thread(Runner.run_sync, agent, "Hi")
    return (await result).final_output


async def pydantic_ai(made, root, is_async, stream):
    if stream:
        async with made.agent.run_stream("Hi") as result:
            return await result.get_output()
    result = made.agent.run("Hi") if is_async else asyncio.to_thread(made.agent.run_sync, "Hi")
    return (await result).output


async def genai(made, root, is_async, stream):
    models = made.client.aio.models if is_async else made.client.models
    generate = models.generate_content_stream if stream else models.generate_content
    return await finish(generate(model="gemini-2.5-flash", contents="Hi"), stream)


async def boto3(made, root, is_async, stream):
    def converse():
        if stream:
            return list(made.bedrock.converse_stream(modelId="m", messages=BEDROCK_MESSAGES)["stream"])
        return made.bedrock.converse(modelId="m", messages=BEDROCK_MESSAGES)

    return await asyncio.to_thread(converse) if is_async else converse()


async def mistral(made, root, is_async, stream):
    method = getattr(made.client.chat, ("stream" if stream else "complete") + ("_async" if is_async else ""))
    return await finish(method(model="m", messages=MESSAGES, server_url=root), stream)


async def ollama(made, root, is_async, stream):
    client = made.async_client if is_async else made.client
    return await finish(client.chat("m", MESSAGES, stream=stream), stream)


async def groq(made, root, is_async, stream):
    client = made.async_client if is_async else made.client
    return await finish(client.chat.completions.create(model="m", messages=MESSAGES, stream=stream), stream)


async def requests(made, root, is_async, stream):
    with made.session, made.session.post(root + CHAT, json={"stream": stream}, stream=stream) as response:
        response.raise_for_status()
        return list(response.iter_lines()) if stream else response.json()


async def aiohttp(made, root, is_async, stream):
    async with made.session, made.session.post(root + CHAT, json={"stream": stream}) as response:
        response.raise_for_status()
        return await collect(response.content) if stream else await response.json()


ALL = ("blocking", "async", "blocking-stream", "async-stream")
# The headings of the recipes to run, the function that asks, and the modes that the library has.
RECIPES = {
    "langchain-openai": (["LangChain"], langchain("gpt"), ALL),
    "langchain-anthropic": (["LangChain"], langchain("claude"), ALL),
    "langgraph": (["LangChain", "LangGraph"], langgraph, ALL),
    "litellm-openai": (["LiteLLM"], litellm("openai/gpt-5"), ALL),
    "litellm-anthropic": (["LiteLLM"], litellm("anthropic/claude-sonnet-4-5"), ALL),
    "litellm-router": (["LiteLLM"], litellm("main"), ALL),
    "openai-agents": (["OpenAI Agents SDK"], agents, ("blocking", "async", "async-stream")),
    "pydantic-ai": (["Pydantic AI"], pydantic_ai, ("blocking", "async", "async-stream")),
    "google-genai": (["google-genai"], genai, ALL),
    "boto3": (["boto3"], boto3, ALL),
    "mistral": (["Mistral"], mistral, ALL),
    "ollama": (["Ollama"], ollama, ALL),
    "groq": (["Groq"], groq, ALL),
    "requests": (["requests"], requests, ("blocking", "blocking-stream")),
    "aiohttp": (["aiohttp"], aiohttp, ("async", "async-stream")),
}
