from hypothesis import example, given, settings
from hypothesis import strategies as st

from kbpop_resolution.names import blocking_keys, initials, read_name

WORDS = """The and of US U.S. UK French River City Inc. Ltd Company AG FC Lord Dr. Jr. van de NFL ABC Voss J.
    "Bo" & - ( 3 É 東"""


@example(["ABC", "Company", "Ltd"], "ORG")
@settings(max_examples=1500)
@given(
    st.lists(st.sampled_from(WORDS.split()), max_size=4), st.sampled_from(["PER", "ORG", "LOC", "MISC", ""])
)
def test_any_name_can_be_read_and_keyed(words, type_):
    name = read_name(" ".join(words), type_)
    assert name.words
    assert all(isinstance(key, str) for key in (*blocking_keys(name), initials(name)))
