# Cloudflare's edge, which stands in front of many providers. A plain body reads "error code: 1015".
name: cloudflare
sources:
  - https://developers.cloudflare.com/fundamentals/reference/error-responses/
  - https://developers.cloudflare.com/support/troubleshooting/http-status-codes/cloudflare-1xxx-errors/
envelopes:
  - {field: cloudflare_error}
  - {field: "text:error code", codes: true}
codeFields: ["text:error code", error_code]
codes:
  "520": {kind: server-error, status: 520, means: the origin's answer was unusable}
  "521": {kind: upstream-lost, status: 521, means: the origin refused the connection}
  "522": {kind: timeout, status: 522, means: connecting to the origin timed out}
  "523": {kind: upstream-lost, status: 523, means: the origin could not be reached}
  "524": {kind: timeout, status: 524, means: the origin did not answer in time}
  "525": {kind: status-origin-tls, status: 525, means: the TLS handshake with the origin failed}
  "526": {kind: status-origin-tls, status: 526, means: the origin's certificate is not valid}
  "1000": {kind: denied, means: the name points to a forbidden address}
  "1001": {kind: upstream-lost, ambiguous: true, means: the origin's name did not resolve}
  "1002": {kind: denied, means: the name points to a forbidden address}
  "1003": {kind: denied, means: the edge was called by its IP address}
  "1004": {kind: upstream-lost, ambiguous: true, means: the zone's DNS is not in order}
  "1005": {kind: denied, means: the caller's network is banned}
  "1006": {kind: denied, means: the caller's address is banned}
  "1007": {kind: denied, means: the caller's address is banned}
  "1008": {kind: denied, means: the caller's address is banned}
  "1009": {kind: region-blocked, means: the caller's country is banned}
  "1010": {kind: browser-challenge, means: the client's signature is banned}
  "1011": {kind: denied, means: hotlinking is not allowed}
  "1012": {kind: denied, means: access is denied}
  "1013": {kind: denied, means: the host and the TLS server name differ}
  "1014": {kind: denied, means: the name points to another account's zone}
  "1015": {kind: rate-limit, status: 429, means: a rate limit at the edge}
  "1016": {kind: upstream-lost, ambiguous: true, means: the origin's name did not resolve}
  "1018": {kind: upstream-lost, ambiguous: true, means: the host is unknown at the edge}
  "1019": {kind: server-error, ambiguous: true, means: a Worker calls itself}
  "1020": {kind: denied, status: 403, means: a firewall rule blocked the call}
  "1023": {kind: upstream-lost, ambiguous: true, means: the host is unknown at the edge}
  "1025": {kind: usage-cap, means: the zone's Workers plan is at its limit}
  "1026": {kind: region-blocked, means: blocked for legal reasons}
  "1027": {kind: daily-cap, means: the zone's Workers requests for the day are used up}
  "1033": {kind: upstream-lost, means: the tunnel to the origin is down}
  "1034": {kind: denied, means: the name points to a restricted edge address}
  "1035": {kind: invalid-request, means: a rewrite rule made a wrong path}
  "1036": {kind: invalid-request, means: a rewrite rule made too long a URL}
  "1037": {kind: invalid-request, means: a rewrite rule could not be evaluated}
  "1038":
    kind: server-error
    ambiguous: true
    means: a limit on headers was reached, which Cloudflare calls retryable
  "1039": {kind: region-blocked, means: blocked for legal reasons}
  "1040": {kind: invalid-request, means: a rule changed a protected header}
  "1041": {kind: invalid-request, means: a rule made a wrong header value}
  "1101": {kind: server-error, ambiguous: true, means: a Worker threw an exception}
  "1102": {kind: server-error, ambiguous: true, means: a Worker ran out of resources}
  "1106": {kind: denied, means: the caller's address is banned}
  "1200": {kind: overloaded, status: 503, means: too many requests are waiting for the origin}
  "1205":
    kind: server-error
    ambiguous: true
    means: a snippet redirected too often, which Cloudflare calls retryable
examples:
  - status: 403
    body: "error code: 1020"
    kind: denied
  - status: 403
    body: '{"cloudflare_error":true,"error_code":1020,"status":403}'
    kind: denied
