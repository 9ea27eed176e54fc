package main

import (
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/rogpeppe/go-internal/testscript"
)

// link KIND puts a stand-in for the network between pleat and the S3 server.
//
//	direct    no stand-in
//	healthy   passes everything on
//	tls       does so over HTTPS, and writes its certificate to ca.pem
//	paged     lists one object a page
//	aged      says that every object is two days old
//	slow      a download moves at 1 MB/s
//	trickle   a download moves at 10 bytes a second
//	stall     an upload or download freezes after 1 MB
//	kill      stops the transcript's own server after 1 MB of either
//	closed    refuses connections
//	silent    accepts a request and never answers
//	portal    answers every request with a web page
func cmdLink(ts *testscript.TestScript, _ bool, args []string) {
	if args[0] == "direct" {
		ts.Setenv("AWS_ENDPOINT_URL", ts.Getenv("S3_URL"))
		return
	}
	target, err := url.Parse(ts.Getenv("S3_URL"))
	ts.Check(err)
	l := &link{
		kind: args[0], target: target, log: ts.MkAbs(requestLog), done: make(chan struct{}),
		accessKey: ts.Getenv("AWS_ACCESS_KEY_ID"), secretKey: ts.Getenv("AWS_SECRET_ACCESS_KEY"),
		stop: exec.Command(ts.Getenv("S3_SCRIPT"), "stop", ts.Getenv("S3_DIR")),
	}
	ts.Check(os.WriteFile(l.log, nil, 0o600))
	server := httptest.NewUnstartedServer(l)
	server.Config.ErrorLog = quiet
	if l.kind == "tls" {
		server.StartTLS()
		ts.Check(os.WriteFile(ts.MkAbs("ca.pem"), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))
	} else {
		server.Start()
	}
	ts.Setenv("AWS_ENDPOINT_URL", server.URL)
	if l.kind == "closed" {
		server.Close()
	}
	ts.Defer(func() {
		close(l.done)
		server.Close()
	})
}

const requestLog = ".requests"

// quiet takes the complaints about connections that a transcript breaks on purpose.
var quiet = log.New(io.Discard, "", 0)

// requests prints what the link has been asked, a request a line, and forgets it.
func cmdRequests(ts *testscript.TestScript, _ bool, _ []string) {
	_, _ = io.WriteString(ts.Stdout(), ts.ReadFile(requestLog))
	ts.Check(os.Truncate(ts.MkAbs(requestLog), 0))
}

func logRequest(log, line string) {
	if f, err := os.OpenFile(log, os.O_WRONLY|os.O_APPEND, 0); err == nil {
		_, _ = fmt.Fprintln(f, line)
		_ = f.Close()
	}
}

type link struct {
	kind, log            string
	target               *url.URL
	accessKey, secretKey string
	done                 chan struct{}
	stop                 *exec.Cmd
	stopOnce             sync.Once
}

func (l *link) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	logRequest(l.log, r.Method+" "+r.URL.String())
	switch l.kind {
	case "silent":
		<-l.done
		return
	case "portal":
		_, _ = io.WriteString(w, "<html><body>Sign in to use this network<br></body></html>")
		return
	}
	proxy := httputil.ReverseProxy{
		Rewrite: l.rewrite, ModifyResponse: l.modify, FlushInterval: -1, ErrorLog: quiet,
		// A server that is gone sends no status: the connection just ends.
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
	}
	proxy.ServeHTTP(w, r)
}

func (l *link) rewrite(r *httputil.ProxyRequest) {
	r.SetURL(l.target)
	r.Out.Host = r.In.Host // it is signed
	if r.Out.Body != nil {
		r.Out.Body = &linkBody{ReadCloser: r.Out.Body, link: l}
	}
	if l.kind == "paged" && r.In.URL.Query().Has("list-type") {
		r.Out.URL.RawQuery += "&max-keys=1"
		keys := aws.Credentials{AccessKeyID: l.accessKey, SecretAccessKey: l.secretKey}
		_ = v4.NewSigner().SignHTTP(r.In.Context(), keys, r.Out, r.In.Header.Get("X-Amz-Content-Sha256"), "s3", "us-east-1", time.Now()) // the server will tell
	}
}

func (l *link) modify(r *http.Response) error {
	if l.kind == "aged" {
		r.Header.Set("Last-Modified", time.Now().Add(-48*time.Hour).UTC().Format(http.TimeFormat))
	}
	if strings.HasSuffix(r.Request.URL.Path, ".zst") {
		r.Body = &linkBody{ReadCloser: r.Body, link: l}
	}
	return nil
}

type linkBody struct {
	io.ReadCloser
	*link
	moved int
}

func (b *linkBody) Read(p []byte) (int, error) {
	midway := b.moved > 1<<20
	switch {
	case b.kind == "slow":
		p = p[:min(len(p), 20_000)]
		time.Sleep(20 * time.Millisecond)
	case b.kind == "trickle":
		p = p[:1]
		time.Sleep(100 * time.Millisecond)
	case b.kind == "stall" && midway:
		<-b.done
	case b.kind == "kill" && midway:
		b.stopOnce.Do(func() { _ = b.stop.Run() })
	}
	n, err := b.ReadCloser.Read(p)
	b.moved += n
	return n, err
}

// ownserver starts an S3 server that the transcript may stop.
func ownServerCommand(t *testing.T) func(*testscript.TestScript, bool, []string) {
	script, err := filepath.Abs("../../scripts/s3.sh")
	if err != nil {
		t.Fatal(err)
	}
	return func(ts *testscript.TestScript, _ bool, _ []string) {
		dir := ts.MkAbs(".s3")
		ts.Defer(func() { _ = exec.Command(script, "stop", dir).Run() })
		start := exec.Command(script, "start", dir)
		start.Stderr = ts.Stderr()
		out, err := start.Output()
		ts.Check(err)
		vars := map[string]string{}
		for word := range strings.FieldsSeq(string(out)) {
			name, value, _ := strings.Cut(word, "=")
			vars[name] = value
		}
		s3ServerFrom(func(name string) string { return vars[name] }).use(ts.Setenv)
		ts.Setenv("S3_SCRIPT", script)
		ts.Setenv("S3_DIR", dir)
	}
}
