"""./run.sh bench [PART ...]. Exits 1 if a target is missed."""

import argparse
import contextlib
import importlib
import os
import tempfile

PARTS = {
    "api": "the product beside the Plain and Floor clients (the default)",
    "workloads": "settling early, a mapped folder, a review, ask and streaming (about 4 minutes)",
    "shapes": "argue, Socratic, mixed models, 20 agents, slow rounds and a resume",
    "scale": "start-up, growth, reading a repository, and search",
    "maps": "the map of 5,000 and of 50,000 files, and a wave of look-ups in each",
    "batch": "1,000 debates, killed and resumed once",
    "host": "inside Claude Code, in real time (about 5 minutes)",
    "programs": "claude-code and codex as seats, beside the API, in real time (about a minute)",
    "chaos": "200 debates under faults and kills (about 6 minutes)",
    "embedded": "llama.cpp settings on the 1.7B model (about 10 minutes)",
}


def main():
    parser = argparse.ArgumentParser("./run.sh bench", formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.epilog = "\n".join(f"{name:<9} {about}" for name, about in PARTS.items())
    parser.add_argument("parts", nargs="*", metavar="PART")
    parts = parser.parse_args().parts or ["api"]
    if set(parts) - set(PARTS):
        parser.error(f"choose from {', '.join(PARTS)}")
    for name in [name for name in os.environ if name.startswith(("ANTHROPIC_", "CLAUDE", "OPENAI_", "CHATROOM_DIR"))]:
        del os.environ[name]
    missed = 0
    for part in parts:
        print(f"\n{part}: {PARTS[part]}")
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            for line, met in importlib.import_module(f"bench.{part}").run():
                print(line + "  MISSED" * (not met), flush=True)
                missed += not met
    return bool(missed)


if __name__ == "__main__":
    raise SystemExit(main())
