import json
import os

import pytest

from conftest import OPPONENTS, chat, folder, put, report, section
from support.scripted import Script, ratings, vote

DUEL = ("argue", "Which?", *OPPONENTS, "--research", "none")
PERSONA = "name: José\nrole: DBA\nlens: You guard the data – always.\nbeliefs: [backups lie]\nbridges: {precision: 0.9, Stealth: 0.1}\n"
AGENT = "---\nname: data-guard\ndescription: Use when: data is at risk\n---\n\nYou guard José's data.\n"


def stored(name):
    return json.loads((folder() / name).read_text())


def judge(new, answered):
    return lambda call: f"{ratings(call)}\nANYTHING NEW: {new}\nALL ANSWERED: {answered}"


def test_adversarial(api, cli):
    progress = cli("argue", "Which?", "--persona-a", "embry", "--persona-b", "horus").err
    assert progress.startswith(f"{chat()['id']} (adversarial): Which?") and "Embry looked up ask" in progress
    opener, second = api.named("r1.A")[0], api.named("r2.A")[0]
    assert "side: Postgres" in opener.task and "side: Kafka" in api.named("r1.B")[0].task
    assert "opponent" not in opener.prompt and "WEAKEST" not in opener.prompt and "STRONGEST POINT" in second.task
    assert "Lead with the Precision bridge (0.85)" in opener.task and "Rarely use the Stealth" in opener.task
    for title in (
        "Participants",
        "Points of Agreement",
        "Points of Genuine Disagreement",
        "Concession Log",
        "Strongest Arguments",
        "Nuanced Conclusion",
    ):
        assert section(title).strip()
    assert {"synthesis.md", "transcript.md", "scoring", "embry", "horus"} <= set(os.listdir(folder()))
    assert [point["confidence"] for point in stored("embry/confidence.json")["trajectory"]] == [0.7, 0.5, 0.7]
    assert not any("evidence 6" in call.prompt for call in api.calls)


def test_three_personas_make_a_panel_and_none_are_cast_by_the_moderator(api, cli):
    cli("argue", "Which?", "--personas", "embry,horus,brandon")
    assert chat()["mode"] == "panel" and not any("assigned." in call.task for call in api.calls)
    cli("argue", "Which?")
    assert [agent["name"] for agent in chat()["agents"]] == ["Marta", "Vesper"]


def test_devils_advocate(api, cli):
    cli("argue", "Ship on Friday", "--mode", "devils-advocate", "--personas", "embry,horus", "--advocate", "horus")
    assert "Argue against" in api.named("r1.B")[0].task and "assigned" not in api.named("r1.A")[0].task


def test_socratic_answers_follow_their_questions_and_gaps_lead(api, cli):
    invented = 'ANSWERS:\n- QUOTED: "events are kept for ever"\nCONFIDENCE: 9'
    api.script = Script(r2_A=invented)
    notes = put("design.md", "All events are kept\nfor seven days.")
    cli(
        "argue",
        "Sound?",
        "--mode",
        "socratic",
        "--defender",
        "horus",
        "--questioner",
        "embry",
        "--personas",
        "horus,embry",
        "--context",
        notes,
        "--rounds",
        2,
    )
    assert "How long is retention in round 1?" in api.named("r1.A")[0].prompt
    assert (
        chat()["outcome"] == "examined"
        and report().split("\n## ")[2].startswith("Gaps")
        and "3 of 4 questions" in report()
    )
    assert all(mark in section("Gaps") for mark in ("Not covered", "not in the context", "Unanswered"))
    assert "seven days" in section("What Was Answered") and "for ever" in section("Gaps")


@pytest.mark.parametrize(
    "script, reason, played",
    [
        (Script("A9 B9"), "stable", 3),
        (Script("A9 A9"), "converged", 2),
        (Script(judge=judge("no", "no")), "nothing_new", 2),
        (Script(judge=judge("yes", "yes")), "synthesis_ready", 2),
        (Script(), "max_rounds", 5),
        (Script(judge="I would rather not."), "max_rounds", 5),
    ],
)
def test_stop_reasons(api, cli, script, reason, played):
    api.script = script
    cli(*DUEL, "--rounds", 5)
    assert (chat()["stop_reason"], len(chat()["rounds"])) == (reason, played)
    if reason == "stable":
        assert chat()["outcome"] == "deadlock" and "nobody moved for two rounds" in report()


def test_five_rounds_take_sixteen_calls_and_one_round_is_allowed(api, cli):
    cli(*DUEL, "--rounds", 5)
    assert len(api.calls) == 16
    assert len(cli(*DUEL, "--rounds", 1, "--json").json["rounds"]) == 1


def test_an_assigned_side_is_not_a_belief(api, cli):
    api.script = Script(
        "A9 A9", r2_B="POSITION: Kafka is the only choice.\nBELIEFS: Postgres will do.\nOPTION: A\nCONFIDENCE: 9"
    )
    cli(*DUEL)
    assert (
        chat()["outcome"] == "consensus"
        and "only choice" not in report()
        and "out of role" in api.named("r2.B")[0].task
    )


