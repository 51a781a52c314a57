import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.fuzz.targets import SEEDS

SPLICES = st.lists(
    st.tuples(
        st.integers(0, 2000), st.integers(0, 40), st.binary(max_size=4) | st.text(max_size=6).map(str.encode)
    ),
    max_size=6,
)


@pytest.mark.parametrize("target", SEEDS, ids=lambda target: target.__name__)
@settings(max_examples=60)
@given(st.integers(0, 99), SPLICES)
def test_mutated_seeds_keep_the_targets_promises(target, choice, splices):
    data = SEEDS[target][choice % len(SEEDS[target])]
    for position, length, insert in splices:
        position %= len(data) + 1
        data = data[:position] + insert + data[position + length :]
    target(data)
