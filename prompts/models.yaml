aliases:
  sonnet: claude-sonnet-5-6
  opus: claude-opus-5-6
  haiku: claude-haiku-5-5

# Downloaded from Hugging Face on first use and converted to GGUF.
embedded:
  local: {repository: HuggingFaceTB/SmolLM2-1.7B-Instruct, download: 3.4 GB, window: 8192}
  "local:tiny": {repository: HuggingFaceTB/SmolLM2-135M-Instruct, download: 270 MB, window: 8192}

# Small models copy whole earlier turns unless long repeats are penalised. Short ones must stay free, or a seat is
# pushed off the option that it has just argued for.
sampling:
  temperature: 0.5
  min_p: 0.1
  dry_multiplier: 0.8
  dry_allowed_length: 12
  dry_penalty_last_n: 4096

# The most that one reply may use, thinking included, by --effort.
max_tokens: {low: 6000, medium: 8000, high: 16000, xhigh: 32000, max: 64000}

# What an estimate assumes that a call spends on thinking, by --effort. These are guesses, not measurements.
thinking_tokens: {low: 100, medium: 200, high: 1000, xhigh: 3000, max: 8000}

# The window assumed for a host's subagents.
host_window: 1000000

# Ends the call in which Codex reads a long brief, once for all its seats.
after_brief: Your task comes in the next message. For now, answer with the one word "Ready".
