// Package bench times the built controller on a real API server and the ECR
// simulator, against floors that are measured in the same run. `make bench` runs
// it; nothing else should be running. A missed target is marked, not failed.
package bench
