// Package tenancy tests grants, propagation, expiry and pause on a real API server
// and controller manager, with teams as ordinary users. It also applies the
// samples and the manifests in the docs.
package tenancy
