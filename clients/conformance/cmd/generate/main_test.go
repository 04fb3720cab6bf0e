package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	const clients = "../../.."
	constants, err := readTable(filepath.Join(clients, tableFile))
	if err != nil {
		t.Fatal(err)
	}
	for _, language := range languages {
		saved, err := os.ReadFile(filepath.Join(clients, language.file))
		if err != nil {
			t.Fatal(err)
		}
		if !bytes.Equal(saved, language.render(constants)) {
			t.Errorf("%s is out of date; run make generate", language.file)
		}
	}
}
