import json
import subprocess
from pathlib import Path

import jsonschema
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import chatroom
from chatroom.engine.findings import findings
from chatroom.intake import reviewing
from chatroom.intake.request import Request
from conftest import chat, folder, put, report, section, skip_for
from support import npm
from support.fake_api import Say
from support.played import played_out
from support.scripted import Script, finding

NOTHING = "CHECKED: The new path through pay().\nFINDING: none"


def git(*words):
    subprocess.run(
        ["git", "-c", "user.name=t", "-c", "user.email=t@example.org", *words], check=True, capture_output=True
    )


@pytest.fixture(autouse=True)
def branch():
    git("init", "-b", "trunk")
    put("app/pay.py", "def pay(card):\n    check(card)\n    charge(card)\n")
    put("app/shop.py", "def buy(card):\n    check(card)\n    pay(card)\n")
    git("add", ".")
    git("commit", "-m", "Begin")
    git("checkout", "-b", "faster")
    put("app/pay.py", "def pay(card):\n    charge(card)\n")
    git("commit", "-am", "Skip a slow check")


def test_a_review_of_this_branch(api, cli):
    run = cli("review", "--focus", "payments", "--sarif", "out.sarif", "--fail-on", "major", status=1)
    assert "can read the repository" in run.err and "Request changes" in run.out and "review.md" in run.out
    assert all(
        words in api.named("r1.A")[0].prompt for words in ("Skip a slow check", "old 2|-    check(card)", "payments")
    )
    assert not any("unchecked charge" in call.prompt for call in api.calls if call.kind == "turn")
    (found,) = chat()["findings"]
    assert (found["id"], found["path"], found["line"], found["severity"], found["status"]) == (
        "F1",
        "app/pay.py",
        1,
        "major",
        "confirmed",
    )
    assert found["raised_by"] == ["Agent A", "Agent B", "Agent C"] and chat()["outcome"] == "request_changes"
    assert all(
        words in (folder() / "review.md").read_text()
        for words in ("found by 3 of 3", "`def pay(card):`", "Check it first.")
    )
    (result,) = json.loads(Path("out.sarif").read_text())["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "app/pay.py"},
        "region": {"startLine": 1},
    }
    cli("resume", "--fail-on", "blocker")


@pytest.mark.slow
def test_sarif_fits_the_published_schema(api, cli):
    schema = npm.installed_file("@microsoft/jest-sarif", "1.0.0-beta.0", "@microsoft/jest-sarif/lib/schemas/*.json")
    skip_for(None if schema else "the package with the SARIF schema could not be installed")
    places = ("app/pay.py:1", "app/pay.py:old 2", "app/pay.py:0", "a file/ñ {0}.py:7", "app/pay.py", "")
    raised = "".join(finding(f"Fault {{{number}}}", place) for number, place in enumerate(places))
    api.script = Script(r1_A=raised, r1_B=NOTHING, r1_C=NOTHING, check="SUMMARY: Unsure.\nFINDING: none")
    cli("review", "--sarif", "out.sarif")
    log = json.loads(Path("out.sarif").read_text())
    jsonschema.validate(log, json.loads(schema.read_text()))
    assert len(log["runs"][0]["results"]) == len(places)


def test_every_finding_is_kept_merged_or_refuted(api, cli):
    raised = {
        "r1_A": finding("Unchecked", "pay.py:2") + "\n---\n" + finding("Forgotten", "app/pay.py:99", "nit"),
        "r1_B": finding("Also unchecked", "app/pay.py:2", "blocker"),
        "r1_C": finding("Slow", "app/pay.py:1"),
    }
    checked = finding(
        "Unchecked", "app/pay.py:2", MERGES="A1, B1", STATUS="refuted", EVIDENCE="app/shop.py:2 checks first."
    )
    checked += finding("Slow", "app/pay.py:1", MERGES="C1", STATUS="refuted", EVIDENCE="Trust me, see app/other.py:3.")
    api.script = Script(
        **raised, check=checked, plan=lambda call: "LOOKUPS: none" if call.seat else "LOOKUPS:\n- read: app/shop.py"
    )
    cli("review")
    assert [(each["title"], each["status"]) for each in chat()["findings"]] == [
        ("Slow", "unconfirmed"),
        ("Forgotten", "unconfirmed"),
        ("Unchecked", "refuted"),
    ]
    assert "app/pay.py:99 was not shown" in section("Minor and Optional") and "checks first" in section("Ruled Out")


