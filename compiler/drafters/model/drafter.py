"""The drafters whose answer comes from a language model: asked by `smb`, or by the person's own hand."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from skillbank.compiler.drafters.base import Draft
from skillbank.compiler.drafters.model.answer import Answer, draft_from, parse_answer
from skillbank.compiler.drafters.model.closing import Grouping, closing_prompt, distinct, grouping_from
from skillbank.compiler.drafters.model.prompt import PART_TOKENS, Prompt, build_prompts
from skillbank.compiler.transcripts.dialogue import Dialogue
from skillbank.core.document import SkillDocument
from skillbank.core.errors import InputError, ToolError
from skillbank.core.evidence import digest_of
from skillbank.core.lesson import Lesson
from skillbank.core.schemas import schema_text
from skillbank.core.text import plural
from skillbank.core.tokens import estimate_tokens
from skillbank.models.model import Completion, Model

_KEPT_ANSWERS = 500


@dataclass(frozen=True)
class ModelDrafter:
    model: Model
    cache: Path
    """A folder for good answers, so that a second look, or a run that failed halfway, costs nothing again."""
    scope: str = ""
    """Which bank is asking. An answer places lessons in that bank, so no other reuses it."""
    part_tokens: int = PART_TOKENS
    reuse: bool = True
    progress: Callable[[str], None] = lambda _: None

    @property
    def name(self) -> str:
        return self.model.name

    def draft(self, dialogues: Sequence[Dialogue], bank: Mapping[str, SkillDocument]) -> Draft:
        answers = [self._answer(prompt) for prompt in build_prompts(dialogues, bank, self.part_tokens)]
        return draft_from(answers, dialogues)

    def grouping(self, lessons: Sequence[Lesson], bank: Mapping[str, SkillDocument]) -> Grouping:
        """The closing pass over lessons, oldest first. If it fails they stay as they were drafted."""
        if len(lessons := distinct(lessons)) < 2:
            return Grouping()
        self.progress(f"Grouping {plural(len(lessons), 'lesson')}.")
        try:
            return grouping_from(self._answer(closing_prompt(lessons, bank), "closing"), lessons)
        except ToolError as error:
            self.progress(f"The lessons stay in the skills of their first draft. {error}")
            return Grouping()

    def _answer(self, prompt: Prompt, schema: str = "answer") -> Answer:
        key = digest_of(f"{self.scope}\0{self.model.name}\0{self.model.destination}\0{prompt.key}")
        file = self.cache / f"{key.partition(':')[2]}.json"
        if self.reuse and file.exists():
            try:
                answer = parse_answer(file.read_text(encoding="utf-8", errors="replace"), schema)
            except InputError:
                file.unlink()
            else:
                self.progress(f"Reused the answer that {self.name} gave before: 0 tokens spent.")
                return answer
        answer = self._ask(prompt.text, schema)
        self.cache.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.write_text(json.dumps(answer), encoding="utf-8")
        for stale in sorted(self.cache.iterdir(), key=lambda path: path.stat().st_mtime)[:-_KEPT_ANSWERS]:
            stale.unlink(missing_ok=True)
        return answer

    def _ask(self, prompt: str, schema: str) -> Answer:
        try:
            return parse_answer(self._complete(prompt, schema), schema)
        except InputError as problem:
            self.progress(f"The answer cannot be used: {problem}. Asking once more.")
            prompt = f"{prompt}\nYour last reply could not be used, because {problem}. Reply with valid JSON alone.\n"
        try:
            return parse_answer(self._complete(prompt, schema), schema)
        except InputError as problem:
            raise ToolError(
                f"{self.name} twice gave an answer that cannot be used: {problem}. "
                "Try another model, or `--drafter local`."
            ) from problem

    def _complete(self, prompt: str, schema: str) -> str:
        self.progress(f"Sending about {plural(estimate_tokens(prompt), 'token')} to {self.model.destination}.")
        completion = self.model.complete(prompt, json.loads(schema_text(schema)))
        self.progress(_spent(completion))
        return completion.text


@dataclass(frozen=True)
class AnswerDrafter:
    """Replies to `smb prompt`, by the name of the file that each came in."""

    replies: Mapping[str, str]
    name: str = "answer"

    def draft(self, dialogues: Sequence[Dialogue], bank: Mapping[str, SkillDocument]) -> Draft:
        return draft_from(self.answers(), dialogues)

    def answers(self) -> list[Answer]:
        answers = []
        for origin, reply in self.replies.items():
            try:
                answers.append(parse_answer(reply))
            except InputError as problem:
                raise InputError(f"{origin} is no answer to `smb prompt`: {problem}.") from problem
        return answers


def _spent(completion: Completion) -> str:
    about = "about " * completion.estimated
    return f"Spent {about}{completion.input_tokens:,} input and {completion.output_tokens:,} output tokens."
