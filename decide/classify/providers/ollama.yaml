# Ollama's cloud. Its errors carry a message and no code.
name: ollama
aliases: [ollama_chat, ollama-cloud]
sources:
  - error bodies quoted in public bug reports
hosts: [ollama.com]
