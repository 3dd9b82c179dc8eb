"""The entry point: dispatch, and the one place where an error becomes an exit code.

Command modules import at the top only what is light, which keeps their `--help` quick.
"""

import gc
import io
import sys
from importlib import import_module
from keyword import iskeyword

import click

from skillbank.cli.commands import COMMANDS, PACKAGES, overview
from skillbank.core.errors import SmbError

CANNOT_DO_THE_JOB = 2
INTERRUPTED = 130


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        name = f"{cmd_name}_" if iskeyword(cmd_name) else cmd_name
        command: click.Command = getattr(import_module(f"skillbank.cli.{PACKAGES[cmd_name]}.{name}"), name)
        if command.epilog and not command.epilog.startswith("\b"):
            command.epilog = f"\b\n{command.epilog}"  # Wrapping would break the example's command.
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not ctx.resilient_parsing:
            from difflib import get_close_matches

            for near in get_close_matches(args[0], COMMANDS, 1):
                ctx.fail(f"No such command {args[0]!r}. Did you mean {near!r}?")
        return super().resolve_command(ctx, args)

    def get_help(self, ctx: click.Context) -> str:
        return overview()

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly
        except (SmbError, OSError) as error:
            report_error(error)
            ctx.exit(CANNOT_DO_THE_JOB)
        except (KeyboardInterrupt, click.Abort):
            click.echo("\nInterrupted.", err=True)
            ctx.exit(INTERRUPTED)


def report_error(error: Exception) -> None:
    from skillbank.cli.terminal.screen import note

    note(f"error: {error}")


def _list_all(ctx: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted and not ctx.resilient_parsing:
        click.echo(overview(whole=True))
        ctx.exit()


@click.group(cls=_Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("--help-all", is_flag=True, is_eager=True, expose_value=False, callback=_list_all)
@click.version_option(package_name="skill-memory-bank", prog_name="smb")
@click.pass_context
def smb(ctx: click.Context) -> None:
    """Its help is `commands.overview`."""
    if ctx.invoked_subcommand:
        return
    from pathlib import Path

    from skillbank.cli.learn.status import status
    from skillbank.core.places import find_root

    if find_root(Path.cwd()):
        ctx.invoke(status)
    else:
        click.echo(f"{overview()}\n\nThis is not a git repository. Go to your project, and run `smb init`.")


def main() -> None:
    gc.set_threshold(50_000)  # A run is short and makes many objects, so look for garbage seldom.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        smb(prog_name="smb")
    except Exception as error:  # Python would exit 1, which says that a check failed
        click.echo(_crash_message(error), err=True)
        sys.exit(CANNOT_DO_THE_JOB)
    finally:
        gc.freeze()  # Nor is there a need to look for any on the way out.


def _crash_message(error: Exception) -> str:
    """The error's own text may hold a secret, so it goes only to the log, redacted."""
    crashed = f"error: smb crashed with {type(error).__name__}, which is a bug."
    try:
        from skillbank.cli.crash_log import write_crash_log

        return f"{crashed} The traceback is in {write_crash_log(error)}"
    except Exception as failure:
        return f"{crashed} Its log could not be written ({type(failure).__name__}); SMB_CACHE_DIR sets the folder."
