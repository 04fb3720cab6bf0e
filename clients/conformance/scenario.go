// Package conformance holds every client to one set of scenarios, through the
// adapter protocol that its README describes.
package conformance

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"

	"github.com/retry-decider/decider/clients/conformance/provider"
	"github.com/retry-decider/decider/internal/yamldoc"
)

//go:embed policy.yaml scenarios
var files embed.FS

// object is a JSON object.
type object = map[string]any

// scenario is a list of steps on one client. In Serve, Config and Env, $DIR is
// the folder of certificates and tokens, $ADDR the decider's address, and
// $UPSTREAM that of the real decider behind the proxy.
type scenario struct {
	Name string
	// Serve gives the scenario deciders of its own, with no proxy before them:
	// one list of flags for each replica.
	Serve [][]string
	// Config is laid over the client's config; null removes a field.
	Config object
	// Env gives the scenario an adapter of its own, with these variables, which must exit at the end.
	Env   []string
	Steps []step
}

// step is one call, and what must come of it.
type step struct {
	// Decider is stop, start or hang. It acts before the call, on the proxy or the first replica.
	Decider string
	// Call is laid over the default command, a POST through the HTTP layer; null removes a field.
	Call object
	// Path follows the script's URL. It picks the dialect; the default is OpenAI chat.
	Path    string
	Replies []provider.Reply
	// Then happens once the call so far matches When: cancel the call, release the
	// provider's pause, hang the proxy and release the pause, or continue with the
	// next step and leave the call running.
	When object
	Then string
	// Expect is a pattern for what [call.observe] returns once the call is done.
	Expect object
	// Repeat runs the step this many more times.
	Repeat int
	// Eventually runs the step again until it passes.
	Eventually bool
}

func loadScenarios() ([]scenario, error) {
	names, _ := fs.Glob(files, "scenarios/*.yaml")
	var all []scenario
	for _, name := range names {
		some, err := readScenarios(name)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		all = append(all, some...)
	}
	return all, nil
}

// readScenarios goes through JSON, whose decoder refuses a misspelled field and
// gives patterns the same types as an adapter's messages.
func readScenarios(name string) (scenarios []scenario, err error) {
	text, _ := files.ReadFile(name)
	doc := yamldoc.Parse(name, text)
	if err := doc.Err(); err != nil {
		return nil, err
	}
	var tree any
	if err := doc.Root.Decode(&tree); err != nil {
		return nil, err
	}
	if text, err = json.Marshal(tree); err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&scenarios)
	return scenarios, err
}

// overlay returns base with the fields of top laid over it, without the null ones.
func overlay(base, top object) object {
	for key, value := range top {
		if base[key] = value; value == nil {
			delete(base, key)
		}
	}
	return base
}
