package proxy

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/retry-decider/decider/clients/go/retrydecider"
	"github.com/retry-decider/decider/internal/testbin"
)

type zeros struct{}

func (zeros) Read(p []byte) (int, error) {
	clear(p)
	return len(p), nil
}

// refuseOnce starts a proxy whose provider refuses every other request. Each response has the size of the request.
func refuseOnce(t *testing.T) (*lab, *atomic.Int32) {
	attempts := new(atomic.Int32)
	return startProxy(t, serve(t, func(w http.ResponseWriter, r *http.Request) {
		size, _ := io.Copy(io.Discard, r.Body)
		if attempts.Add(1)%2 == 1 {
			w.WriteHeader(http.StatusTooManyRequests)
		}
		fmt.Fprint(w, size)
	}), retrydecider.Options{}), attempts
}

// upload sends size bytes, with a Content-Length or in chunks.
func (l *lab) upload(size int64, chunked bool) reply {
	body := io.LimitReader(zeros{}, size)
	if chunked {
		return l.send(request{body: body})
	}
	conn, reader := l.dial(fmt.Sprintf("POST %s HTTP/1.1\r\nHost: a\r\nContent-Length: %d\r\n\r\n", chatPath, size))
	_, _ = io.Copy(conn, body)
	return readReply(http.ReadResponse(reader, nil))
}

func (l *lab) awaitWholeBudget() {
	l.t.Helper()
	testbin.Eventually(l.t, "no body is held", func() bool { return l.heldBytes.TryAcquire(MaxHeldTotal) })
	l.heldBytes.Release(MaxHeldTotal)
}

func TestABodyUpToTheLimitIsSentAgain(t *testing.T) {
	l, _ := refuseOnce(t)
	for _, chunked := range []bool{false, true} {
		for _, size := range []int64{0, 1, firstChunk, firstChunk + 1, MaxHeldBody} {
			if got := l.upload(size, chunked); got.status != 200 || got.body != fmt.Sprint(size) {
				t.Errorf("%d bytes, chunked %t: got %v", size, chunked, got)
			}
		}
	}
	l.awaitWholeBudget()
}

// checkSentOnce expects the provider's refusal of a whole body, which the caller is free to send again.
func checkSentOnce(t *testing.T, got reply, size int64, attempts *atomic.Int32) {
	t.Helper()
	if got.status != 429 || got.body != fmt.Sprint(size) || attempts.Load() != 1 {
		t.Errorf("got %v after %d attempts", got, attempts.Load())
	}
	if got.header.Get("X-Should-Retry") != "" || !strings.Contains(got.header.Get(messageHeader), "too large to hold") {
		t.Errorf("got %v", got.header)
	}
}

func TestALargerBodyIsSentOnce(t *testing.T) {
	const size = MaxHeldBody + 100
	for _, chunked := range []bool{false, true} {
		l, attempts := refuseOnce(t)
		checkSentOnce(t, l.upload(size, chunked), size, attempts)
		l.awaitWholeBudget()
	}
}

func TestABodyPastTheTotalIsSentOnce(t *testing.T) {
	const room = 3 * firstChunk
	for _, chunked := range []bool{false, true} {
		l, attempts := refuseOnce(t)
		l.heldBytes.TryAcquire(MaxHeldTotal - room)
		checkSentOnce(t, l.upload(room+1, chunked), room+1, attempts)
	}
}

func TestABodyThatBreaksOffIsNotSent(t *testing.T) {
	l, attempts := refuseOnce(t)
	for _, rest := range []string{"Content-Length: 9\r\n\r\n{", "Transfer-Encoding: chunked\r\n\r\n1\r\n{\r\n"} {
		conn, _ := l.dial("POST " + chatPath + " HTTP/1.1\r\nHost: a\r\n" + rest)
		conn.Close()
	}
	l.awaitMetric(`decider_proxy_responses_total{route="",status_code="400"} 2`)
	l.awaitWholeBudget()
	if attempts.Load() != 0 {
		t.Errorf("the provider got %d attempts", attempts.Load())
	}
}

func TestACallerThatExpectsContinueIsServed(t *testing.T) {
	l, _ := refuseOnce(t)
	got := l.send(request{header: http.Header{"Expect": {"100-continue"}}})
	if got.status != 200 || got.body != fmt.Sprint(len(chatBody)) {
		t.Errorf("got %v", got)
	}
}
