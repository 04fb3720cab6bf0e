package dialect

import (
	"bytes"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
)

const (
	textEvent  = "data: {\"choices\":[{\"delta\":{\"content\":\"Hi\"}}]}\n\n"
	errorData  = `{"error":"busy"}`
	failEvent  = "data: " + errorData + "\n\n"
	doneEvent  = "data: [DONE]\n\n"
	brokenData = "data: {\"choices\":[{\"del\n\n"
)

func newCheck(contentType string) *ResponseCheck {
	return NewResponseCheck(RequestInfo{Inference: true}, http.StatusOK, contentType)
}

func TestAWholeStreamIsHeldUntilItEnds(t *testing.T) {
	for body, want := range map[string]result{
		textEvent + doneEvent:                     {Complete, Complete, "", 0},
		textEvent:                                 {Hold, Cut, "", 0},
		textEvent + brokenData + doneEvent:        {Cut, Cut, "", 0},
		textEvent + failEvent:                     {Failed, Failed, errorData, len(textEvent + failEvent)},
		strings.Repeat(textEvent, 30):             {Output, Cut, "", 0},
		strings.Repeat(textEvent, 30) + failEvent: {Complete, Complete, "", 0},
		"data: plain words\n\n":                   {Hold, Complete, "", 0},
	} {
		check := newCheck(SSEType)
		check.HoldWholeStream(1000)
		if got := run(check, []byte(body)); got != want {
			t.Errorf("%q: got %+v, want %+v", body, got, want)
		}
	}
}

func TestAnErrorAfterReleaseIsHandedOn(t *testing.T) {
	check := newCheck(SSEType)
	check.Feed([]byte(": waiting\n\n"))
	if got := check.Release(); got != Output {
		t.Fatalf("the release gave %s", got)
	}
	if got := check.Feed([]byte(failEvent)); got != Complete {
		t.Errorf("the error gave %s", got)
	}
}

func TestAnEndlessEventIsNotKept(t *testing.T) {
	check := newCheck(SSEType)
	check.Feed([]byte(textEvent + "data: "))
	if got := check.Feed(make([]byte, MaxEventBytes)); got != Complete {
		t.Errorf("got %s", got)
	}
}

func TestCredentialNames(t *testing.T) {
	for name, want := range map[string]bool{
		"Authorization": true, "OpenAI-Organization": true, "Cookie": true, "X-Gateway-Token": true,
		"Anthropic-Version": false, "Idempotency-Key": false, "Content-Type": false,
	} {
		if IsCredentialHeader(name) != want {
			t.Errorf("header %s: want %v", name, want)
		}
	}
	for name, want := range map[string]bool{"key": true, "X-Amz-Signature": true, "api-version": false, "alt": false} {
		if IsCredentialParameter(name) != want {
			t.Errorf("parameter %s: want %v", name, want)
		}
	}
}

func FuzzTheVerdictDoesNotDependOnSplits(f *testing.F) {
	for _, vector := range readVectors[responseVector](f, "responses.jsonl") {
		if body := slices.Concat(vector.Body...); len(body) < 4096 {
			f.Add(vector.ContentType, []byte(body), uint8(3))
		}
	}
	f.Fuzz(func(t *testing.T, contentType string, body []byte, size uint8) {
		checkSplits(t, contentType, body, int(size)+1)
	})
}

// A fuzzer seldom makes a whole event, so this splices the vectors' bodies, at any byte and at line ends.
func TestTheVerdictOnASplicedBodyDoesNotDependOnSplits(t *testing.T) {
	vectors := readVectors[responseVector](t, "responses.jsonl")
	vectors = slices.DeleteFunc(vectors, func(v responseVector) bool { return len(slices.Concat(v.Body...)) > 4096 })
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var body []byte
		var vector responseVector
		for range 1 + random.IntN(4) {
			vector = vectors[random.IntN(len(vectors))]
			part := slices.Concat(vector.Body...)
			part = part[:random.IntN(len(part)+1)]
			if random.IntN(4) > 0 {
				part = part[:bytes.LastIndexAny(part, "\r\n")+1]
			}
			body = append(body, part...)
		}
		checkSplits(t, vector.ContentType, body, 1+random.IntN(40))
	}
}

func checkSplits(t *testing.T, contentType string, body []byte, pieceSize int) {
	// The small limit lets a short body outgrow what may be held.
	for _, wholeStreamLimit := range []int{0, 100, MaxHeldBytes} {
		start := func() *ResponseCheck {
			check := newCheck(contentType)
			if wholeStreamLimit > 0 {
				check.HoldWholeStream(wholeStreamLimit)
			}
			return check
		}
		whole := run(start(), body)
		split := run(start(), slices.Collect(slices.Chunk(body, pieceSize))...)
		if whole != split {
			t.Fatalf("%s %q, limit %d: whole %+v, in pieces %+v", contentType, body, wholeStreamLimit, whole, split)
		}
		if whole.verdict == Hold || whole.verdict == Output || whole.failureEnd > len(body) {
			t.Fatalf("%s %q: the check ended with %+v", contentType, body, whole)
		}
	}
}

func FuzzDescribeRequest(f *testing.F) {
	f.Add("/v1/models/a%3Ab:predict", []byte(`{"model":"m","input":[{"type":"reasoning"}]}`))
	f.Fuzz(func(t *testing.T, path string, body []byte) {
		RefersToState(body) // It must not panic.
		info := DescribeRequest(http.MethodPost, path, nil, body)
		if info.SafeToReplay != info.Inference || (info.Embedding && !info.Inference) {
			t.Errorf("got %+v", info)
		}
	})
}
