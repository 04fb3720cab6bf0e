# The kinds of failure. A kind's name is the `rule` of traces, logs and metrics, so it never changes.
# rules.yaml and the files in providers/ say which evidence shows each.
#
#   class, advice   as in the API
#   transient       overrides the class's usual value
#   scope           what must change for the call to work at once: request, key, model or provider
#   modelIfNamed    the scope is the model if the error is about one (about-model in wording/markers.yaml)
#   summary         a clause for the decision's message
#   refinedBy       narrower kinds that specific wording may name when a provider's code gave this one

budget-in-flight:
  class: rate_limit
  scope: key
  advice: retry_later
  summary: calls in flight hold all of the credit for now

short-window-limit:
  class: rate_limit
  scope: key
  advice: retry_later
  summary: a limit on requests, tokens or concurrency was reached
  refinedBy: [larger-than-limit, no-allowance]

short-window-refusal:
  class: rate_limit
  scope: key
  advice: retry_later
  summary: the provider reports a short-lived limit as another kind of error

limit-frees-soon:
  class: rate_limit
  scope: key
  advice: retry_later
  summary: a long-term limit was reached, but frees room soon

quota-resets-soon:
  class: rate_limit
  scope: key
  advice: retry_later
  summary: a limit was reached, but resets soon

routes-cooling-down:
  class: rate_limit
  scope: model
  advice: retry_later
  summary: every route to the model is cooling down

quota-as-throttle:
  class: rate_limit
  scope: key
  advice: retry_later
  summary: a rate quota was reached

rate-limit:
  class: rate_limit
  scope: key
  advice: retry_later
  summary: a rate limit was reached
  refinedBy: [larger-than-limit, no-allowance, short-window-limit]

status-429:
  class: rate_limit
  scope: key
  advice: retry_later
  summary: a rate limit was reached

model-loading:
  class: overloaded
  scope: model
  advice: retry_later
  summary: the model is still starting

overloaded:
  class: overloaded
  scope: provider
  modelIfNamed: true
  advice: retry_later
  summary: the provider has no capacity just now

status-overloaded:
  class: overloaded
  scope: provider
  modelIfNamed: true
  advice: retry_later
  summary: the provider is unavailable just now

check-failed:
  class: server
  scope: provider
  advice: retry_later
  summary: the provider could not check the account or the request

model-cannot-run:
  class: server
  transient: false
  scope: model
  advice: switch_provider
  summary: the server cannot load this model

misconfigured:
  class: server
  transient: false
  scope: model
  advice: switch_provider
  summary: the server is not set up for this call

bad-sample:
  class: server
  scope: request
  advice: switch_provider
  summary: the model wrote something that the server could not use

passing-fault:
  class: server
  scope: provider
  advice: retry_later
  summary: the provider reports a passing fault as a bad request

fault-as-denial:
  class: server
  scope: provider
  advice: retry_later
  summary: a gateway reports the provider's fault as a denial

server-error:
  class: server
  scope: provider
  modelIfNamed: true
  advice: retry_later
  summary: the provider had a fault

upstream-lost:
  class: server
  scope: provider
  advice: retry_later
  summary: a gateway lost its connection to the provider

error-in-success:
  class: server
  scope: provider
  advice: retry_later
  summary: the provider accepted the call and then failed

status-server:
  class: server
  scope: provider
  advice: retry_later
  summary: the provider had a fault

timeout:
  class: timeout
  scope: provider
  advice: retry_later
  summary: the call timed out

fetch-timeout:
  class: timeout
  scope: request
  advice: retry_later
  summary: the provider timed out on its own work

status-timeout:
  class: timeout
  scope: provider
  advice: retry_later
  summary: the call timed out

untrusted-certificate:
  class: transport
  transient: false
  scope: provider
  advice: fix_connection
  summary: the TLS certificate is not trusted

bad-address:
  class: transport
  transient: false
  scope: provider
  advice: fix_connection
  summary: the URL or the proxy is set up wrongly

cannot-connect:
  class: transport
  scope: provider
  advice: fix_connection
  summary: the provider could not be reached

connection-lost:
  class: transport
  scope: provider
  advice: fix_connection
  summary: the connection was cut

network-error:
  class: transport
  scope: provider
  advice: fix_connection
  summary: the network failed

status-origin-tls:
  class: transport
  transient: false
  scope: provider
  advice: switch_provider
  summary: the provider's gateway has no TLS connection to it

no-response:
  class: transport
  scope: provider
  advice: fix_connection
  summary: no response came

empty-response:
  class: empty_response
  scope: model
  advice: switch_provider
  summary: the model returned nothing

empty-answer:
  class: empty_response
  scope: model
  advice: switch_provider
  summary: the model returned nothing

no-allowance:
  class: quota
  scope: model
  advice: add_credit
  summary: the account's limit for this model is zero

no-balance:
  class: quota
  scope: key
  advice: add_credit
  summary: the account is out of credit

no-credit:
  class: quota
  scope: key
  advice: add_credit
  summary: the account is out of credit or over its spending limit

asks-for-payment:
  class: quota
  scope: key
  advice: add_credit
  summary: the provider asks for payment

