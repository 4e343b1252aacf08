from hypothesis import given
from hypothesis import strategies as st

from chatroom.engine import rules
from support.played import played
from support.scripted import vote

ballot = st.tuples(st.sampled_from("ABC"), st.sampled_from([1, 7, 7.1, 7.9, 8, 8.1, 9, 10]))


@given(st.lists(st.tuples(st.sampled_from(["A", "B", "NEW"]), st.integers(1, 10)), max_size=8), st.integers(0, 3))
def test_the_tally_claims_no_more_than_the_votes(votes, missing):
    seats = len(votes) + missing
    result = rules.count(votes, seats)
    backers = [confidence for option, confidence in votes if option == result.option]
    assert result == rules.count(votes[::-1], seats)
    assert (result.outcome == "deadlock") == all(
        2 * [each for each, _ in votes].count(option) <= seats for option in "AB"
    )
    assert (result.outcome == "consensus") == (bool(backers) and len(backers) == seats and min(backers) >= 8)


@given(st.lists(st.lists(ballot, min_size=2, max_size=2), min_size=5, max_size=5), st.integers(1, 5))
def test_a_debate_stops_at_the_first_round_that_meets_a_rule(rounds, least):
    texts = {
        f"r{number}.{letter}": vote(*each)
        for number, ballots in enumerate(rounds, 1)
        for letter, each in zip("AB", ballots, strict=True)
    }

    def still(before, after):
        return all(
            old[0] == new[0] and abs(round(old[1] * 10) - round(new[1] * 10)) < 10
            for old, new in zip(before, after, strict=True)
        )

    def reason(n):
        (first, sure), (second, also_sure) = rounds[n - 1]
        if first == second and min(sure, also_sure) >= 8:
            return "converged"
        if first == second and n >= 2:
            return "settled"
        return (
            "stable" if n >= 3 and still(rounds[n - 3], rounds[n - 2]) and still(rounds[n - 2], rounds[n - 1]) else None
        )

    state = played(texts, agents=2, rounds=5, min_rounds=least)
    assert (len(state.played), state.stop_reason) == next(
        ((n, reason(n)) for n in range(least, 6) if reason(n)), (5, "max_rounds")
    )
