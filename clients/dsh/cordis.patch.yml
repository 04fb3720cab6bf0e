# The layer that `dsh plugin add` lays over a profile. Settings refer to this id.
- insert:
    - id: retry-decider
      name: dsh-retry-decider
