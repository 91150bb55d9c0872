// Package interop checks ecrmux's wire format against programs that share no code with it: the AWS CLI and moto.
// Its tests need the build tag interop, which `make test-interop` sets.
package interop
