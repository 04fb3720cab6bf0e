# Ways to reach the decider.
- name: TLS
  serve: [&tls [--tls-cert, $DIR/server.pem, --tls-key, $DIR/server.key]]
  config: {ca: $DIR/ca.pem}
  steps:
    - &decided
      replies: [{error: auth}]
      expect: {status: 401, decision: {failureClass: FAILURE_CLASS_AUTH, standIn: false}}

- name: TLS does not trust another CA
  serve: [*tls]
  config: {ca: $DIR/stranger.pem, timeoutMs: null}
  steps:
    - &refused
      replies: [{error: auth}]
      expect: {status: 401, decision: {standIn: true}}

- name: mutual TLS to two replicas
  serve: [&mutual [--tls-cert, $DIR/server.pem, --tls-key, $DIR/server.key, --tls-client-ca, $DIR/ca.pem], *mutual]
  config: {ca: $DIR/ca.pem, cert: $DIR/client.pem, key: $DIR/client.key}
  steps: [*decided]

- name: mutual TLS with no certificate
  serve: [*mutual]
  config: {ca: $DIR/ca.pem, timeoutMs: null}
  steps: [*refused]

- name: a token
  serve: [&tokens [--tokens-file, $DIR/tokens]]
  config: {token: hunter2-token}
  steps: [*decided]

- name: a wrong token
  serve: [*tokens]
  config: {token: hunter2-wrong}
  steps: [*refused]

- name: a unix socket
  serve: [[--listen, "unix://$DIR/s"]]
  steps: [*decided]

- name: settings from the environment
  serve: [[--tls-cert, $DIR/server.pem, --tls-key, $DIR/server.key, --tls-client-ca, $DIR/ca.pem, --tokens-file,
    $DIR/tokens]]
  config: {addr: null}
  env: [DECIDER_ADDR=$ADDR, DECIDER_CA=$DIR/ca.pem, DECIDER_CERT=$DIR/client.pem, DECIDER_KEY=$DIR/client.key,
    DECIDER_TOKEN=hunter2-token]
  steps: [*decided]

- name: the environment's proxy is not for the decider
  # What stands at $UPSTREAM is no HTTP proxy, so a client that used it would get no decision.
  env: [HTTPS_PROXY=http://$UPSTREAM, https_proxy=http://$UPSTREAM, NO_PROXY=, no_proxy=]
  steps: [*decided]

- name: a name through DNS
  serve: [[]]
  config: {addr: "dns:///$ADDR"}
  steps: [*decided]

- name: replicas share the calls
  serve: [[], *tokens]
  steps:
    # Only the second replica refuses this client, which shows that both are asked.
    - {<<: *refused, eventually: true}
    - {<<: *decided, eventually: true}

- name: a replica that crashes and returns costs no decision
  serve: [[], []]
  steps:
    - {<<: *decided, repeat: 3}
    - {<<: *decided, repeat: 5, decider: stop}
    - {<<: *decided, repeat: 5, decider: start}

- name: a replica that is down from the start costs no decision
  serve: [[], []]
  steps:
    - {<<: *decided, repeat: 5, decider: stop}

- name: a replica that hangs costs no decision
  needs: [timeout]
  config: {addr: "$ADDR,$UPSTREAM"}
  steps:
    - {<<: *decided, repeat: 3}
    - {<<: *decided, repeat: 2, decider: hang}
