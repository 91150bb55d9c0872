// Package replication tests, end to end, that teams learn whether their images
// arrive, and that backfills copy the older ones.
package replication
