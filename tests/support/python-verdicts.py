# Reads cases as JSON on stdin, and prints how far the official Python client gets with each.
import json
import logging
import sys

import anyio
from mcp import ClientSession, types
from mcp.shared.message import SessionMessage

INITIALIZED = {
    "protocolVersion": "2025-11-25",
    "capabilities": {"tools": {}},
    "serverInfo": {"name": "srv", "version": "1"},
}


async def serve(case, requests, responses):
    results = {"initialize": INITIALIZED, "tools/list": {"tools": [case["tool"]]}, "tools/call": case["result"]}
    async for sent in requests:
        if not isinstance(sent.message, types.JSONRPCRequest):
            continue
        line = json.dumps({"jsonrpc": "2.0", "id": sent.message.id, "result": results[sent.message.method]})
        # As the SDK's stdio transport reads a line.
        try:
            received = SessionMessage(types.jsonrpc_message_adapter.validate_json(line, by_name=False))
        except ValueError as error:
            received = error
        await responses.send(received)


async def verdict(case):
    responses, incoming = anyio.create_memory_object_stream(9)
    outgoing, requests = anyio.create_memory_object_stream(9)
    reached = "list fails"
    async with anyio.create_task_group() as group:
        group.start_soon(serve, case, requests, responses)
        async with ClientSession(incoming, outgoing) as session:
            await session.initialize()
            try:
                # A response that it cannot parse leaves the request waiting.
                with anyio.fail_after(5):
                    await session.list_tools()
                    reached = "call fails"
                    await session.call_tool(case["tool"]["name"])
                    reached = "works"
            except Exception:
                pass
        group.cancel_scope.cancel()
    return reached


logging.disable()
print(json.dumps({name: anyio.run(verdict, case) for name, case in json.load(sys.stdin).items()}))
