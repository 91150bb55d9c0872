package replication

import (
	"flag"
	"log"
	"testing"
)

// TestMain runs the three sandboxes side by side even on two cores: they mostly wait. -parallel still wins.
func TestMain(m *testing.M) {
	if err := flag.Set("test.parallel", "3"); err != nil {
		log.Fatal(err)
	}
	m.Run()
}