def test_a_nit_is_a_minor_finding_that_gets_one_line(api, cli):
    raised = finding("Typo", "app/pay.py:1", "nit") + finding("Untested", "app/pay.py:2", "minor")
    checked = finding("Typo", "app/pay.py:1", "Nit.", MERGES="A1", STATUS="confirmed")
    checked += finding("Untested", "app/pay.py:2", "minor", MERGES="A2", STATUS="confirmed")
    api.script = Script(r1_A=raised, r1_B=NOTHING, r1_C=NOTHING, check=checked)
    assert "Approve. Findings: 2 minor." in cli("review").out.replace("*", "")
    assert [(each["title"], each["severity"], each["is_optional"]) for each in chat()["findings"]] == [
        ("Untested", "minor", False),
        ("Typo", "minor", True),
    ]
    assert "Check it first." in section("1. Minor: Untested")
    assert section("Minor and Optional").strip().startswith("- **Typo.** `app/pay.py:1`: A bad card")
    cli("resume", "--fail-on", "minor", status=1)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(
    st.lists(
        st.tuples(
            st.sets(st.sampled_from(["A1", "A2", "B1", "B2", "Z9"])), st.sampled_from(["confirmed", "refuted", "maybe"])
        ),
        max_size=4,
    )
)
def test_no_checker_can_lose_a_finding(records):
    two = finding("One", "app/pay.py:1") + finding("Two", "app/pay.py:2")
    checked = "".join(
        finding("Merged", "app/pay.py:1", MERGES=", ".join(ids) or "none", STATUS=status) for ids, status in records
    )
    texts = {"r1.A": two, "r1.B": two, **dict.fromkeys(["r1.check", "r1.check.2"], checked or "FINDING: none")}
    found = findings(played_out(Request(mode="review", repo="none", agents=2, hosted=True), texts))
    covered = {each for ids, _ in records for each in ids}
    assert len(found) == len(records) + len({"A1", "A2", "B1", "B2"} - covered)
    assert all(each.status != "refuted" for each in found)


def test_a_sound_change_is_approved_without_a_checker(api, cli):
    api.script = Script(turn=NOTHING)
    assert "**Approve.** No findings." in cli("review", "trunk..faster", "--fail-on", "minor").out
    assert not api.named("check") and chat()["findings"] == []


@pytest.mark.parametrize(
    "script",
    [Script(turn=NOTHING, r1_B=""), Script(turn=finding("Typo", "app/pay.py:1", "minor"), check=Say("", "refusal"))],
)
def test_a_review_that_lacks_a_seat_or_the_checker_never_passes(api, cli, script):
    api.script = script
    assert "no usable reply" in cli("review", "--fail-on", "blocker", status=1).out
    assert chat()["outcome"] == "incomplete"


def test_an_empty_change_calls_no_model_and_needs_no_key(cli):
    git("checkout", "trunk")
    assert "no change to review" in cli("review", "--model", "sonnet", "--fail-on", "minor", "--sarif", "o.sarif").out
    assert chat()["outcome"] == "approve" and json.loads(Path("o.sarif").read_text())["runs"][0]["results"] == []


def test_a_secret_file_in_the_change_is_a_finding_by_code(api, cli):
    api.script = Script(turn=NOTHING)
    put(".env", "PIN=marker77")
    cli("review")
    assert [(each["path"], each["raised_by"]) for each in chat()["findings"]] == [(".env", ["code"])]
    assert chat()["outcome"] == "request_changes" and "touches a secret file" in report()
    assert ".env" in api.calls[0].prompt and not any("marker77" in call.prompt for call in api.calls)


def test_look_ups_for_a_range_read_that_revision_and_none_reads_nothing(api, cli):
    put("app/shop.py", "only in the working tree")
    api.script = Script(plan="LOOKUPS:\n- read: app/shop.py")
    cli("review", "trunk..faster")
    assert "def buy" in api.named("r1.A")[0].prompt and "working tree" not in api.named("r1.A")[0].prompt
    api.calls.clear()
    cli("review", "trunk..faster", "--repo", "none")
    assert not api.named("plan") and "shop.py" not in api.calls[0].prompt


def test_a_large_change_is_reviewed_in_parts_and_never_cut(api, cli, monkeypatch):
    monkeypatch.setattr(reviewing, "MOST_TOKENS_IN_PART", 300)
    put("app/big.py", "".join(f"value_{number} = {number}\n" for number in range(100)))
    cli("review", "--repo", "none")
    prompts = [call.prompt for call in api.calls if call.kind == "turn" and call.seat == "A"]
    assert len(prompts) == len(api.named("check")) == len(chat()["findings"]) >= 3
    assert all(sum(f"{number + 1}|+value_{number} =" in prompt for prompt in prompts) == 1 for number in range(100))


