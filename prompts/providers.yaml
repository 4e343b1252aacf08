# Providers that speak the Chat Completions protocol, for `--model PROVIDER:NAME`.
# The user's config.yaml can change `url`, `key_env` and `price`, and add providers.
#
#   url             the address below which /chat/completions is found
#   url_env         a variable that overrides it
#   key_env         the variable that holds the key; with `key_optional`, it may be unset
#   header_envs     other headers, and the variables that hold them
#   price           USD per million tokens, in and out
#   price_list      the provider's id in the genai-prices package; without one, the address is looked up there
#   reports_cost    each reply says what it cost, in US dollars
#   slots           calls at once
#   window_setting  what to raise when the server cuts a prompt
providers:
  openai:
    url: https://api.openai.com/v1
    url_env: OPENAI_BASE_URL
    key_env: OPENAI_API_KEY
    header_envs: {OpenAI-Organization: OPENAI_ORG_ID, OpenAI-Project: OPENAI_PROJECT_ID}
    window_setting: the server's context length (for Ollama, OLLAMA_CONTEXT_LENGTH)
  ollama:
    url: http://localhost:11434/v1
    price: [0, 0]
    slots: 4
    window_setting: OLLAMA_CONTEXT_LENGTH on the server
  lmstudio:
    url: http://localhost:1234/v1
    key_env: LM_API_TOKEN
    key_optional: true
    price: [0, 0]
    slots: 4
    window_setting: the model's Context Length in LM Studio
  openrouter:
    url: https://openrouter.ai/api/v1
    key_env: OPENROUTER_API_KEY
    price_list: openrouter
    reports_cost: true
  gemini:
    url: https://generativelanguage.googleapis.com/v1beta/openai
    key_env: GEMINI_API_KEY
    price_list: google
  deepseek:
    url: https://api.deepseek.com
    key_env: DEEPSEEK_API_KEY
    price_list: deepseek
  groq:
    url: https://api.groq.com/openai/v1
    key_env: GROQ_API_KEY
    price_list: groq
  mistral:
    url: https://api.mistral.ai/v1
    key_env: MISTRAL_API_KEY
    price_list: mistral
  xai:
    url: https://api.x.ai/v1
    key_env: XAI_API_KEY
    price_list: x-ai

# Models that cache a shared prefix only where the request marks it. The others find it for themselves.
cache_marks:
  - provider: openrouter
    names: ^anthropic/
    part: {cache_control: {type: ephemeral}}
  - provider: openai
    names: ^gpt-(5\.[6-9]|[6-9])
    part: {prompt_cache_breakpoint: {mode: explicit}}
    request: {prompt_cache_options: {mode: explicit}}  # or the end of every prompt is written too, and never read

# Who made a model, and whether it thinks by default, by its name in lower case. The first match counts.
families:
  - {names: claude, vendor: Anthropic}
  - {names: 'gpt-([5-9]|oss)|(^|/)o\d', vendor: OpenAI, thinks: true}
  - {names: gpt-, vendor: OpenAI}
  - {names: gemini, vendor: Google, thinks: true}
  - {names: gemma, vendor: Google}
  - {names: deepseek-chat, vendor: DeepSeek}
  - {names: deepseek, vendor: DeepSeek, thinks: true}
  - {names: grok.*non-reasoning, vendor: xAI}
  - {names: grok, vendor: xAI, thinks: true}
  - {names: magistral, vendor: Mistral, thinks: true}
  - {names: '(mis|mix|minis|codes|devs|pix)tral', vendor: Mistral}
  - {names: qwen3|qwq, vendor: Alibaba, thinks: true}
  - {names: qwen, vendor: Alibaba}
  - {names: llama, vendor: Meta}
  - {names: kimi, vendor: Moonshot}
  - {names: glm, vendor: Z.ai}
