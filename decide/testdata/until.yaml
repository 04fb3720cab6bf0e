# A group ends at its until.
policy:
  retry:
    errorPolicies:
      - {name: over, until: 2001-01-01T00:00:00Z, match: {statusCodes: [503]}, policy: {action: fail}}
      - {name: running, until: 9000-01-01, match: {statusCodes: [502]}, policy: {action: fail}}
      - {name: was-hasty, until: 2001-01-01, policy: {maxRetries: 0}}
      - {name: calm, policy: {maxRetries: 2}}
    contextPolicies: {hasty: was-hasty, calm: calm}
cases:
  - {id: after, request: {status: 503}, want: {action: retry, group: builtin-server}}
  - {id: before, request: {status: 502}, want: {action: fail, group: running}}
  - {id: a-context-selects-nothing, request: {status: 500, context: {hasty: "true"}}, want: {action: retry}}
  - {id: the-next-key-wins, request: {status: 500, context: {hasty: "true", calm: "true"}}, want: {group: calm}}
