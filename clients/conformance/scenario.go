// Package conformance holds every client to one set of scenarios, through the adapter protocol that its README
// describes.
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

// scenario is a list of steps on one client. Serve, Config, Env and a step's Call may use these variables:
//
//	$DIR       the folder of certificates and tokens
//	$ADDR      the decider's address
//	$UPSTREAM  the address of the real decider behind the recorder
//	$FIRST     the provider's URL
//	$SECOND    its URL at another origin, with a path
//	$SCRIPT    the path of the step's script below either, in a call's url
//	$REFUSED   a URL that refuses connections
type scenario struct {
	Name string
	// Needs lists the features that the scenario needs, beyond those that its fields show.
	Needs []string
	// Lacks lists features that the adapter must not have.
	Lacks []string
	// Builtin makes the decider use the built-in policy in place of policy.yaml.
	Builtin bool
	// Serve gives the scenario deciders of its own, with no recorder before them: one list of flags for each.
	Serve [][]string
	// Config overrides fields of the client's config. A null removes the field.
	Config object
	// Env gives the scenario an adapter of its own, with these variables, which must exit at the end.
	Env   []string
	Steps []step
}

// step is one call, and what must come of it.
type step struct {
	// Decider is stop, start or hang. It acts first, on the recorder or the first replica.
	Decider string
	// Name lets a later step refer to this step's call.
	Name string
	// Resume goes on with the named call, in place of a new one.
	Resume string
	// Call overrides fields of the default command, a POST through the HTTP layer. A null removes the field.
	Call object
	// Path follows the script's URL, and picks the dialect. The default is OpenAI chat.
	Path    string
	Replies []provider.Reply
	// Then happens once the call so far matches When. It is one of: cancel the call; release the provider's pause;
	// hang the recorder and release the pause; continue with the next step, and leave the call running.
	When object
	Then string
	// Expect is a pattern for what [call.observe] returns once the call is done.
	Expect object
	// NotBefore is the earliest that the provider may see the call.
	NotBefore *moment
	// Repeat runs the step this many more times.
	Repeat int
	// Eventually runs the step again until it passes.
	Eventually bool
}

// moment is a time after the first attempt of a named call.
type moment struct {
	Call    string
	AfterMs int64
}

func loadScenarios() ([]scenario, error) {
	names, _ := fs.Glob(files, "scenarios/*.yaml")
	var all []scenario
	seen := map[string]bool{}
	for _, name := range names {
		text, _ := files.ReadFile(name)
		scenarios, err := parseScenarios(name, text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		for _, s := range scenarios {
			if seen[s.Name] {
				return nil, fmt.Errorf("%s: two scenarios are named %q", name, s.Name)
			}
			seen[s.Name] = true
		}
		all = append(all, scenarios...)
	}
	return all, nil
}

// parseScenarios goes through JSON, whose decoder refuses a misspelled field and gives patterns the same types as an
// adapter's messages.
func parseScenarios(name string, text []byte) ([]scenario, error) {
	doc := yamldoc.Parse(name, text)
	if err := doc.Err(); err != nil {
		return nil, err
	}
	var tree any
	if err := doc.Root.Decode(&tree); err != nil {
		return nil, err
	}
	text, err := json.Marshal(tree)
	if err != nil {
		return nil, err
	}
	var scenarios []scenario
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&scenarios); err != nil {
		return nil, err
	}
	for _, s := range scenarios {
		if err := s.validate(); err != nil {
			return nil, fmt.Errorf("%s: %w", s.Name, err)
		}
	}
	return scenarios, nil
}

// override sets the fields of top in base, and removes those that are null in top.
func override(base, top object) object {
	for key, value := range top {
		if value == nil {
			delete(base, key)
		} else {
			base[key] = value
		}
	}
	return base
}
