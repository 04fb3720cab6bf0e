package dialect

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unsafe"

	"github.com/tidwall/gjson"

	"github.com/retry-decider/decider/clients/go/internal/memo"
)

var (
	inferencePath     = anyOf(InferencePaths)
	embeddingPath     = anyOf(EmbeddingPaths)
	transcriptionPath = anyOf(TranscriptionPaths)
	asyncPath         = regexp.MustCompile(AsyncPathPattern)
	modelInPath       = regexp.MustCompile(ModelInPathPattern)
	pathWithNoModel   = regexp.MustCompile(PathWithNoModelPattern)
	credentialName    = regexp.MustCompile(CredentialNamePattern)

	// A program uses few paths and models, and the patterns cost more than the rest of a small call.
	kindOfPath       = memo.New(findKindOfPath)
	isEmbeddingModel = memo.New(regexp.MustCompile(EmbeddingModelPattern).MatchString)
)

func anyOf(patterns []string) *regexp.Regexp {
	return regexp.MustCompile(strings.Join(patterns, "|"))
}

// RequestInfo is what a request's method, path, headers and body say about it.
type RequestInfo struct {
	// Inference says that the call creates nothing but its answer. Only its 2xx is checked.
	Inference bool
	// Embedding says that the result compares only with those of the same model.
	Embedding bool
	// Transcription says that the answer may be plain text, and blank.
	Transcription bool
	// SafeToReplay says that sending the request twice does no harm.
	SafeToReplay bool
	// Model is the model that the body names, or else the path, or "".
	Model string
}

// DescribeRequest reads a request. The path is escaped, as it is sent. The body may be nil if it cannot be read.
func DescribeRequest(method, path string, header http.Header, body []byte) RequestInfo {
	fields := fieldsOfBody(body)
	info := RequestInfo{Model: modelOf(path, fields)}

	startsTask := hasAny(header, AsyncHeaders) || fields.hasShape(AsyncBodyShapes)
	if method == http.MethodPost && !startsTask {
		kind := kindOfPath(strings.TrimSuffix(path, "/"))
		info.Inference = kind != otherPath
		info.Transcription = kind == transcription
		info.Embedding = kind == embedding || (info.Inference && isEmbeddingModel(info.Model))
	}

	// HTTP defines every other method as idempotent.
	mayCreate := method == http.MethodPost || method == http.MethodPatch
	info.SafeToReplay = !mayCreate || info.Inference || hasAny(header, IdempotencyHeaders)
	return info
}

// RefersToState reports whether a request's body names something that one account at the provider holds. It reads
// the whole conversation, and only a call with routes needs it.
func RefersToState(body []byte) bool {
	return fieldsOfBody(body).hasShape(StateShapes)
}

// fieldsOfBody reads a body in place. gjson.ParseBytes would copy it, and so double the memory of a crowd of calls.
func fieldsOfBody(body []byte) object {
	return fieldsOf(gjson.Parse(unsafe.String(unsafe.SliceData(body), len(body))))
}

type pathKind int

const (
	otherPath pathKind = iota
	inference
	embedding
	transcription
)

func findKindOfPath(path string) pathKind {
	switch {
	case asyncPath.MatchString(path):
		return otherPath
	case embeddingPath.MatchString(path):
		return embedding
	case transcriptionPath.MatchString(path):
		return transcription
	case inferencePath.MatchString(path):
		return inference
	default:
		return otherPath
	}
}

func hasAny(header http.Header, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return header.Get(name) != "" })
}

func modelOf(path string, fields object) string {
	if model := fields["model"].Str; model != "" {
		// The copy lets go of the body, of which the field is a part.
		return strings.Clone(model)
	}
	start, end, _ := FindModelInPath(path)
	model, err := url.PathUnescape(path[start:end])
	if err != nil {
		return path[start:end]
	}
	return model
}

// FindModelInPath returns the offsets of the model's name in an escaped path.
func FindModelInPath(path string) (start, end int, found bool) {
	match := modelInPath.FindStringSubmatchIndex(path)
	if match == nil || pathWithNoModel.MatchString(path) {
		return 0, 0, false
	}
	return match[2], match[3], true
}

// IsCredentialHeader reports whether a request header carries a key or another of the caller's credentials.
func IsCredentialHeader(name string) bool {
	name = strings.ToLower(name)
	return slices.Contains(KeyHeaders, name) || slices.Contains(CredentialHeaders, name) ||
		credentialName.MatchString(name)
}

// IsCredentialParameter reports whether a query parameter carries a key or another of the caller's credentials.
func IsCredentialParameter(name string) bool {
	name = strings.ToLower(name)
	return slices.Contains(KeyQueryParameters, name) || slices.Contains(CredentialQueryParameters, name) ||
		credentialName.MatchString(name)
}
