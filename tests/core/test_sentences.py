import pytest

from skillbank.core.sentences import split_sentences


@pytest.mark.parametrize(
    "marked",
    [
        "no!! | we use pnpm. | is that clear?",
        'Never ask "Shall I continue?" if the next step is obvious.',
        "Never ask 'Shall I continue?' if the next step is obvious.",
        'It printed "Done. Bye." | Then it hung.',
        "Run black -l 100 . before you commit.",
        "Use ?? for defaults, never ! to assert.",
        "Keep logs, dumps etc. out of git. | Thanks.",
        "Never force-push. Unless the branch is yours. | Now fix the test.",
        "Edit api.yaml, e.g. the paths. | Then run `a. b`.",
        "不要用 npm。| 以后都用 pnpm！",
    ],
)
def test_sentences_end_at_the_bars(marked):
    sentences = [sentence.strip() for sentence in marked.split("|")]
    assert split_sentences(" ".join(sentences)) == sentences
