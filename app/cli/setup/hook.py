import click


@click.command(
    epilog="""Example: echo '{"transcript_path": "session.jsonl"}' | smb hook""",
    context_settings={"ignore_unknown_options": True, "allow_extra_args": True},
)
def hook() -> None:
    """Note a conversation for `smb review`.

    Agents run this, with JSON on standard input; `smb init --agent` sets that up. It prints nothing and always exits 0.
    """
    from skillbank.cli.start import run_hook

    run_hook()
