name: sambanova
sources:
  - error bodies quoted in public bug reports
hosts: [api.sambanova.ai]
