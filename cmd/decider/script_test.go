package main

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding/unicode"

	"github.com/retry-decider/decider/internal/testbin"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"decider": main}) }

// TestScripts runs testdata/*.txtar. UPDATE_SCRIPTS=1 rewrites the files that they cmp with.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		UpdateScripts:       os.Getenv("UPDATE_SCRIPTS") != "",
		RequireExplicitExec: true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":       exitsCommand,
			"serve":       serveCommand,
			"stop-server": stopCommand,
			"post":        postCommand,
			"resave":      resaveCommand,
		},
		Setup: func(env *testscript.Env) error {
			env.Values[script{}] = &script{t: env.T().(testing.TB)}
			return nil
		},
	})
}

// exits STATUS PROGRAM ARG... is exec, for one exit status.
func exitsCommand(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec(args[1], args[2:]...)
	if err == nil || err.Error() != "exit status "+args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}

// script is the state of one running script.
type script struct {
	t      testing.TB
	server *testbin.Server // the latest that was started
}

// serve FLAG... starts a server, and sets $GRPC and $HTTP to its addresses. Its log so far is the stderr.
func serveCommand(ts *testscript.TestScript, _ bool, args []string) {
	always := []string{"serve", "--listen=127.0.0.1:0", "--http-listen=127.0.0.1:0", "--drain-delay=0"}
	cmd := exec.Command("decider", append(always, args...)...)
	cmd.Dir = ts.MkAbs(".")
	cmd.Env = []string{"PATH=" + ts.Getenv("PATH"), "GOCOVERDIR=" + ts.Getenv("GOCOVERDIR")}
	s := ts.Value(script{}).(*script)
	s.server = testbin.Start(s.t, cmd)
	_, _ = io.WriteString(ts.Stderr(), s.server.Log())
	ts.Setenv("GRPC", s.server.GRPC)
	ts.Setenv("HTTP", s.server.HTTP)
}

// stop-server stops the server, which then has written all of its log.
func stopCommand(ts *testscript.TestScript, _ bool, _ []string) {
	s := ts.Value(script{}).(*script)
	s.server.Stop(s.t, syscall.SIGTERM)
}

// post FILE sends each line, "PATH JSON", to the server.
func postCommand(ts *testscript.TestScript, _ bool, args []string) {
	for line := range strings.Lines(ts.ReadFile(args[0])) {
		path, body, _ := strings.Cut(line, " ")
		reply, err := http.Post("http://"+ts.Getenv("HTTP")+path, "application/json", strings.NewReader(body))
		ts.Check(err)
		ts.Check(reply.Body.Close())
		if reply.StatusCode != http.StatusOK {
			ts.Fatalf("%s: %s", line, reply.Status)
		}
	}
}

// resave FROM TO CHANGE... copies a file with each change: bom, crlf, utf16, gzip, or a number of bytes to cut off.
func resaveCommand(ts *testscript.TestScript, _ bool, args []string) {
	text, err := ts.ReadFile(args[0]), error(nil)
	for _, change := range args[2:] {
		switch change {
		case "bom":
			text = "\ufeff" + text
		case "crlf":
			text = strings.ReplaceAll(text, "\n", "\r\n")
		case "utf16":
			text, err = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		case "gzip":
			var packed bytes.Buffer
			writer := gzip.NewWriter(&packed)
			_, _ = io.WriteString(writer, text)
			err = writer.Close()
			text = packed.String()
		default:
			var cut int
			cut, err = strconv.Atoi(change)
			text = text[:len(text)-cut]
		}
		ts.Check(err)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(text), 0o600))
}
