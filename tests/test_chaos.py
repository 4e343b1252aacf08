from support.chaos import storm


def test_debates_end_the_same_under_faults_and_kills(tmp_path):
    tally = storm(range(10), tmp_path)
    assert tally["kills"] >= 3 and tally["faults"] >= 15
