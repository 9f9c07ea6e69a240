from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from kbpop.api.passages import cut
from kbpop.plugin import Span

TEXT = "0123456789🌧abcdefghi"
offsets = st.integers(0, len(TEXT))
marks = st.builds(lambda a, b, label: (*sorted((a, b)), label), offsets, offsets, st.sampled_from("xyz"))


@given(st.sets(offsets), st.lists(marks, max_size=6))
def test_each_character_keeps_its_place_and_its_labels(edges, marks):
    stretches = [Span(*pair) for pair in pairwise(sorted(edges))][::2]
    for stretch, pieces in zip(stretches, cut(TEXT, stretches, marks), strict=True):
        assert [(character, piece.labels) for piece in pieces for character in piece.text] == [
            (TEXT[n], sorted({label for start, end, label in marks if start <= n < end}))
            for n in range(stretch.start, stretch.end)
        ]
