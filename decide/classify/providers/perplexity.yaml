name: perplexity
sources:
  - error bodies quoted in public bug reports
hosts: [api.perplexity.ai]
