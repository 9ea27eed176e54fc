package remote

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

func TestAServerThatHangsUpOnAnUploadIsAskedWhy(t *testing.T) {
	for code, want := range map[string]string{"SignatureDoesNotMatch": "refused the credentials", "AccessDenied": "the connection to"} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method != http.MethodPut {
				w.WriteHeader(http.StatusForbidden)
				_, _ = io.WriteString(w, "<Error><Code>"+code+"</Code></Error>")
			} else if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
				_ = conn.(*net.TCPConn).SetLinger(0)
				_ = conn.Close()
			}
		}))
		t.Cleanup(server.Close)
		setAWS(t, "AWS_ACCESS_KEY_ID=a AWS_SECRET_ACCESS_KEY=b AWS_ENDPOINT_URL="+server.URL, "", "")
		b, err := openBucket("s3://logs", time.Minute)
		if err != nil {
			t.Fatal(err)
		}
		if err := b.put(object{suffix: blobSuffix}, make([]byte, 1<<20), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("after %s: got %v", code, err)
		}
	}
}
