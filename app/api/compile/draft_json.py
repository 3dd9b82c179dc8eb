"""A draft as the page shows it, and what becomes of each of its lessons."""

from collections.abc import Sequence

from skillbank.api.compile.adjusting import Adjusted
from skillbank.api.compile.drafting import model_drafter, tokens_to_send
from skillbank.api.compile.session import CompileSession
from skillbank.api.shapes import Json, inspection_json
from skillbank.compiler.items import step_text
from skillbank.compiler.transcripts.dialogue import Dialogue
from skillbank.core.errors import InputError
from skillbank.core.lesson import Lesson, gotchas_in
from skillbank.models.choice import open_model, saved_choice
from skillbank.models.model import Model


def draft_json(session: CompileSession, warnings: Sequence[str], model: Model | None) -> Json:
    analysis = session.analysis
    return {
        "drafter": analysis.drafter,
        "from_inbox": session.on_decided is not None,
        "warnings": [*warnings, *(f"Dropped {dropped}." for dropped in analysis.draft.dropped)],
        "conversations": [inspection_json(analysed, analysis) for analysed in analysis.conversations],
        "lessons": [
            _lesson_json(each, sure)
            for sure, lessons in ((True, session.lessons), (False, session.candidates))
            for each in lessons
        ],
        "set_aside": [
            {"text": each.lesson.text, "why": each.why, "can_return": can_return}
            for each, can_return in session.set_aside.items()
        ],
        "model": model
        and {
            "name": model.name,
            "destination": model.destination,
            "tokens": tokens_to_send(session.store, _dialogues(session)),
        },
    }


def fates_json(session: CompileSession, adjusted: Adjusted) -> list[Json]:
    """For each lesson that the draft lists: the person's `verdict`, or its place, or `why` it has none."""
    placed = {each.lesson.text: each for proposal in adjusted.plan.proposals for each in proposal.placements}
    skipped = {each.lesson.text: each.why for each in adjusted.plan.skipped}

    def fate(lesson: Lesson) -> Json:
        if verdict := session.verdict_on(lesson):
            return {"verdict": verdict}
        if placement := placed.get(lesson.text):
            return {"skill": placement.skill, "action": placement.action, **_reach_json(placement.lesson)}
        return {"why": skipped.get(lesson.text)}

    return [{"text": lesson.text, **fate(lesson)} for lesson in adjusted.lessons]


def _lesson_json(lesson: Lesson, sure: bool) -> Json:
    return {
        **{key: getattr(lesson, key) for key in ("text", "kind", "doubt", "reason", "template")},
        **_reach_json(lesson),
        "sure": sure,
        "steps": list(map(step_text, lesson.steps)),
        "gotchas": gotchas_in(lesson.gotcha),
        "sources": list(map(vars, lesson.sources)),
    }


def _reach_json(lesson: Lesson) -> Json:
    return {"reach": lesson.reach, "paths": list(lesson.paths), "personal": lesson.personal}


def model_for(session: CompileSession) -> Model | None:
    """The person's saved model, if it could draft these conversations again."""
    choice = None if session.on_decided or not session.analysis.drafter.startswith("local") else saved_choice()
    return open_model(choice) if choice and choice.drafter != "local" else None


def drafted_by(model: Model | None, session: CompileSession) -> CompileSession:
    if model is None:
        raise InputError("No model is saved. `smb compile` on a terminal offers those that this machine has.")
    drafter = model_drafter(model, session.store.root)
    return CompileSession.start(session.store, _dialogues(session), drafter, session.gate)


def _dialogues(session: CompileSession) -> list[Dialogue]:
    return [analysed.dialogue for analysed in session.analysis.conversations]
