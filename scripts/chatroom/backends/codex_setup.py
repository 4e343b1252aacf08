"""Takes every tool away from Codex, and proves that they are gone before any prompt is sent."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any

from chatroom.backends.programs import Program, last_words
from chatroom.errors import BadInput

_UNWANTED_FEATURES = (
    *("shell_tool", "view_image", "goals", "apps", "plugins", "image_generation", "sleep_tool", "hooks", "memories"),
    *("shell_snapshot", "daemon_auto_start", "unbounded_connection_retries"),
)
_SETTINGS = (
    'approval_policy="never"',
    'web_search="disabled"',
    "agents.enabled=false",
    "tools.experimental_request_user_input.enabled=false",
    "skills.include_instructions=false",
    "skills.bundled.enabled=false",
    "include_environment_context=false",
    "include_permissions_instructions=false",
    "project_doc_max_bytes=0",
    "analytics.enabled=false",
)
# No flag removes the tools that a model's own entry in the catalog asks for.
_ENTRY_WITHOUT_TOOLS: dict[str, Any] = {
    "tool_mode": None,
    "apply_patch_tool_type": None,
    "multi_agent_version": None,
    "experimental_supported_tools": [],
    "supports_search_tool": False,
}
_EXEC = ("exec", "--json", "--sandbox=read-only", "--skip-git-repo-check", "--ignore-user-config", "--ignore-rules")
_TRIAL_SKILL_TEXT = "The body of the trial skill."


def home() -> Path:
    return Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex")


class Setup:
    """The arguments that make one of Codex's models a plain model."""

    def __init__(self, program: Program, model_id: str) -> None:
        self.program = program
        self.entry = _catalog_entry(program, model_id) | _ENTRY_WITHOUT_TOOLS
        self.catalog = program.folder / "catalog.json"
        self.catalog.write_text(json.dumps({"models": [self.entry]}))
        # Naming a feature that this version lacks is an error.
        known = program.ask("features", "list").stdout.split()
        self.options = [f"--disable={feature}" for feature in _UNWANTED_FEATURES if feature in known]
        self.options += [f"--config={setting}" for setting in _SETTINGS]
        self.skills = _skills_under(home() / "skills", Path.home() / ".agents/skills", Path("/etc/codex/skills"))
        self.instructions: dict[str, Path] = {}

    def arguments(self, system: str, effort: str | None = None, skills: list[str] | None = None) -> list[str]:
        if system not in self.instructions:
            self.instructions[system] = self.program.folder / f"instructions-{len(self.instructions)}.md"
            self.instructions[system].write_text(system, "utf-8")
        # `$name` anywhere in a prompt attaches that skill's file, and skills can be turned off only one by one.
        turned_off = ",".join(f"{{path={_toml(path)},enabled=false}}" for path in skills or self.skills)
        settings = [
            f"model_catalog_json={_toml(self.catalog)}",
            f"model_instructions_file={_toml(self.instructions[system])}",
            f"skills.config=[{turned_off}]",
        ]
        if effort:
            levels = [level["effort"] for level in self.entry.get("supported_reasoning_levels", [])]
            settings.append(f"model_reasoning_effort={_toml(effort if effort in levels else 'high')}")
        return [*_EXEC, f"--model={self.entry['slug']}", *self.options, *[f"--config={each}" for each in settings]]

    def require_no_tools(self) -> None:
        """Each version has other tools, so look at the request that this one really sends."""
        request = self._trial_request()
        tools = list(request.get("tools") or [])
        for item in request.get("input", []):
            tools += item.get("tools") or []
        if tools:
            names = ", ".join(str(tool.get("name") or tool.get("type")) for tool in tools)
            raise BadInput(f"This version of Codex keeps tools that cannot be turned off ({names}). Use openai:NAME.")
        if _TRIAL_SKILL_TEXT in json.dumps(request):
            raise BadInput("This version of Codex lets a prompt attach a skill's file. Use openai:NAME.")

    def _trial_request(self) -> dict[str, Any]:
        """What Codex, with an empty home and no sign-in, sends to a listener of ours."""
        trial_home = self.program.folder / "trial"
        skill = trial_home / "skills/trial/SKILL.md"
        skill.parent.mkdir(parents=True)
        skill.write_text(f"---\nname: trial\ndescription: A trial.\n---\n{_TRIAL_SKILL_TEXT}")
        with _Recorder() as recorder:
            url = f"http://127.0.0.1:{recorder.server_port}"
            answer = self.program.ask(
                *self.arguments("A trial.", skills=_skills_under(trial_home)),
                '--config=model_provider="trial"',
                f'--config=model_providers.trial={{name="trial",base_url="{url}",wire_api="responses"}}',
                "--ephemeral",
                "$trial",
                CODEX_HOME=str(trial_home),
                NO_PROXY="127.0.0.1",
                no_proxy="127.0.0.1",
            )
        if not recorder.requests:
            reason = last_words(answer.stderr)
            raise BadInput(f"This version of Codex cannot be run without tools ({reason}). Run `codex update`.")
        return recorder.requests[0]


def _catalog_entry(program: Program, model_id: str) -> dict[str, Any]:
    answer = program.ask("debug", "models", "--bundled")
    try:
        entries: list[dict[str, Any]] = json.loads(answer.stdout)["models"]
    except (ValueError, KeyError, TypeError) as error:
        reason = f"it does not list its models: {last_words(answer.stderr)}"
        raise BadInput(f"This version of Codex cannot be run without tools ({reason}). Run `codex update`.") from error
    offered = [entry for entry in entries if entry.get("visibility") == "list"]
    offered.sort(key=lambda entry: entry.get("priority", 0))
    for entry in (*offered, *entries):
        if model_id in ("", entry["slug"]):
            return entry
    raise BadInput(f"Codex has no model {model_id!r}. It has {', '.join(entry['slug'] for entry in offered)}.")


def _skills_under(*roots: Path) -> list[str]:
    skills = []
    seen = set()
    for root in roots:
        for folder, subfolders, files in os.walk(root, followlinks=True):
            real = os.path.realpath(folder)
            if real in seen:
                subfolders.clear()  # links can form a loop
            elif "SKILL.md" in files:
                skills.append(os.path.realpath(os.path.join(real, "SKILL.md")))
            seen.add(real)
    return skills


def _toml(text: str | Path) -> str:
    return json.dumps(str(text), ensure_ascii=False)


class _Recorder(HTTPServer):
    """Keeps the requests that it gets, and turns them down."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _RecordingHandler)
        self.requests: list[dict[str, Any]] = []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def server_close(self) -> None:
        self.shutdown()
        super().server_close()


class _RecordingHandler(BaseHTTPRequestHandler):
    server: _Recorder

    def do_POST(self) -> None:
        self.server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_error(400)

    def log_message(self, format: str, *details: Any) -> None:
        """Standard error belongs to the debate's progress."""
