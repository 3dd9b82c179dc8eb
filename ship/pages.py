"""What an exported repository holds besides its skills. Each fact comes from the exported skills alone."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files as package_files

from skillbank.bank.ledger import NEUTRAL
from skillbank.bank.setup.steps import WORKFLOW, recorded_origin
from skillbank.core.document import SkillDocument
from skillbank.core.evidence import Evidence, read_evidence
from skillbank.core.files import File, Files, Mode, json_file
from skillbank.core.markdown import inline
from skillbank.core.templating import render
from skillbank.core.text import plural, shorten
from skillbank.core.tokens import estimate_tokens
from skillbank.ship.committed import Committed
from skillbank.ship.manifest import FORMAT, MANIFEST_FILE, hashes
from skillbank.ship.runner import DEFAULT_RUNS, Json, assertions_of, grade_by_code
from skillbank.validator.report import Report
from skillbank.validator.reporters import summary


@dataclass(frozen=True)
class _Facts:
    name: str
    description: str
    version: str | None
    utility: float | None
    tokens: int
    evidence: Sequence[Evidence]
    cases: int
    assertions: Sequence[str]

    @property
    def drafters(self) -> Counter[str]:
        return Counter(record.drafter for record in self.evidence)


def pages(
    bank: Committed, skills: Mapping[str, Files], cases: Mapping[str, Sequence[Json]], reports: Sequence[Report]
) -> Files:
    facts = [_facts(name, files, cases.get(name, ()), bank.utilities.get(name)) for name, files in skills.items()]
    evidence = [record for skill in facts for record in skill.evidence]
    assertions = [assertion for skill in facts for assertion in skill.assertions]
    source = recorded_origin()
    values = {
        "commit": bank.commit,
        "day": bank.day,
        "skills": facts,
        "evidence": evidence,
        "has_quotes": any(source.quote for record in evidence for source in record.sources),
        "transcripts": len({source.transcript for record in evidence for source in record.sources}),
        "triggers": Counter(trigger for record in evidence for trigger in record.triggers),
        "drafters": Counter(record.drafter for record in evidence),
        "cases": sum(skill.cases for skill in facts),
        "assertions": len(assertions),
        "mechanical": sum(grade_by_code(assertion, "") is not None for assertion in assertions),
        "runs": DEFAULT_RUNS,
        "verdict": summary(reports),
        "source": source,
        "plural": plural,
        "cell": _cell,
        "tally": _tally,
    }
    texts = {page: render(f"export-{page}.j2", **values) for page in ("README.md", "MODEL_SELECTION.md", "ADLC.md")}
    texts[WORKFLOW] = render("skills.yml.j2", source=source, branch="main")
    texts[".gitattributes"] = "# The manifest hashes these bytes, so git must not convert line endings.\n* -text\n"
    texts[".gitignore"] = "/evals/results/\n"
    entries = {
        it.name: {
            "version": it.version,
            "utility": NEUTRAL if it.utility is None else round(it.utility, 3),
            "files": hashes(skills[it.name]),
        }
        for it in facts
    }
    return {
        **{path: File(text.encode(errors="replace")) for path, text in texts.items()},
        "evals/run.py": File((package_files("skillbank.ship") / "runner.py").read_bytes(), Mode.EXECUTABLE),
        MANIFEST_FILE: json_file(
            {"format": FORMAT, "bank": bank.identity, "commit": bank.commit, "date": str(bank.day), "skills": entries}
        ),
    }


def _facts(name: str, files: Files, cases: Sequence[Json], utility: float | None) -> _Facts:
    document = SkillDocument.among(files)
    return _Facts(
        name,
        document.description,
        document.metadata.get("version"),
        utility,
        estimate_tokens(document.text),
        read_evidence(files),
        len(cases),
        [assertion for case in cases for assertion in assertions_of(case)],
    )


def _cell(text: str) -> str:
    return inline(shorten(text, 300)).replace("|", "\\|")


def _tally(counts: Counter[str]) -> str:
    return ", ".join(f"{_cell(key)} ({count:,})" for key, count in counts.most_common())