def test_a_reasoned_concession_scores_above_stubbornness_and_beliefs_carry_forward(api, cli):
    conceding = "CONCESSION: [r1.B] Replay matters, because audits need it.\nBELIEFS: Audits rule.\nBRIDGES: Stealth, Magic, precision, Loyalty, Fragility"
    api.script = Script(
        r2_A=vote("A", 5, conceding),
        r2_B=vote("B", 5, "CONCESSION: none"),
        r3_B=vote("B", 7, "CONCESSION: [r3.A] All, because so."),
    )
    cli(*DUEL)
    conceder, stubborn = stored("scoring/round_002.json")["scores"]
    assert (conceder["total"], stubborn["total"]) == (6, 4.5)
    (logged,) = stored("embry/concessions.json")["concessions"]
    assert (logged["to"], logged["what"], logged["why"]) == ("r1.B", "Replay matters", "audits need it.")
    assert not stored("horus/concessions.json")["concessions"] and "audits need it" in section("Concession Log")
    assert "You believed: Audits rule." in api.named("r3.A")[0].task
    assert chat()["rounds"][1]["entries"][0]["bridges"] == ["Stealth", "Precision", "Loyalty"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "name, text, lens", [("p.yaml", PERSONA, "You guard the data – always."), ("p.md", AGENT, "You guard José's data.")]
)
def test_persona_files_however_they_were_saved(cli, encoding, name, text, lens):
    cli(
        "start",
        "Which?",
        "--persona-a",
        put(name, text.replace("\n", "\r\n").encode(encoding)),
        "--persona-b",
        "horus",
        "--option",
        "x",
    )
    assert chat()["agents"][0]["framing"] == lens


@pytest.mark.parametrize(
    "name, text, hint",
    [
        ("p.yaml", PERSONA.replace("lens", "lense"), "lense"),
        ("p.yaml", PERSONA.replace("role: DBA\n", ""), "role"),
        ("p.yaml", PERSONA.replace("0.9", "9"), "bridges.precision"),
        ("p.yaml", PERSONA.replace("0.9", "high"), "bridges.precision"),
        ("p.yaml", PERSONA.replace("Stealth", "Magic"), "Magic"),
        ("p.yaml", "name: a: b", "line 1"),
        ("p.md", AGENT.replace("name", "title"), "`name`"),
    ],
)
def test_a_bad_persona_names_the_file_and_the_field(cli, name, text, hint):
    error = cli("start", "Which?", "--persona-a", put(name, text), status=2).err
    assert name in error and hint in error


@pytest.mark.parametrize("name, home", [("../../x", "x"), ("replies", "replies-persona")])
def test_a_persona_name_stays_inside_the_debate(api, cli, name, home):
    cli("argue", "Which?", "--persona-a", put("p.yaml", PERSONA.replace("José", name)))
    assert (folder() / home / "confidence.json").exists() and sorted(os.listdir()) == ["active", "p.yaml"]


def test_personas_lists_six(cli):
    listed = {seat["group"]: seat["persona"]["bridges"] for seat in cli("personas", "--json").json}
    assert len(listed) == 6 and listed["horus"]["Resilience"] == 0.8 and all(len(each) == 6 for each in listed.values())


def test_a_new_mode_needs_only_yaml_and_a_template(api, cli):
    mode = put(
        "premortem.yaml",
        "seats: {least: 2, usual: 3, most: 6}\nparts:\n  - {name: coroner, assigned: true}\n"
        "steps:\n  - {parts: [coroner], first: case, later: rebuttal}\n  - {first: rebuttal}\n",
    )
    put(
        "premortem.j2",
        '{% if seat.part == "coroner" %}The plan failed. Say why.{% else %}Answer the coroner.{% endif %}',
    )
    cli("argue", "Which?", "--mode", mode, "--rounds", 2)
    assert "The plan failed." in api.named("r1.A")[0].task and "Point 1 of seat A" in api.named("r1.C")[0].prompt
    put("premortem.j2", "{{ oops }}")
    assert "oops" in cli("argue", "Which?", "--mode", mode, status=2).err
    assert cli("status", "--json").json["status"] == "done"


def test_a_socratic_debate_can_find_the_subject_wrong_or_at_odds_with_itself(api, cli):
    api.script = Script(
        r1_B="ANSWERS:\n- WRONG: Seven days is under the audit period.\n- **CONTRADICTORY:** It names two owners.\nCONFIDENCE: 3"
    )
    cli("argue", "Sound?", "--mode", "socratic", "--research", "none", "--rounds", 1)
    assert "**Wrong**: Seven days" in section("Gaps") and "**Contradicts itself**: It names" in section("Gaps")


def test_persona_b_alone_sits_as_b_and_argues_the_second_option(api, cli):
    cli("argue", "Which?", "--persona-b", "horus", "--research", "none", "--rounds", 1)
    assert [(agent["name"], agent["part"]) for agent in chat()["agents"]] == [("Marta", "for"), ("Horus", "against")]
    assert "side: Kafka" in api.named("r1.B")[0].task and "You are Horus" in api.named("r1.B")[0].task
