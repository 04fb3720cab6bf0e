// Command generate turns clients/dialects.yaml into each client's constants. Its argument is the clients folder.
package main

import (
	"fmt"
	"os"
	"path/filepath"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: generate CLIENTS_FOLDER")
		os.Exit(2)
	}
	if err := generate(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func generate(folder string) error {
	constants, err := readTable(filepath.Join(folder, tableFile))
	if err != nil {
		return err
	}
	for _, language := range languages {
		err := os.WriteFile(filepath.Join(folder, language.file), language.render(constants), 0o644)
		if err != nil {
			return err
		}
	}
	return nil
}
