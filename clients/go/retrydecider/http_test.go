package retrydecider

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
)

func TestASilentBodyIsHeldForABoundedTime(t *testing.T) {
	for contentType, parts := range map[string][2]string{
		sse:                    {"data: [DO", "NE]\n\n"},
		"application/x-ndjson": {`{"text":`, `"a"}`},
	} {
		synctest.Test(t, func(t *testing.T) {
			reader, writer := io.Pipe()
			go func() {
				fmt.Fprint(writer, parts[0])
				time.Sleep(2 * maxHold)
				fmt.Fprint(writer, parts[1])
				writer.Close()
			}()
			start := time.Now()
			response, err := inProcess(t, Hooks{}).Middleware(post(), func(*http.Request) (*http.Response, error) {
				return respond(200, contentType, reader), nil
			})
			if err != nil || time.Since(start) != maxHold {
				t.Fatalf("got %v after %v", err, time.Since(start))
			}
			defer response.Body.Close()
			if body, err := io.ReadAll(response.Body); string(body) != parts[0]+parts[1] || err != nil {
				t.Errorf("got %q, %v", body, err)
			}
		})
	}
}

func TestAnErrorAfterMinutesOfWhiteSpaceIsFound(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reader, writer := io.Pipe()
		go func() {
			for range 3 {
				fmt.Fprint(writer, "\n")
				time.Sleep(time.Minute)
			}
			fmt.Fprint(writer, `{"error":{"code":503}}`)
		}()
		if check(respond(200, "application/json", reader)) == nil { //nolint:bodyclose // a pipe
			t.Error("it passed as a success")
		}
	})
}

func TestRetryDoesNotRepeatAStreamThatTheHTTPLayerGaveUpOn(t *testing.T) {
	d, sent := inProcess(t, Hooks{}), 0
	_, err := Retry(t.Context(), d, func(ctx context.Context, _ *Attempt) ([]byte, error) {
		response, _ := d.Middleware(post().WithContext(ctx), func(*http.Request) (*http.Response, error) {
			sent++
			return respond(200, sse, strings.NewReader(": hello\n\n")), nil
		})
		defer response.Body.Close()
		return io.ReadAll(response.Body)
	})
	if sent != 3 || !errors.Is(err, ErrStreamCut) || reasonOf(err) != deciderv1.Reason_REASON_RETRIES_EXHAUSTED {
		t.Errorf("sent %d times, and got %v, %v", sent, err, reasonOf(err))
	}
}

func TestTheErrorOfABrokenBodyHoldsTheDecision(t *testing.T) {
	response, _ := inProcess(t, Hooks{}).Middleware(post(), func(*http.Request) (*http.Response, error) {
		return respond(401, "", iotest.ErrReader(io.ErrUnexpectedEOF)), nil
	})
	defer response.Body.Close()
	_, err := io.ReadAll(response.Body)
	decision, _ := DecisionOf(err)
	if !errors.Is(err, io.ErrUnexpectedEOF) || decision.GetFailureClass() != deciderv1.FailureClass_FAILURE_CLASS_AUTH {
		t.Errorf("got %v, %v", err, decision)
	}
}

func TestAnErrorWhoseBodyStallsIsStillRetried(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stalled, _ := io.Pipe()
		//nolint:bodyclose // the bubble fails on a leak
		responses := []*http.Response{respond(503, "", stalled), respond(204, "", http.NoBody)}
		response, err := inProcess(t, Hooks{}).Middleware(post(), func(*http.Request) (*http.Response, error) {
			defer func() { responses = responses[1:] }()
			return responses[0], nil
		})
		if err != nil || response.StatusCode != 204 || response.Body.Close() != nil {
			t.Errorf("got %v, %v", response, err)
		}
	})
}

func TestARefusedRetryKeepsTheProvidersResponse(t *testing.T) {
	d := inProcess(t, Hooks{BeforeRequest: func(_ context.Context, a Attempt) error {
		if a.Number > 1 {
			return errors.New("open")
		}
		return nil
	}})
	response, err := d.Middleware(post(), func(*http.Request) (*http.Response, error) {
		return respond(503, "", strings.NewReader("busy")), nil
	})
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if string(body) != "busy" || err != nil || reasonOf(response) != deciderv1.Reason_REASON_CIRCUIT_OPEN {
		t.Errorf("got %q, %v, %v", body, err, reasonOf(response))
	}
}

func TestInnerMiddlewareGetsAFreshRequestEachTime(t *testing.T) {
	var seen []string
	//nolint:bodyclose // there is no response
	_, err := inProcess(t, Hooks{}).Middleware(post(), func(r *http.Request) (*http.Response, error) {
		body, _ := io.ReadAll(r.Body)
		r.URL.Path += "/signed"
		r.Header.Add("Signature", "s")
		seen = append(seen, fmt.Sprint(r.URL.Path, r.Header, string(body)))
		return nil, io.ErrUnexpectedEOF
	})
	if !errors.Is(err, io.ErrUnexpectedEOF) || len(seen) != 3 || seen[0] != seen[2] {
		t.Errorf("got %v after %q", err, seen)
	}
}

