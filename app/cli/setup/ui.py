import click

from skillbank.cli.options import clearance_option


@click.command(epilog="Example: smb ui")
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="The default is any free one.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@clearance_option
def ui(port: int, no_browser: bool, clearance: bool) -> None:
    """See, compile and govern the bank on a local page.

    The address holds this run's token. Whoever has it can read and change the bank, so keep it to yourself.
    """
    import os
    import tempfile
    import threading
    import webbrowser
    from contextlib import suppress
    from pathlib import Path

    from skillbank.bank.store import Store
    from skillbank.web.calls import Calls
    from skillbank.web.server import Server

    os.environ["GIT_TERMINAL_PROMPT"] = "0"  # An import must not wait for a password where nobody looks.
    server = Server(Calls(Store.open(Path.cwd()).root, clearance), port)
    click.echo(server.address)
    click.echo("Press Ctrl-C to stop.", err=True)
    with tempfile.TemporaryDirectory(prefix="smb-") as private, suppress(KeyboardInterrupt):
        if not no_browser:
            # Other users can read a browser's command line, so it gets a private file that leads to the address.
            page = Path(private, "open.html")
            page.write_text(f'<meta http-equiv="refresh" content="0; url={server.address}">')
            threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()
        server.run()
