package cli_test

import (
	"context"
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/ecrmux/ecrmux/internal/cli"
)

func TestMain(m *testing.M) {
	run := func() {
		os.Exit(cli.Run(context.Background(), os.Args, genericiooptions.IOStreams{In: os.Stdin, Out: os.Stdout, ErrOut: os.Stderr}))
	}
	testscript.Main(m, map[string]func(){"kubectl-ecrmux": run, "kubectl_complete-ecrmux": run})
}

// TestScripts covers what needs no cluster. The scripts get no kubeconfig and no credentials.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", RequireExplicitExec: true})
}
