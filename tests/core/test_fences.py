import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillbank.core.fences import FencedBlock, fenced_blocks

LINES = ["```", "```py", "````", "~~~", "  ```", "> ```", "- ```", "2. ~~~", "a ```", "```\r", "``` \ra", "a", ""]
texts = st.lists(st.sampled_from(LINES)).map("\n".join)


@pytest.mark.parametrize(
    "block",
    [
        "```sh\nmake\n```",
        "```sh\r\nmake\r\n```\r",
        "````md\n```\ninner\n```\n````",
        "~~~\n```\n~~~",
        "> ```\n> quoted\n> ```",
        "1. ```\nnot indented\n   ```",
        "        ```\n        deep\n        ```",
        "```diff\n- ```\n> ```\n```",
    ],
)
def test_a_block_is_found_whole(block):
    text = f"```inline``` code\n{block}\nAfter."
    assert [(text[it.start : it.end], it.is_closed) for it in fenced_blocks(text)] == [(block, True)]


def test_an_open_block_runs_to_the_end():
    assert list(fenced_blocks("a\n```\nb")) == [FencedBlock(2, 7, False, 2)]


def test_a_second_opening_is_reported():
    assert list(fenced_blocks("```py\ncut\n```py\nwhole\n```")) == [FencedBlock(0, 25, True, 10)]
    assert list(fenced_blocks("```diff\n+ ```py\n```")) == [FencedBlock(0, 19, True, 0)]


@given(texts, st.booleans())
def test_blocks_are_in_order_and_do_not_overlap(text, typed):
    edges = [edge for it in fenced_blocks(text, typed=typed) for edge in (it.start, it.last_opening, it.end)]
    assert [0, *edges, len(text)] == sorted([0, *edges, len(text)])


@given(st.lists(st.sampled_from(["```py\n```", "  ~~~\n~~~", "````\n\t````", "a"])).map("\n".join))
def test_plain_pairs_are_read_as_the_parser_reads_them(text):
    assert list(fenced_blocks(text)) == list(fenced_blocks(f"{text}\n```"))[:-1]
