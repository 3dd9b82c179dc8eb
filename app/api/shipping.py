"""Export and evals."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from skillbank.api.compile.drafting import skills_for_model
from skillbank.api.shapes import Json
from skillbank.bank.store import Store
from skillbank.bank.stored_skill import active_skill
from skillbank.core.errors import InputError
from skillbank.core.files import File, json_file
from skillbank.core.redaction import redact
from skillbank.models.model import Model
from skillbank.ship import archive, runner
from skillbank.ship.cases import eval_cases
from skillbank.ship.export import Export, Target, build_export
from skillbank.validator.reporters import finding_json


def export_skills(
    store: Store, output: Path | None, names: Sequence[str] = (), *, quotes: bool = False, target: Target = "repo"
) -> Export:
    """Write a zip or a folder, unless the gate blocks. Without `output`, take the bytes from `Export.zip()`."""
    if output:
        archive.require_room(output)
    export = build_export(store, names, quotes=quotes, target=target)
    if output and not export.blocked:
        if archive.is_zip(output):
            archive.put({output.name: File(export.zip())}, output.parent)
        else:
            archive.put(export.files, output)
    return export


def export_json(export: Export) -> Json:
    return {
        "commit": export.commit,
        "skills": [report.path.name for report in export.reports],
        "blocked": export.blocked,
        "findings": [finding_json(finding, report) for report in export.reports for finding in report.findings],
        "redacted": list(export.redacted),
        "notes": list(export.notes),
    }


def redacted_lines(export: Export) -> list[Json]:
    """Each place with its line, as the export has it."""
    places = (place.rpartition(":") for place in export.redacted)
    return [
        {"path": path, "line": int(line), "text": export.files[path].data.decode().split("\n")[int(line) - 1]}
        for path, _, line in places
        if path in export.files
    ]


def evaluate_skills(
    store: Store,
    model: Model,
    names: Sequence[str] = (),
    *,
    judge: Model | None = None,
    runs: int = runner.DEFAULT_RUNS,
    output: Path | None = None,
    progress: Callable[[str], None] = lambda _: None,
) -> Iterator[tuple[Path, Json]]:
    """Yield each skill's `benchmark.json` and its content. Skills are read from the work tree, edits included."""
    allowed = skills_for_model(store)
    for name in set(names) - set(allowed):
        raise InputError(
            f"{name} is restricted or withheld, so no model may read it."
            if name in store.documents(elsewhere=True)
            else f"No skill is named {name}. See `smb list`."
        )
    if not (names := names or [name for name in store.documents() if name in allowed]):
        raise InputError("There is no skill to measure. Make one with `smb compile`.")
    output, grader = output or store.repository.state_dir / "evals", _asking(judge) if judge else None
    for name in dict.fromkeys(names):
        files = dict(active_skill(store, name).files)
        files[runner.EVALS_FILE] = json_file(eval_cases(name, files))
        content = {path: file.data for path, file in files.items()}
        with _as_input_errors():
            yield runner.evaluate(name, content, _asking(model), grader, runs, output, progress)


def missed_gains(benchmarks: Sequence[Json], min_delta: float) -> list[str]:
    with _as_input_errors():
        return runner.misses(benchmarks, min_delta)


def _asking(model: Model) -> runner.Model:
    def ask(prompt: str) -> tuple[str, int | None]:
        reply = model.complete(prompt)
        return reply.text, None if reply.estimated else reply.input_tokens + reply.output_tokens

    return runner.Model(model.name, ask, model.destination, redact)


@contextmanager
def _as_input_errors() -> Iterator[None]:
    """The runner stands alone, so it has an error of its own."""
    try:
        yield
    except runner.EvalError as error:
        raise InputError(str(error)) from error
