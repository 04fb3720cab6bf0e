package casefile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
	"github.com/retry-decider/decider/internal/jsonlines"
	"github.com/retry-decider/decider/internal/yamldoc"
)

// The last six keys are notes for people.
var caseKeys = []string{"id", "policy", "request", "want", "why", "description", "note", "source", "sure", "rebuilt"}

// ReadFile reads the cases in a file. See [Read].
func ReadFile(path string) ([]*Case, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return Read(path, file)
}

// ReadFiles reads the cases in several files. An error holds the mistakes in all of them.
func ReadFiles(paths []string) (all []*Case, err error) {
	for _, path := range paths {
		list, fileErr := ReadFile(path)
		all, err = append(all, list...), errors.Join(err, fileErr)
	}
	return all, err
}

// Read reads cases: one on each line if path ends in .jsonl or .ndjson, else as
// YAML or JSON. Policies are looked for beside path, but not yet loaded. An error
// about the text is a [yamldoc.Problems], which holds every mistake.
func Read(path string, in io.Reader) ([]*Case, error) {
	r := reader{path: path, policy: &Policy{}, policies: map[string]*Policy{}, idLines: map[string]int{}}
	read := r.document
	if slices.Contains([]string{".jsonl", ".ndjson"}, strings.ToLower(filepath.Ext(path))) {
		read = r.lines
	}
	if err := read(in); err != nil {
		return nil, err
	}
	if len(r.cases)+len(r.problems) == 0 {
		r.problem(1, "the file has no cases in it; each needs a request and a want")
	}
	if len(r.problems) > 0 {
		return nil, r.problems
	}
	return r.cases, nil
}

type reader struct {
	*yamldoc.Doc     // the whole file, or one line of JSON Lines
	linesAbove   int // in the file, before Doc

	path     string
	policy   *Policy // of a case that names none
	policies map[string]*Policy
	idLines  map[string]int
	cases    []*Case
	problems yamldoc.Problems
}

func (r *reader) problem(line int, message string) {
	r.problems = append(r.problems, yamldoc.Problem{File: r.path, Pos: yamldoc.Pos{Line: line, Column: 1}, Message: message})
}

// parse hands the root of a text to read, and keeps the problems that they find.
func (r *reader) parse(text []byte, read func(root *yamldoc.Node)) {
	if r.Doc = yamldoc.Parse(r.path, text); r.Root != nil {
		read(r.Root)
	}
	var problems yamldoc.Problems
	errors.As(r.Err(), &problems)
	for _, problem := range problems {
		problem.Line += r.linesAbove
		r.problems = append(r.problems, problem)
	}
}

func (r *reader) lines(in io.Reader) error {
	for text := jsonlines.NewReader(in); ; {
		switch line, err := text.Next(); {
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, jsonlines.ErrTooLong) || len(line) > yamldoc.MaxBytes:
			r.problem(text.Number, "the line is longer than the limit of 1 MiB; shorten its body")
		case err != nil:
			return err
		case bytes.HasPrefix(line, []byte("#")) || bytes.HasPrefix(line, []byte("//")):
		case !json.Valid(line):
			// Reading on would say the same of each line of a file in another format.
			r.problem(text.Number, "this line is not one whole JSON value; put each case on one line, or name the file .json or .yaml")
			return nil
		default:
			r.linesAbove = text.Number - 1
			r.parse(line, r.readCase)
		}
	}
}

// document reads a list of cases, alone or under the key "cases".
func (r *reader) document(in io.Reader) error {
	text, err := io.ReadAll(io.LimitReader(in, yamldoc.MaxBytes+1))
	if err != nil {
		return err
	}
	if first, rest, _ := bytes.Cut(text, []byte("\n")); json.Valid(first) && bytes.HasPrefix(rest, []byte("{")) {
		r.problem(2, "the file has a case on each line, so its name must end in .jsonl")
		return nil
	}
	r.parse(text, func(list *yamldoc.Node) {
		if !yamldoc.IsList(list) {
			list = r.header(list)
		}
		for _, item := range r.Items(list, "cases") {
			r.readCase(item)
		}
	})
	return nil
}

// header reads the file's own keys, and returns its list of cases.
func (r *reader) header(root *yamldoc.Node) (list *yamldoc.Node) {
	for _, entry := range r.Entries(root, "a case file") {
		known := []string{"policy", "cases"}
		switch {
		case entry.Key == "policy":
			r.policy = r.readPolicy(entry.Value)
		case entry.Key == "cases":
			list = entry.Value
		case entry.Key == "retry":
			r.Errorf(entry.At, "this is a policy, not a case file; name it with --policy, or under the cases' policy key")
		case slices.Contains(caseKeys, entry.Key):
			r.Errorf(entry.At, "%s belongs to a case; list the cases under the key cases, or one a line in a .jsonl file", entry.Key)
		case !yamldoc.HasAnchor(entry.Value) || yamldoc.Nearest(entry.Key, known) != "":
			r.UnknownKey(entry, "a case file", known)
		}
	}
	return list
}

func (r *reader) readCase(n *yamldoc.Node) {
	c := &Case{ID: fmt.Sprint("case-", len(r.cases)+1), File: r.path, At: yamldoc.At(n), Policy: r.policy}
	c.At.Line += r.linesAbove
	fields := r.Fields(n, "a case", caseKeys...)
	for _, key := range []string{"request", "want"} {
		if fields[key] == nil && yamldoc.IsMap(n) {
			r.Errorf(yamldoc.At(n), "this case has no %s; add one", key)
		}
	}
	if id, ok := r.Text(fields["id"], "id"); ok {
		if line, repeated := r.idLines[id]; repeated {
			r.Errorf(yamldoc.At(fields["id"]), "id %s is repeated; rename this case or the one at line %d", yamldoc.Quote(id), line)
		}
		c.ID, r.idLines[id] = id, c.At.Line
	}
	if !yamldoc.IsNull(fields["policy"]) {
		c.Policy = r.readPolicy(fields["policy"])
	}
	// The id seeds the jitter, so that a case never passes by chance on one run and fails on the next.
	c.Request = &deciderv1.DecideRequest{Attempt: 1, RequestId: c.ID}
	r.request(fields["request"], c.Request)
	c.want = r.want(fields["want"])
	r.cases = append(r.cases, c)
}

// readPolicy reads a policy given inline, a path, or the word builtin.
func (r *reader) readPolicy(n *yamldoc.Node) *Policy {
	if yamldoc.IsMap(n) {
		return &Policy{Path: r.path, Inline: r.policyJSON(n)}
	}
	path, _ := r.Text(n, "policy")
	switch {
	case strings.Contains(path, "\n"):
		r.Errorf(yamldoc.At(n), "policy must be a file's path, or the policy itself as a mapping; remove the | after the colon")
	case path == "builtin":
		return &Policy{}
	case !filepath.IsAbs(path):
		path = filepath.Join(filepath.Dir(r.path), path)
	}
	if r.policies[path] == nil {
		r.policies[path] = &Policy{Path: path}
	}
	return r.policies[path]
}
