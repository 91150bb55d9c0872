package webhooks

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
)

func TestOnlyTheClientCancelsARequest(t *testing.T) {
	for name, cancelled := range map[string]bool{"the server shuts down": false, "the client goes away": true} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				base, shutDown := context.WithCancel(t.Context())
				defer shutDown()
				server := &http.Server{BaseContext: func(net.Listener) context.Context { return base }}
				request, goAway := context.WithCancel(context.WithValue(base, http.ServerContextKey, server))
				defer goAway()
				draining(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
					map[bool]func(){false: shutDown, true: goAway}[cancelled]()
					if synctest.Wait(); (r.Context().Err() != nil) != cancelled {
						t.Errorf("the request's error is %v", r.Context().Err())
					}
				})).ServeHTTP(httptest.NewRecorder(), httptest.NewRequestWithContext(request, http.MethodPost, "/", nil))
			})
		})
	}
}
