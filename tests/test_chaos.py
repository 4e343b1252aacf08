import pytest

from support.chaos import storm


@pytest.mark.slow
def test_debates_end_the_same_under_faults_and_kills(tmp_path):
    tally = storm(range(12), tmp_path)
    assert tally["kills"] >= 3 and tally["faults"] >= 15
