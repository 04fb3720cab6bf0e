# The patch that `dsh plugin add` applies to a profile. Settings refer to this id.
- insert:
    - id: retry-decider
      name: dsh-retry-decider
