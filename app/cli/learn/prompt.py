import click

from skillbank.cli.terminal.screen import note


@click.command(epilog="Example: smb prompt session.txt > prompt.md; smb compile session.txt --answer answer.json")
@click.argument("files", nargs=-1, type=click.Path(allow_dash=True), metavar="[FILE]...")
@click.option("--part", type=click.IntRange(min=1), metavar="N", help="Print only this part of a long prompt.")
def prompt(files: tuple[str, ...], part: int | None) -> None:
    """Print the prompt that a model drafter would get.

    Give it to any model, and pass the reply to `smb compile` or `smb inspect` with the same files and --answer.
    With no FILE it takes this repository's newest conversation, which `smb compile --answer` then finds again.
    """
    from pathlib import Path

    from skillbank.api.compile.drafting import prompts
    from skillbank.bank.repository import Repository
    from skillbank.cli.learn.conversations import named_dialogues, take_current
    from skillbank.core.errors import InputError
    from skillbank.core.text import plural, printable

    dialogues = named_dialogues(files) if files else [take_current(Repository.containing(Path.cwd()))]
    parts = prompts(Path.cwd(), dialogues)
    if not parts:
        note("The person typed nothing in this transcript, and the agent ran nothing, so there is nothing to ask.")
        return
    if part and part > len(parts):
        raise InputError(f"This prompt has only {plural(len(parts), 'part')}.")
    chosen = parts[part - 1] if part else prompts(Path.cwd(), dialogues, whole=True)[0]
    click.echo(printable(chosen), nl=False)
    if len(parts) > 1 and not part:
        note(f"If this is too long for your model, use --part 1 to {len(parts)}, and one --answer for each reply.")
