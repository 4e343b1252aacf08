import pytest

from conftest import OPPONENTS, SETTLED, chat, folder, put, report
from support.scripted import Script, vote


@pytest.mark.parametrize(
    "script, verdict, words",
    [
        (Script(turn=vote("A", 9, "AMENDMENT: None. It stands.")), "stands", "stands"),
        (Script(turn=vote("A", 9, "AMENDMENT: Add an archive.")), "amended", "is amended"),
        (Script("B9 B9 A9"), "reversed", "is reversed"),
        (Script("A9 B9 NEW9"), "undecided", "is unsettled"),
    ],
)
def test_a_child_debate_says_what_became_of_the_decision(api, cli, script, verdict, words):
    cli("Which?", "--context", put("a.md", "Low load."))
    parent, home = chat(), folder()
    before = {path: path.read_bytes() for path in home.rglob("*.*")}
    api.script, api.calls = script, []
    cli("reopen", parent["id"], "we now need 30-day replay", "--rounds", 1)
    assert (chat()["verdict"], chat()["parent"], chat()["agents"]) == (verdict, parent["id"], parent["agents"])
    assert f"**The earlier decision {words}" in report().partition("## ")[0]
    assert f"[{parent['id']}](../debates/{parent['id']}/report.html), which chose “Postgres”" in report()
    assert all(
        each in api.calls[0].prompt
        for each in ("30-day replay", "Measure the write rate", "Pragmatist (Kafka)", "Low load.")
    )
    assert ("Pragmatist moved from “Kafka”" in report()) == (verdict in ("stands", "amended"))
    assert ("Add an archive." in report()) == (verdict == "amended")
    assert before == {path: path.read_bytes() for path in home.rglob("*.*")}


def test_a_host_can_reopen_any_finished_debate_without_the_api(api, cli):
    cli("argue", "Which?", *OPPONENTS, "--research", "none")
    calls = len(api.calls)
    assert "description: r1.B" in cli("reopen", "--host", "--fact-file", put("fact.md", "Load doubled.")).out
    assert "not finished" in cli("reopen", "Load tripled.", status=2).err and len(api.calls) == calls


def test_an_id_alone_is_not_a_fact(api, cli):
    cli("Which?", *SETTLED)
    calls = len(api.calls)
    for word in (chat()["id"], "chat_20990101_000000", "caht_2027"):
        assert "one text" in cli("reopen", word, status=2).err
    assert len(api.calls) == calls


def test_a_none_that_goes_on_is_asked_for_again(api, cli):
    cli("Which?", *SETTLED)
    api.script = Script(
        turn=lambda call: vote("A", 9, "AMENDMENT: none" if "two ways" in call.task else "AMENDMENT: None, it stands.")
    )
    assert cli("reopen", "load has doubled", "--json").json["verdict"] == "stands"