plan-excludes:
  class: quota
  scope: key
  advice: add_credit
  summary: the account's plan has run out or does not cover this call

fair-use-block:
  class: quota
  scope: key
  advice: switch_provider
  summary: the account is held back under a fair-use policy

daily-cap:
  class: quota
  scope: key
  advice: switch_provider
  summary: the daily quota is spent

limit-frees-later:
  class: quota
  transient: true
  scope: key
  advice: retry_later
  summary: a limit over hours or days was reached

long-window-limit:
  class: quota
  scope: key
  advice: switch_provider
  summary: a limit over hours, days or months was reached
  refinedBy: [limit-frees-soon, limit-frees-later, quota-resets-soon]

usage-cap:
  class: quota
  scope: key
  advice: switch_provider
  summary: the plan's allowance is used up
  refinedBy: [limit-frees-soon, limit-frees-later, quota-resets-soon]

quota-resets-later:
  class: quota
  transient: true
  scope: key
  advice: retry_later
  summary: a quota is spent until it resets

quota-spent:
  class: quota
  scope: key
  advice: add_credit
  summary: the account's quota is spent

limit-for-hours:
  class: quota
  transient: true
  scope: key
  advice: retry_later
  summary: a limit was reached that takes an hour or more to reset

quota-exceeded:
  class: quota
  scope: key
  advice: add_credit
  summary: a quota is spent

status-402:
  class: quota
  scope: key
  advice: add_credit
  summary: the provider asks for payment

unusable-key:
  class: auth
  scope: key
  advice: fix_credentials
  summary: the API key is empty or cannot be put in a header

account-blocked:
  class: auth
  scope: key
  advice: fix_credentials
  summary: the account is suspended

bad-key:
  class: auth
  scope: key
  advice: fix_credentials
  summary: the API key is missing, wrong or expired

region-blocked:
  class: auth
  scope: provider
  modelIfNamed: true
  advice: switch_provider
  summary: the provider does not serve this region

relayed-denial:
  class: auth
  scope: key
  modelIfNamed: true
  advice: fix_credentials
  summary: a relay reports a denial as its own fault

denied:
  class: auth
  scope: key
  modelIfNamed: true
  advice: fix_credentials
  summary: the provider denied access
  refinedBy: [account-blocked, region-blocked, no-balance, no-credit, plan-excludes]

browser-challenge:
  class: auth
  scope: provider
  advice: fix_connection
  summary: a firewall blocked the call

status-auth:
  class: auth
  scope: key
  modelIfNamed: true
  advice: fix_credentials
  summary: the provider denied access

too-large:
  class: invalid_request
  scope: request
  advice: shrink_request
  summary: the request is too large
  refinedBy: [context-length, too-many-tokens]

malformed-request:
  class: invalid_request
  scope: request
  advice: fix_request
  summary: the provider refuses the request as written
  refinedBy: [context-length, too-many-tokens, too-large, content-filter, no-such-model, bad-key]

invalid-request:
  class: invalid_request
  scope: request
  advice: fix_request
  summary: the provider refuses the request as written
  refinedBy: [context-length, too-many-tokens, too-large, content-filter, no-such-model, bad-key]

relayed-refusal:
  class: invalid_request
  scope: request
  advice: fix_request
  summary: a relay reports the provider's refusal as its own fault

refusal-as-fault:
  class: invalid_request
  scope: request
  advice: fix_request
  summary: the server reports a bad request as its own fault

no-room-for-output:
  class: invalid_request
  scope: request
  advice: fix_request
  summary: the limit on output tokens ran out before any answer

status-not-implemented:
  class: invalid_request
  scope: request
  advice: fix_request
  summary: the server does not support the request

status-413:
  class: invalid_request
  scope: request
  advice: shrink_request
  summary: the request is too large

status-4xx:
  class: invalid_request
  scope: request
  advice: fix_request
  summary: the provider refused the request

larger-than-limit:
  class: context_length
  scope: request
  advice: shrink_request
  summary: this one request is larger than the whole rate limit

context-length:
  class: context_length
  scope: request
  advice: shrink_request
  summary: the request is longer than the model's context

too-many-tokens:
  class: context_length
  scope: request
  advice: shrink_request
  summary: the request has too many tokens

content-filter:
  class: content_filter
  scope: request
  advice: change_content
  summary: a safety filter blocked the content

no-such-model:
  class: not_found
  scope: model
  advice: check_model
  summary: the model does not exist, or this account cannot reach it

no-such-model-behind-relay:
  class: not_found
  scope: model
  advice: check_model
  summary: the relay's provider does not have the model

missing:
  class: not_found
  scope: model
  advice: check_model
  summary: the model or the route was not found
  refinedBy: [no-such-model, missing-reference]

missing-reference:
  class: not_found
  scope: request
  advice: fix_request
  summary: a file or an earlier response that the request refers to was not found

status-not-found:
  class: not_found
  scope: model
  advice: check_model
  summary: the model or the route was not found

canceled:
  class: canceled
  scope: request
  summary: the caller canceled the call

application-bug:
  class: unknown
  scope: request
  advice: inspect_error
  summary: the error is a bug in the application's own code

unknown:
  class: unknown
  scope: request
  advice: inspect_error
  summary: nothing shows what went wrong
