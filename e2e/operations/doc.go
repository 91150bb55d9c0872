// Package operations tests what admins do and what goes wrong in service, with the real binary.
package operations
