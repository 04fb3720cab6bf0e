package dialect

import (
	"bytes"
	"encoding/json"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
)

func readVectors[T any](t testing.TB, name string) []T {
	text, err := os.ReadFile("../../../conformance/vectors/" + name)
	if err != nil {
		t.Fatal(err)
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	var vectors []T
	for decoder.More() {
		var vector T
		if err := decoder.Decode(&vector); err != nil {
			t.Fatal(err)
		}
		vectors = append(vectors, vector)
	}
	if len(vectors) == 0 {
		t.Fatalf("%s is empty", name)
	}
	return vectors
}

type responseVector struct {
	Name, Path, ContentType string
	Status                  int
	Body                    []part
	BeforeEnd, Verdict      Verdict
	FailureBody             string
	FailureEnd              *int
}

type part []byte

func (p *part) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*p = part(text)
		return nil
	}
	var fields struct {
		Base64 []byte
		Repeat string
		Times  int
	}
	err := json.Unmarshal(data, &fields)
	*p = part(string(fields.Base64) + strings.Repeat(fields.Repeat, fields.Times))
	return err
}

// result is all that a client can see of a check.
type result struct {
	beforeEnd, verdict Verdict
	body               string
	failureEnd         int
}

func run(check *ResponseCheck, pieces ...[]byte) result {
	for _, piece := range pieces {
		check.Feed(piece)
	}
	beforeEnd := check.Verdict()
	verdict := check.End()
	return result{beforeEnd, verdict, check.Body(), check.FailureEnd()}
}

func splitsOf(body []byte) [][][]byte {
	splits := [][][]byte{{body}, slices.Collect(slices.Chunk(body, 1000))}
	if len(body) > 4096 {
		return splits
	}
	for i := range body {
		splits = append(splits, [][]byte{body[:i], body[i:]})
	}
	return append(splits, slices.Collect(slices.Chunk(body, 1)))
}

func TestResponseVectors(t *testing.T) {
	for _, vector := range readVectors[responseVector](t, "responses.jsonl") {
		t.Run(vector.Name, func(t *testing.T) {
			request := DescribeRequest(http.MethodPost, vector.Path, nil, nil)
			for i, pieces := range splitsOf(slices.Concat(vector.Body...)) {
				got := run(NewResponseCheck(request, vector.Status, vector.ContentType), pieces...)
				want := result{vector.BeforeEnd, vector.Verdict, vector.FailureBody, got.failureEnd}
				if vector.FailureEnd != nil {
					want.failureEnd = *vector.FailureEnd
				}
				if got != want {
					t.Fatalf("split %d: got %+v, want %+v", i, got, want)
				}
			}
		})
	}
}

func TestRequestVectors(t *testing.T) {
	type description struct {
		RequestInfo
		RefersToState bool
	}
	type requestVector struct {
		Method, Path, Body string
		Headers            map[string]string
		Expect             description
	}
	for _, vector := range readVectors[requestVector](t, "requests.jsonl") {
		header := http.Header{}
		for name, value := range vector.Headers {
			header.Set(name, value)
		}
		body := []byte(vector.Body)
		got := description{DescribeRequest(vector.Method, vector.Path, header, body), RefersToState(body)}
		if got != vector.Expect {
			t.Errorf("%s %s %s: got %+v, want %+v", vector.Method, vector.Path, vector.Body, got, vector.Expect)
		}
	}
}

func TestStandInVectors(t *testing.T) {
	type standInVector struct {
		Name             string
		Question, Expect json.RawMessage
		State            StandInState
	}
	for _, vector := range readVectors[standInVector](t, "stand-in.jsonl") {
		question, want := &deciderv1.DecideRequest{}, &deciderv1.DecideResponse{}
		if err := protojson.Unmarshal(vector.Question, question); err != nil {
			t.Fatal(err)
		}
		if err := protojson.Unmarshal(vector.Expect, want); err != nil {
			t.Fatal(err)
		}
		got := StandIn(question, vector.State)
		want.Message = got.Message
		if !proto.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", vector.Name, got, want)
		}
	}
}