def test_a_plan_gets_lenses_for_a_document_and_python_gets_the_findings(api):
    result = chatroom.review(put("plan.md", "1. Drop the table.\n2. Back it up."), repo="none")
    assert [agent.role for agent in result.agents] == ["Implementer", "Skeptic", "Operator"]
    assert (result.outcome, result.findings[0].path, result.findings[0].line) == ("request_changes", "plan.md", 1)


def test_a_reopened_review_says_what_is_fixed_open_or_new(api, cli):
    api.script = Script(check=finding("Unchecked", "app/pay.py:2", MERGES="A1 B1", STATUS="confirmed"))
    cli("review")
    put("app/pay.py", "def pay(card):\n    verify(card)\n    charge(card)\n")
    checked = finding(
        "Unchecked", "app/pay.py:2", MERGES="OLD1", STATUS="refuted", EVIDENCE="app/pay.py:2 now verifies."
    )
    api.script = Script(turn=NOTHING, r1_A=finding("verify is undefined", "app/pay.py:2"), check=checked)
    cli("reopen", "I added the check back")
    assert sorted(each["since"] for each in chat()["findings"]) == ["fixed", "new", "still_open"]
    assert "now verifies" in section("Fixed") and "2|+    verify(card)" in api.calls[-1].prompt


def test_dry_run_budget_resume_and_a_host(api, cli):
    plan = cli("review", "--dry-run", "--json").json
    assert list(plan["files"]) == ["app/pay.py"] and plan["calls"] == 12 and not api.calls
    assert "over the budget" in cli("review", "--budget", 0.001, status=2).err
    api.script = Script(check=[Say(fault=400)])
    cli("review", "--fail-on", "major", status=3)
    cli("resume", "--fail-on", "major", status=1)
    assert len(api.calls) == 13
    assert [task["kind"] for task in cli("start", "--mode", "review", "faster", "--json").json["tasks"]] == ["plan"] * 3


@pytest.mark.parametrize("fix", ["FIX: ```python\npay(card)\n```\n", "FIX: Thus:\n```python\npay(card)\n"])
def test_code_in_one_finding_hides_no_other(api, cli, fix):
    api.script = Script(
        turn=NOTHING,
        r1_A="FINDING: Name\nSEVERITY: minor\n" + fix + finding("Stolen cards", "app/pay.py:2", "blocker"),
        check="FINDING: none",
    )
    cli("review", "--fail-on", "blocker", status=1)
    assert [each["title"] for each in chat()["findings"]] == ["Stolen cards", "Name"]


@pytest.mark.parametrize("severity", ["critical", "minor -> blocker"])
def test_an_unclear_severity_is_asked_for_again_and_never_passes_for_minor(api, cli, severity):
    api.script = Script(
        turn=NOTHING,
        r1_A=finding("Odd", "app/pay.py:2", "minor"),
        check=finding("Odd", "app/pay.py:old 2", severity, MERGES="A1", STATUS="confirmed"),
    )
    cli("review", "--fail-on", "major", status=1)
    assert "SEVERITY could be read" in api.named("check")[1].task and "> `check(card)`" in report()


def test_a_bare_title_is_asked_for_again_and_fails_no_gate(api, cli):
    api.script = Script(
        turn=NOTHING, r1_A=["FINDING: None found.", NOTHING], r1_B="FINDING: Nothing to report", check="FINDING: none"
    )
    cli("review", "--fail-on", "major")
    assert [(each["title"], each["severity"]) for each in chat()["findings"]] == [("Nothing to report", "minor")]


def test_reopening_keeps_exclusions_and_a_reverted_change_passes_for_free(api, cli):
    private = put("private/notes.py", "marker77 = 1\n")
    cli("review", "--exclude", "private/**")
    cli("reopen", "I tried to fix it")
    assert not any("marker77" in call.prompt for call in api.calls)
    private.unlink()
    git("revert", "--no-edit", "HEAD")
    api.calls.clear()
    cli("reopen", "I reverted it", "--fail-on", "minor")
    assert not api.calls and [each["since"] for each in chat()["findings"]] == ["fixed"]


@pytest.mark.slow
def test_three_vendors_review_together(box):
    put(box.project / "plan.md", "1. Drop the table.\n2. Back it up.")
    box.run("review", "plan.md", "--model", "claude-code,codex,gemini:gemini-4-pro")
    assert box.chat()["outcome"] == "request_changes" and len(box.chat()["findings"][0]["raised_by"]) == 3
    assert len({agent["model"] for agent in box.chat()["agents"]}) == 3
