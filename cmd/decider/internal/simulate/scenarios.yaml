# The scenarios of `decider simulate`. docs/tuning.md describes each key.
scenarios:
  - name: fixed-minute
    agents: 40
    limits:
      - window: {requests: 120, perMs: 60000}
        body: '{"error": {"message": "Tokens per minute limit reached"}}'
  - name: sliding-minute
    agents: 40
    limits:
      - window: {requests: 120, perMs: 60000, sliding: true}
        body: '{"error": {"message": "Tokens per minute limit reached"}}'
  - name: hinted-minute
    agents: 40
    limits:
      - window: {requests: 120, perMs: 60000}
        retryAfter: true
  - name: token-bucket
    agents: 100
    calls: 5
    limits:
      - bucket: {perSecond: 5, burst: 20}
        retryAfter: true
  - name: outage
    agents: 100
    calls: 5
    limits:
      - outage: {forMs: 20000}
        status: 503
      - bucket: {perSecond: 20, burst: 20}
        status: 503
  - name: busy-gpu
    agents: 32
    calls: 5
    callMs: 4000
    limits:
      - concurrency: 8
        status: 503
  - name: unequal-calls
    agents: 40
    calls: 5
    callTokens: [1000, 2000, 1000, 4000, 1000, 2000, 1000, 30000]
    limits:
      - bucket: {tokensPerSecond: 5000, burst: 300000}
        retryAfter: true
  - name: refusals-count
    agents: 40
    limits:
      - window: {requests: 120, perMs: 60000, sliding: true}
        countsRefusals: true
  - name: spare-model
    agents: 100
    calls: 20
    model: large
    limits:
      - outage: {fromMs: 5000, forMs: 20000}
        status: 529
        body: '{"error": {"type": "overloaded_error", "message": "Overloaded"}}'
    spareRoutes:
      - {name: small, model: small}
  - name: stray-503
    agents: 40
    limits:
      - random: 0.05
        status: 503
  - name: stray-429
    agents: 40
    limits:
      - random: 0.05
