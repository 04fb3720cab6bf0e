package counters

import (
	"fmt"
	"testing"
	"time"
)

func TestOldAttemptsAndIdleProvidersAreForgotten(t *testing.T) {
	var set Set
	start := time.Unix(1000, 0)
	for second := range 25 {
		set.Of("busy").Record(start.Add(time.Duration(second)*time.Second), second%2 == 0)
	}
	for i := range 3 * MaxProviders {
		set.Of(fmt.Sprint(i))
		set.Of("busy")
	}
	_, attempts, failures := set.Of("busy").Read(start.Add(26 * time.Second))
	if attempts != 8 || failures != 4 || len(set.providers) != MaxProviders {
		t.Errorf("got %d attempts, %d failures and %d providers", attempts, failures, len(set.providers))
	}
}
