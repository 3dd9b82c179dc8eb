import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skillbank.validator.fixes import fixed_files
from skillbank.validator.policy import Policy
from skills import add_skill, findings, make_skill, skill_text
from support import smb

FILES = {"references/a.md": "Text"}


def fixed(data):
    data = data.encode() if isinstance(data, str) else data
    return fixed_files(make_skill(data, FILES), Policy()).get("SKILL.md", data)


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"description": 'Steps: say "go" in C:\\x'}, {"description": '"Steps: say \\"go\\" in C:\\\\x"'}),
        ({"description": "Ships.\n  Use when: asked"}, {"description": '"Ships.\n  Use when: asked"'}),
        ({"description": "Posts to #ops daily."}, {"description": '"Posts to #ops daily."'}),
        ({"description": "#ops posts"}, {"description": '"#ops posts"'}),
        ({"extra": "globs: *.ts, *.tsx\n"}, {"extra": 'globs: "*.ts, *.tsx"\n'}),
        ({"extra": "argument-hint: [a]\n"}, {"extra": 'argument-hint: "[a]"\n'}),
        ({"extra": "argument-hint: [a] [b]\n"}, {"extra": 'argument-hint: "[a] [b]"\n'}),
        ({"extra": "metadata: {v: 1.10, c: no} # x\n"}, {"extra": 'metadata: {v: "1.10", c: "no"} # x\n'}),
        ({"body": "[a](References/A.md#top)\n"}, {"body": "[a](references/a.md#top)\n"}),
    ],
)
def test_a_fix_changes_only_what_it_must(before, after, ending):
    mended = fixed("\ufeff" + ending + skill_text(**before).replace("\n", ending))
    assert mended.decode() == skill_text(**after).replace("\n", ending)
    assert findings(mended, FILES) == ()


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_white_space_after_the_hyphens_is_a_warning_with_a_fix(ending):
    clean = skill_text("One.\n\n--- \n\nTwo.\n").replace("\n", ending)
    spaced = clean.replace(f"---{ending}", f"--- \t{ending}")
    assert [(it.severity, it.rule, it.line, it.column) for it in findings(spaced)] == [
        ("warning", "frontmatter-trailing-space", line, 4) for line in (1, 4)
    ]
    assert fixed(spaced).decode() == clean


@pytest.mark.parametrize(
    "text",
    [skill_text(description="Ships # maybe a note"), skill_text(extra="metadata:\n  a: [b]\n"), skill_text("$1")],
)
def test_what_needs_judgement_is_left(text):
    assert findings(text) and fixed(text) == text.encode()


def test_the_command_fixes_files_and_then_reports_what_is_left(repo):
    add_skill(repo)
    path = repo.write(".agents/skills/demo/SKILL.md", skill_text(description="Steps: tag"))
    result = smb("validate", "--fix")
    assert (result.exit_code, result.stderr) == (0, "Fixed .agents/skills/demo/SKILL.md\n")
    assert path.read_text() == skill_text(description='"Steps: tag"')


PIECES = [
    *"\n\r\t #:-'\"[]{}()&*!|>`\\$1<=,?%\ufeff\x85\u2028文é",
    ": ",
    " #",
    "\r\n",
    "\n  ",
    "---",
    "```",
    "](",
    "]: ",
    "&a ",
    "*a",
]
WORDS = [
    "name",
    "metadata:",
    "description: ",
    "argument-hint: ",
    "no",
    "1.10",
    "../",
    "References/A.md",
    "{baseDir}/",
    "%00",
]
scraps = st.lists(st.sampled_from(PIECES + WORDS), max_size=12).map("".join)
texts = st.builds(skill_text, scraps, description=scraps, extra=scraps.map(lambda text: text + "\n"))


@settings(max_examples=400)
@given(texts.map(str.encode) | st.binary(max_size=40))
def test_no_input_crashes_a_pass_and_fixing_twice_changes_nothing_more(data):
    assert all(found.line >= 1 and found.column >= 1 for found in findings(data, FILES))
    once = fixed(data)
    assert fixed(once) == once
