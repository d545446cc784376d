# A small stdio server on version 1 of the official Python SDK.
from mcp.server.fastmcp import FastMCP

server = FastMCP("sums")


@server.tool()
def add(a: int, b: int) -> int:
    """Adds two integers."""
    return a + b


@server.resource("sums://about")
def about() -> str:
    """What this server does."""
    return "It adds."


@server.prompt()
def explain(topic: str) -> str:
    """Asks for an explanation."""
    return f"Explain {topic}."


server.run()
