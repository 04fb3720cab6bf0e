# A small retry policy for Open Policy Agent, the fastest general engine measured.
# It does far less than the decider: one regex, one field, the status and Retry-After.
package retry

limit := 1 if regex.match(`CUDA.*out.*memory`, input.body)

else := 0 if json.unmarshal(input.body).error.code == "insufficient_quota"

else := 8 if input.status == 429

else := 5 if input.status >= 500

wait := 1000 * to_number(input.retry_after) if input.retry_after != ""

else := min([120000, bits.lsh(1000, input.attempt - 1)])

default decision := {"action": "fail"}

decision := {"action": "retry", "delay_ms": wait} if input.attempt <= limit
