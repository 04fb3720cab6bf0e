package conformance

import (
	"os"
	"path/filepath"

	"github.com/retry-decider/decider/internal/testcert"
)

// writeSecrets fills dir with a tokens file, and with the certificates of [testcert.Write].
func writeSecrets(dir string) error {
	if err := os.WriteFile(filepath.Join(dir, "tokens"), []byte(secret+"-token\n"), 0o600); err != nil {
		return err
	}
	return testcert.Write(dir)
}