func TestABareResponseFromAStubIsHandedOn(t *testing.T) {
	response, err := inProcess(t, Hooks{}).Middleware(post(), func(*http.Request) (*http.Response, error) {
		return &http.Response{StatusCode: 401}, nil
	})
	if _, decided := DecisionOf(response); err != nil || !decided || response.Body.Close() != nil {
		t.Errorf("got %v, %v", response, err)
	}
}

func TestOnlyTheSDKsOwnTimeoutLeavesItFreeToRetry(t *testing.T) {
	for sdkTimeout, wantHeader := range map[string]string{"30": "", "600": "false", "": "false"} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
			defer cancel()
			request := post().WithContext(ctx)
			request.Header.Set(sdkTimeoutHeader, sdkTimeout)
			response, err := inProcess(t, Hooks{}).Middleware(request, func(*http.Request) (*http.Response, error) {
				return refusal("45"), nil
			})
			if err != nil || response.Header.Get(shouldRetryHeader) != wantHeader || response.Body.Close() != nil {
				t.Errorf("with an SDK's timeout of %q: got %v, %v", sdkTimeout, response, err)
			}
		})
	}
}

func TestTheDefaultTransportDoesNotWaitForEver(t *testing.T) {
	base := inProcess(t, Hooks{}).Transport(nil).(*transport).base.(*http.Transport)
	if base.ResponseHeaderTimeout != 10*time.Minute || base == http.DefaultTransport {
		t.Errorf("it waits for %v", base.ResponseHeaderTimeout)
	}
}

func TestASlowReaderIsNoStall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx := WithOptions(t.Context(), Options{StallTimeout: time.Second})
		var sent *http.Request
		send := func(r *http.Request) (*http.Response, error) {
			sent = r
			return respond(200, sse, iotest.OneByteReader(strings.NewReader(textEvent+doneEvent))), nil
		}
		response, _ := inProcess(t, Hooks{}).Middleware(post().WithContext(ctx), send)
		defer response.Body.Close()
		time.Sleep(time.Minute)
		if _, err := io.ReadAll(response.Body); err != nil || sent.Context().Err() != nil {
			t.Errorf("got %v, %v", err, sent.Context().Err())
		}
	})
}

func TestAProxysCallerHearsOfASlowAnswerBeforeItsTimeIsUp(t *testing.T) {
	const limit = 8 * time.Second
	for contentType, parts := range map[string][2]string{
		sse:                {": ping\n\n", textEvent + "data: [DONE]\n\n"},
		"application/json": {"\n", `{"text":"Hello"}`},
	} {
		synctest.Test(t, func(t *testing.T) {
			reader, writer := io.Pipe()
			go func() {
				for range 20 {
					fmt.Fprint(writer, parts[0])
					time.Sleep(time.Second)
				}
				fmt.Fprint(writer, parts[1])
				writer.Close()
			}()
			start := time.Now()
			request := post().WithContext(WithOptions(t.Context(), Options{Proxied: true, WaitLimit: limit}))
			response, err := inProcess(t, Hooks{}).Middleware(request, func(*http.Request) (*http.Response, error) {
				return respond(200, contentType, reader), nil
			})
			if err != nil {
				t.Fatal(err)
			}
			defer response.Body.Close()
			if time.Since(start) >= limit {
				t.Errorf("%s was held for %v", contentType, time.Since(start))
			}
			body, err := io.ReadAll(response.Body)
			if string(body) != strings.Repeat(parts[0], 20)+parts[1] || err != nil {
				t.Errorf("got %q, %v", body, err)
			}
		})
	}
}

func TestARetrySendsTheBodyThatAnOuterMiddlewareLeft(t *testing.T) {
	const redacted = `{"prompt":"[redacted]"}`
	request := post() // Its GetBody still gives the old body.
	request.Body, request.ContentLength = io.NopCloser(strings.NewReader(redacted)), int64(len(redacted))
	var sent []string
	response, err := inProcess(t, Hooks{}).Middleware(request, func(r *http.Request) (*http.Response, error) {
		body, _ := io.ReadAll(r.Body)
		sent = append(sent, string(body))
		return respond(500, "text/plain", http.NoBody), nil
	})
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if strings.Join(sent, "") != strings.Repeat(redacted, 3) {
		t.Errorf("it sent %q", sent)
	}
}

func TestAKeyThatAnErrorQuotesIsNotForTheDecider(t *testing.T) {
	const quoted = "bad key: sk-in-a-header-0123, sk-in-the-query-0123, sk-of-the-route-0123, none"
	var told string
	d := inProcess(t, Hooks{OnError: func(_ context.Context, _ Attempt, failure *Failure) { told = failure.Body }})
	routes := []Route{{Name: "main", Key: "sk-of-the-route-0123"}}
	request := post().WithContext(WithOptions(t.Context(), Options{Routes: routes}))
	request.Header = http.Header{"Authorization": {"Bearer sk-in-a-header-0123"}, "X-Api-Key": {"none"}}
	request.URL.RawQuery = "key=sk-in-the-query-0123"
	response, err := d.Middleware(request, func(*http.Request) (*http.Response, error) {
		return respond(401, "text/plain", strings.NewReader(quoted)), nil
	})
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if body, _ := io.ReadAll(response.Body); string(body) != quoted || told != "bad key: ***, ***, ***, none" {
		t.Errorf("the application got %q, and the decider %q", body, told)
	}
}
