package retrydecider

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"github.com/retry-decider/decider/clients/go/internal/dialect"
)

const (
	doneEvent   = "data: [DONE]\n\n"
	errorEvent  = `data: {"error":{"message":"Overloaded"}}` + "\n\n"
	failedEvent = `data: {"choices":[{"delta":{},"finish_reason":"error"}]}` + "\n\n"
)

// check returns the failure in the response to an inference call.
func check(response *http.Response) *Failure {
	_, failure := checkResponse(response, dialect.RequestInfo{Inference: true}, holding{})
	return failure
}

type compressor interface {
	io.WriteCloser
	Flush() error
}

var compressors = map[string]func(io.Writer) compressor{
	"gzip":    func(w io.Writer) compressor { return gzip.NewWriter(w) },
	"deflate": func(w io.Writer) compressor { return zlib.NewWriter(w) },
	"br":      func(w io.Writer) compressor { return brotli.NewWriter(w) },
	"zstd": func(w io.Writer) compressor {
		encoder, _ := zstd.NewWriter(w, zstd.WithEncoderConcurrency(1))
		return encoder
	},
}

func TestACompressedBodyIsCheckedAndHandedOnAsItCame(t *testing.T) {
	cases := []struct {
		status            int
		contentType, body string
		failure           string
		err               error
	}{
		{status: 503, body: "busy", failure: "busy"},
		{status: 200, contentType: "application/json", body: `{"error":"busy"}`, failure: "busy"},
		{status: 200, contentType: "application/json", body: `{"text":"` + strings.Repeat("a", 100_000) + `"}`},
		{status: 200, contentType: sse, body: errorEvent, failure: "Overloaded"},
		{status: 200, contentType: sse, body: textEvent + doneEvent},
		{status: 200, contentType: sse, body: textEvent, err: ErrStreamCut},
	}
	for encoding, newCompressor := range compressors {
		for i, c := range cases {
			var sent bytes.Buffer
			writer := newCompressor(&sent)
			fmt.Fprint(writer, c.body)
			writer.Close()
			response := respond(c.status, c.contentType, iotest.HalfReader(bytes.NewReader(sent.Bytes())))
			response.Header.Set("Content-Encoding", encoding)
			failure := check(response)
			if (failure != nil) != (c.failure != "") || (failure != nil && !strings.Contains(failure.Body, c.failure)) {
				t.Errorf("%s, case %d: got the failure %v", encoding, i, failure)
			}
			body, err := io.ReadAll(response.Body)
			if !errors.Is(err, c.err) || (err == nil && !bytes.Equal(body, sent.Bytes())) {
				t.Errorf("%s, case %d: got %d of %d bytes, and %v", encoding, i, len(body), sent.Len(), err)
			}
			response.Body.Close()
		}
	}
}

func TestACompressedStreamStaysAStream(t *testing.T) {
	for encoding, newCompressor := range compressors {
		// The bubble fails if the check waits for more than was flushed.
		synctest.Test(t, func(t *testing.T) {
			reader, pipe := io.Pipe()
			go func() {
				writer := newCompressor(pipe)
				fmt.Fprint(writer, textEvent)
				_ = writer.Flush()
			}()
			response := respond(200, sse, reader)
			defer response.Body.Close()
			response.Header.Set("Content-Encoding", encoding)
			body, failure := checkResponse(response, dialect.RequestInfo{Inference: true}, holding{})
			if failure != nil || !body.hasOutput {
				t.Errorf("%s: got %v, and no output", encoding, failure)
			}
		})
	}
}

func TestABodyThatIsNotCompressedAsItSaysIsHandedOn(t *testing.T) {
	const text = `{"text":"this is not gzip"}`
	response := respond(200, "application/json", iotest.OneByteReader(strings.NewReader(text)))
	defer response.Body.Close()
	response.Header.Set("Content-Encoding", "gzip")
	failure := check(response)
	if body, err := io.ReadAll(response.Body); failure != nil || string(body) != text || err != nil {
		t.Errorf("got %v, %q, %v", failure, body, err)
	}
}

// randomReads gives its bytes in reads of random sizes.
type randomReads struct {
	io.Reader
	random *rand.Rand
}

func (r randomReads) Read(b []byte) (int, error) { return r.Reader.Read(b[:1+r.random.IntN(len(b))]) }

func TestAStreamEndsAsItsLastEventsSay(t *testing.T) {
	endings := []struct {
		handedOn, withheld string
		err                error
	}{
		{handedOn: doneEvent + ": bye\n\n"},
		{handedOn: errorEvent},
		{handedOn: doneEvent[:9], err: ErrStreamCut},
		{handedOn: failedEvent, withheld: doneEvent, err: ErrStreamFailed},
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		ending := endings[random.IntN(len(endings))]
		want := strings.Repeat(textEvent, 1+random.IntN(300)) + ending.handedOn
		response := respond(200, sse, randomReads{strings.NewReader(want + ending.withheld), random})
		failure := check(response)
		body, err := io.ReadAll(randomReads{response.Body, random})
		if failure != nil || string(body) != want || !errors.Is(err, ending.err) {
			t.Fatalf("%q: got %v, %v, and %d of %d bytes", ending.handedOn, failure, err, len(body), len(want))
		}
		response.Body.Close()
	}
}

// FuzzCheckResponse checks that reading ahead changes no byte, and that the outcome does not
// depend on how a body is split.
func FuzzCheckResponse(f *testing.F) {
	for _, seed := range []string{"", textEvent, textEvent + failedEvent + doneEvent, errorEvent, `[{"error":1},`} {
		f.Add(seed, sse)
		f.Add(seed, "application/json")
	}
	f.Fuzz(func(t *testing.T, text, contentType string) {
		var outcomes []string
		for _, split := range []func(io.Reader) io.Reader{iotest.DataErrReader, iotest.OneByteReader} {
			response := respond(200, contentType, split(strings.NewReader(text)))
			failure := check(response)
			body, err := io.ReadAll(response.Body)
			response.Body.Close()
			if !strings.HasPrefix(text, string(body)) || (err == nil && string(body) != text) {
				t.Fatalf("the body became %q", body)
			}
			outcomes = append(outcomes, fmt.Sprint(failure != nil, err, len(body)))
		}
		if outcomes[0] != outcomes[1] {
			t.Errorf("whole: %s\nbyte by byte: %s", outcomes[0], outcomes[1])
		}
	})
}
