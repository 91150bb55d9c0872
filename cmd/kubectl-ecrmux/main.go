// Command kubectl-ecrmux is the kubectl plugin that shows, previews and imports replication rules.
package main

import (
	"context"
	"os"
	"runtime/debug"

	"k8s.io/cli-runtime/pkg/genericiooptions"
	_ "k8s.io/client-go/plugin/pkg/client/auth/oidc" // as in kubectl

	"github.com/ecrmux/ecrmux/internal/cli"
)

func main() {
	debug.SetGCPercent(400) // a run is short, and most of it is decoding
	os.Exit(cli.Run(context.Background(), os.Args, genericiooptions.IOStreams{In: os.Stdin, Out: os.Stdout, ErrOut: os.Stderr}))
}
