# The providers that the model page offers. Each address is that of an OpenAI-compatible API.
# No model is named here: the page asks the provider, whose list stays current.
- id: openai
  name: OpenAI
  address: https://api.openai.com/v1
  hint: Make a key at platform.openai.com. A ChatGPT subscription does not include one.
- id: anthropic
  name: Anthropic
  address: https://api.anthropic.com/v1
  hint: Make a key at platform.claude.com. A Claude subscription does not include one.
- id: gemini
  name: Google Gemini
  address: https://generativelanguage.googleapis.com/v1beta/openai
  hint: Make a key at aistudio.google.com.
- id: openrouter
  name: OpenRouter
  address: https://openrouter.ai/api/v1
  hint: Make a key at openrouter.ai. It passes each request on to the company that runs the model.
- id: deepseek
  name: DeepSeek
  address: https://api.deepseek.com
  hint: Make a key at platform.deepseek.com.
- id: ollama
  name: Ollama
  address: http://127.0.0.1:11434/v1
  kind: You run it
  hint: It needs no key. Start it with OLLAMA_CONTEXT_LENGTH=32768, or it may read only a part of a long text.
- id: lm-studio
  name: LM Studio
  address: http://127.0.0.1:1234/v1
  kind: You run it
  hint: It needs no key. Start its server, and load a model with a context length of 32768 or more.
- id: other
  name: Another server
  address: ""
  kind: vLLM and others
  hint: Any server with an OpenAI-compatible API will do. vLLM’s address is usually http://HOST:8000/v1.
