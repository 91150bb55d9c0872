// Package plugin tests kubectl ecrmux against a real API server and the running controller.
package plugin
