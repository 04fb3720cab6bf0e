package simulate

import (
	"math"
	"net/http"
	"time"
)

// The numbers of the adaptive retry mode in botocore 1.45 (botocore/retries).
const (
	awsMinRate       = 0.5 // calls a second
	awsDecrease      = 0.7 // the rate after a throttle, as a share of that before
	awsCubicScale    = 0.4
	awsMaxOverSent   = 2.0 // the allowed rate is at most this many times the measured one
	awsSmoothing     = 0.8 // the weight of the latest period in the measured rate
	awsMeasurePeriod = 500 * time.Millisecond
	awsMaxBackoff    = 20.0 // seconds
)

// AWSAdaptive models the adaptive retry mode of the AWS SDKs: after its first throttle a
// client paces all its calls, at a rate that follows TCP's CUBIC curve. The real one
// gives up after 3 attempts by default. This one never does, so that it loses no task.
type AWSAdaptive struct{}

func (AWSAdaptive) newClient(f *fleet) client { return &awsClient{fleet: f, rate: 1} }

type awsClient struct {
	fleet *fleet
	queue []*call
	timer timer

	// The token bucket, which holds no call back until the first throttle.
	pacing   bool
	rate     float64
	tokens   float64
	filledAt time.Duration

	// The curve.
	rateAtThrottle float64
	throttledAt    time.Duration

	// The rate of responses.
	measured    float64
	responses   int
	periodStart time.Duration
}

func (a *awsClient) begin(c *call) {
	a.queue = append(a.queue, c)
	a.release()
}

func (a *awsClient) release() {
	a.fill()
	for len(a.queue) > 0 && (!a.pacing || a.tokens >= 1) {
		c := a.queue[0]
		a.queue = a.queue[1:]
		if a.pacing {
			a.tokens--
		}
		a.fleet.send(c, 0, func(refused *refusal) { a.answered(c, refused) })
	}
	if len(a.queue) > 0 {
		wait := seconds((1-a.tokens)/a.rate) + time.Microsecond
		a.timer.reset(&a.fleet.clock, wait, a.release)
	}
}

func (a *awsClient) fill() {
	a.tokens = min(max(1, a.rate), a.tokens+(a.fleet.now-a.filledAt).Seconds()*a.rate)
	a.filledAt = a.fleet.now
}

func (a *awsClient) answered(c *call, refused *refusal) {
	a.measure()
	a.fill()
	rate := a.curve()
	if refused != nil && refused.status == http.StatusTooManyRequests {
		a.rateAtThrottle = a.measured
		if a.pacing {
			a.rateAtThrottle = min(a.measured, a.rate)
		}
		a.throttledAt = a.fleet.now
		a.pacing = true
		rate = awsDecrease * a.rateAtThrottle
	}
	a.rate = max(awsMinRate, min(rate, awsMaxOverSent*a.measured))
	a.release()
	if refused != nil {
		backoff := min(math.Pow(2, float64(c.attempts-1)), awsMaxBackoff)
		a.fleet.after(seconds(a.fleet.rng.Float64()*backoff), func() { a.begin(c) })
	}
}

// curve returns the rate that the time since the last throttle allows.
func (a *awsClient) curve() float64 {
	recovery := math.Cbrt(a.rateAtThrottle * (1 - awsDecrease) / awsCubicScale)
	past := (a.fleet.now - a.throttledAt).Seconds() - recovery
	return awsCubicScale*past*past*past + a.rateAtThrottle
}

func (a *awsClient) measure() {
	a.responses++
	period := a.fleet.now.Truncate(awsMeasurePeriod)
	if period == a.periodStart {
		return
	}
	latest := float64(a.responses) / (period - a.periodStart).Seconds()
	a.measured = awsSmoothing*latest + (1-awsSmoothing)*a.measured
	a.responses = 0
	a.periodStart = period
}

func seconds(count float64) time.Duration { return time.Duration(count * float64(time.Second)) }
