package sdktest

import (
	"context"
	"strings"

	"github.com/anthropics/anthropic-sdk-go"
	"github.com/openai/openai-go/v4"

	"github.com/retry-decider/decider/clients/conformance/provider"
)

// operation is one method of an SDK, for the differential test.
type operation struct {
	name string
	kind kind
	// run returns the answer's text or id.
	run func(ctx context.Context, url string, l layer) (string, error)
	// want is what run returns for each of the successes. Most of those only resemble failures.
	want      string
	successes replies
}

// kind is a set of the kinds of operation.
type kind int

const (
	plain kind = 1 << iota
	streamed
	creating
	reading

	inference = plain | streamed
	anyKind   = inference | creating | reading
)

func bodies(texts ...string) (made replies) {
	for _, text := range texts {
		made = append(made, provider.Reply{Body: text})
	}
	return made
}

func prompt(connect func(string, layer) ask, stream bool) func(context.Context, string, layer) (string, error) {
	return func(ctx context.Context, url string, l layer) (string, error) {
		return connect(url, l)(ctx, "Hi", stream)
	}
}

// A whole stream has two deltas, so that one that is cut after the first is no answer.
var wholeStreams = replies{
	steps("open", "text", "text", "close"),
	steps("comment", "open", "text", "comment", "text", "close", "comment"),
	{Stream: []string{"open", "text", "text", "close"}, Gzip: true},
}

var createdObjects = bodies(
	`{"id":"made"}`,
	`{"id":"made","status":"queued","error":{"code":null,"message":null,"param":null}}`,
	`{"id":"made","status":"failed","error":{"code":"server_error","message":"The server is overloaded."}}`,
)

var operations = []operation{
	{"chat", plain, prompt(chat, false), "Hello", append(bodies(
		`{"choices":[{"message":{"content":"Hello"},"finish_reason":"stop"}],"error":{"code":0,"message":""}}`,
		`{"choices":[{"message":{"content":"Hello"},"finish_reason":"length"}]}`,
		`{"choices":[{"message":{"content":"Hello"},"finish_reason":"content_filter"}]}`,
		"\n\n "+`{"choices":[{"message":{"content":"Hello"}}],"base_resp":{"status_code":0}}`,
	), provider.Reply{Gzip: true})},
	{"response", plain, prompt(respond, false), "Hello", append(bodies(
		`{"status":"incomplete","output":[{"type":"message","content":[{"type":"output_text","text":"Hello"}]}]}`,
	), provider.Reply{})},
	{"message", plain, prompt(messages, false), "Hello", append(bodies(
		`{"type":"message","content":[{"type":"text","text":"Hello"}],"stop_reason":"refusal"}`,
	), provider.Reply{Size: 2 << 20})},
	{"streamed chat", streamed, prompt(chat, true), "HelloHello", append(replies{
		steps("open", "text", "text", `data: {"choices":[{"delta":{},"finish_reason":"length"}]}`+"\n\n"),
	}, wholeStreams...)},
	{"streamed response", streamed, prompt(respond, true), "HelloHello", wholeStreams},
	{"streamed message", streamed, prompt(messages, true), "HelloHello", wholeStreams},
	{"embedding", plain, embed, "mock", bodies(`{"model":"mock","data":[{"embedding":[0.5]}],"error":null}`)},
	{"transcription", plain, transcribe, "Hello", bodies(`{"text":"Hello"}`)},
	{"file", creating, uploadFile, "made", createdObjects},
	{"fine-tuning job", creating, createJob, "made", createdObjects},
	{"message batch", creating, createMessageBatch, "made", createdObjects},
	{"look-up of a job", reading, getJob, "made", createdObjects},
}

func embed(ctx context.Context, url string, l layer) (string, error) {
	input := openai.EmbeddingNewParamsInputUnion{OfString: openai.String("Hi")}
	made, err := openAI(url, l).Embeddings.New(ctx, openai.EmbeddingNewParams{Model: "mock", Input: input})
	if err != nil {
		return "", err
	}
	return made.Model, nil
}

func transcribe(ctx context.Context, url string, l layer) (string, error) {
	params := openai.AudioTranscriptionNewParams{Model: "mock", File: strings.NewReader("sound")}
	made, err := openAI(url, l).Audio.Transcriptions.New(ctx, params)
	if err != nil {
		return "", err
	}
	return made.Text, nil
}

func uploadFile(ctx context.Context, url string, l layer) (string, error) {
	made, err := openAI(url, l).Files.New(ctx, openai.FileNewParams{Purpose: "batch", File: strings.NewReader("{}")})
	if err != nil {
		return "", err
	}
	return made.ID, nil
}

func createJob(ctx context.Context, url string, l layer) (string, error) {
	params := openai.FineTuningJobNewParams{Model: "mock", TrainingFile: "file"}
	made, err := openAI(url, l).FineTuning.Jobs.New(ctx, params) //nolint:staticcheck // deprecated, but in use
	if err != nil {
		return "", err
	}
	return made.ID, nil
}

func getJob(ctx context.Context, url string, l layer) (string, error) {
	job, err := openAI(url, l).FineTuning.Jobs.Get(ctx, "made") //nolint:staticcheck // deprecated, but in use
	if err != nil {
		return "", err
	}
	return job.ID, nil
}

func createMessageBatch(ctx context.Context, url string, l layer) (string, error) {
	made, err := claude(url, l).Messages.Batches.New(ctx, anthropic.MessageBatchNewParams{})
	if err != nil {
		return "", err
	}
	return made.ID, nil
}
