// Package rules tests, on a real API server, what becomes of teams' rules: bad
// input, sharing a registry, quota, and admission by two replicas at once.
package rules
