// Command mock-provider runs the scripted provider alone. It prints its URL and
// exits at the end of stdin, so that it cannot outlive the test that started it.
package main

import (
	"fmt"
	"io"
	"os"

	"github.com/retry-decider/decider/clients/conformance/provider"
)

func main() {
	fmt.Println(provider.Start().URL)
	_, _ = io.Copy(io.Discard, os.Stdin)
}
