"""LangGraph's standard agent, on its own checkpointer for the database that it is given.

It takes orders on stdin and answers on stdout, in lines of JSON. The first line is a request that
Hader made after running its tools, from which it takes the prompt, the tools and their results.
"""

import asyncio
import json
import sys
from collections.abc import Awaitable, Callable
from typing import Any

from langchain.agents import create_agent
from langchain_anthropic import ChatAnthropic
from langchain_anthropic.middleware import AnthropicPromptCachingMiddleware
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import StructuredTool
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver

from benchmarks.turns import QUESTION
from bot import collector
from core import Json
from tests.standins.anthropic import API_VERSION


async def serve(url: str) -> None:
    saver = AsyncSqliteSaver if url.startswith("sqlite") else AsyncPostgresSaver
    async with saver.from_conn_string(url.removeprefix("sqlite:///")) as checkpointer:
        await checkpointer.setup()
        agent = _agent(json.loads(await asyncio.to_thread(sys.stdin.readline)), checkpointer)
        collector.calm()  # as `hader serve` does
        print("[]", flush=True)
        while line := await asyncio.to_thread(sys.stdin.readline):
            order = json.loads(line)
            if "copy" in order:
                history = (await agent.aget_state(_thread(order["copy"]))).values
                for chat in order["chats"]:
                    await agent.aupdate_state(_thread(chat), history, "model")
                print("[]", flush=True)
            else:
                answers = await asyncio.gather(*(_ask(agent, chat) for chat in order["chats"]))
                print(json.dumps(answers), flush=True)


def _agent(request: Json, checkpointer: Any) -> Any:
    settings = {key: request[key] for key in ("model", "max_tokens", "output_config")}
    # It asks for an older version of the API by default, which the stand-in doesn't speak.
    model = ChatAnthropic(**settings, default_headers={"anthropic-version": API_VERSION})
    tools = [
        StructuredTool(
            name=tool["name"],
            description=tool["description"],
            args_schema=tool["input_schema"],
            coroutine=_canned(request, tool["name"]),
        )
        for tool in request["tools"]
    ]
    return create_agent(
        model,
        tools,
        system_prompt=request["system"][0]["text"],
        middleware=[AnthropicPromptCachingMiddleware()],
        checkpointer=checkpointer,
    )


def _canned(request: Json, name: str) -> Callable[..., Awaitable[str]]:
    """A tool that gives what Hader's gave, with no database to read."""
    calls, results = (message["content"] for message in request["messages"][-2:])
    names = {block["id"]: block["name"] for block in calls if block["type"] == "tool_use"}
    given: dict[str, str] = {names[each["tool_use_id"]]: each["content"] for each in results}

    async def run(**_: object) -> str:
        return given[name]

    return run


async def _ask(agent: Any, chat: int) -> str:
    question = {"role": "user", "content": QUESTION}
    state = await agent.ainvoke({"messages": [question]}, _thread(chat))
    return str(state["messages"][-1].text)


def _thread(chat: int) -> RunnableConfig:
    return {"configurable": {"thread_id": str(chat)}}


asyncio.run(serve(sys.argv[1]))
