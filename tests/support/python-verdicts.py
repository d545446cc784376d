# Reads cases as JSON on stdin, and prints how far the official Python client, version 1 or 2, gets with each.
import json
import logging
import sys

import anyio
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

INITIALIZED = {
    "protocolVersion": "2025-11-25",
    "capabilities": {"tools": {}},
    "serverInfo": {"name": "srv", "version": "1"},
}

SERVER = """
import json, sys
for request in map(json.loads, sys.stdin):
    if "id" in request:
        result = json.loads(sys.argv[1])[request["method"]]
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
"""


async def verdict(case):
    results = {"initialize": INITIALIZED, "tools/list": {"tools": [case["tool"]]}, "tools/call": case["result"]}
    server = StdioServerParameters(command=sys.executable, args=["-S", "-c", SERVER, json.dumps(results)])
    reached = "list fails"
    async with stdio_client(server) as streams, ClientSession(*streams) as session:
        with anyio.fail_after(20):
            await session.initialize()
        try:
            # A response that it cannot parse leaves the request waiting.
            with anyio.fail_after(3):
                await session.list_tools()
                reached = "call fails"
                await session.call_tool(case["tool"]["name"])
                reached = "works"
        except Exception:
            pass
    return reached


logging.disable()
print(json.dumps({name: anyio.run(verdict, case) for name, case in json.load(sys.stdin).items()}))
