import click


@click.command(epilog="Example: claude mcp add smb -- smb mcp")
@click.argument("folder", default=".", type=click.Path(exists=True, file_okay=False, resolve_path=True))
def mcp(folder: str) -> None:
    """Serve the bank to an agent over MCP, on standard input and output.

    FOLDER is in the project, and is the current one by default. The agent can read skills, keep notes and propose
    changes. You approve each, in the agent's own dialog or in `smb review`.
    """
    from pathlib import Path

    from skillbank.mcp.server import Server

    Server(Path(folder)).run()
