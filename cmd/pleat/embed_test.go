//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gofrs/flock"
)

// await waits for what the background indexer does.
func (s sandbox) await(what string, done func() bool) {
	s.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.Fatalf("gave up waiting for %s", what)
		}
	}
}

// awaitDerived waits until count blobs have a derived file, and the indexer has ended.
func (s sandbox) awaitDerived(pattern string, count int) {
	s.Helper()
	s.await(pattern, func() bool {
		found, _ := filepath.Glob(filepath.Join(s.dir, "stash/v1/blobs/*/*.derived", pattern))
		return len(found) == count
	})
	lock := flock.New(filepath.Join(s.dir, "stash/v1/index.lock"))
	s.check(lock.Lock())
	s.check(lock.Close())
}

func TestFoldsAreIndexedInTheBackground(t *testing.T) {
	t.Parallel()
	// The indexer hangs on this server, so a wrap returns only if it passed on no descriptor.
	asked, release := make(chan bool, 100), make(chan bool)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		asked <- true
		<-release
		w.WriteHeader(http.StatusServiceUnavailable)
	}))
	defer server.Close()
	s := newSandbox(t, "PLEAT_INDEX=background", "PLEAT_EMBED_MODEL=any", "OLLAMA_HOST="+server.URL)
	const folds = 10
	for n := range folds {
		name, _ := s.logNumbered(n)
		if s.succeed("wrap", "--", "cat", name); n == 0 {
			<-asked
		}
	}
	if len(asked) > 0 {
		t.Errorf("%d more indexers were started", len(asked))
	}
	close(release)
	s.awaitDerived("text-v*", folds)
}

func TestQuestionIsAnsweredWithoutOllama(t *testing.T) {
	t.Parallel()
	serve := func(handler http.HandlerFunc) *httptest.Server {
		server := httptest.NewServer(handler)
		t.Cleanup(server.Close)
		return server
	}
	slow := serve(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	forbidden := serve(func(http.ResponseWriter, *http.Request) { t.Error("a request was sent without the opt-in") })
	redirecting := serve(http.RedirectHandler(forbidden.URL, http.StatusTemporaryRedirect).ServeHTTP)
	absent := serve(nil)
	absent.Close()
	for want, env := range map[string][]string{
		"cannot reach Ollama":          {"OLLAMA_HOST=" + absent.URL},
		"no reply from Ollama":         {"OLLAMA_HOST=" + slow.URL, "PLEAT_EMBED_TIMEOUT=50ms"},
		"did not embed":                {"OLLAMA_HOST=" + redirecting.URL},
		"is a cloud model; set PLEAT_": {"OLLAMA_HOST=" + forbidden.URL, "PLEAT_EMBED_MODEL=big:cloud"},
		"is not loopback; set PLEAT_":  {"OLLAMA_HOST=gpu.invalid", "HTTP_PROXY=" + forbidden.URL},
	} {
		s := newSandbox(t, append([]string{"PLEAT_EMBED_MODEL=any"}, env...)...)
		name, _ := s.logNumbered(1)
		answer := s.succeed("read", name, "--prompt", "linker")
		if !strings.Contains(answer, "2001:error: linker") || !strings.Contains(answer, "[pleat: answered from full text: ") || !strings.Contains(answer, want) {
			t.Errorf("want %q in %q", want, answer)
		}
		if report, status := s.output("doctor"); status != 1 || !strings.Contains(report, want) {
			t.Errorf("want %q in %q", want, report)
		}
	}
}

// realOllama returns a sandbox that uses the server from scripts/ollama.sh, and
// a function that returns the texts sent to it since the last call.
func realOllama(t *testing.T, env ...string) (sandbox, func() []string) {
	host := os.Getenv("PLEAT_TEST_OLLAMA")
	if host == "" {
		t.Skip("no Ollama is named; start one with scripts/ollama.sh")
	}
	var mutex sync.Mutex
	var sent []string
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: host})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		var request struct{ Input []string }
		_ = json.Unmarshal(body, &request)
		mutex.Lock()
		sent = append(sent, request.Input...)
		mutex.Unlock()
		r.Body = io.NopCloser(bytes.NewReader(body))
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	env = append([]string{"OLLAMA_HOST=" + server.URL, "PLEAT_EMBED_MODEL=" + os.Getenv("PLEAT_TEST_EMBED_MODEL"), "PLEAT_EMBED_TIMEOUT=3m"}, env...)
	return newSandbox(t, env...), func() (texts []string) {
		mutex.Lock()
		defer mutex.Unlock()
		texts, sent = sent, nil
		return texts
	}
}

func TestRealOllamaFindsAParaphrase(t *testing.T) {
	t.Parallel()
	s, sent := realOllama(t, "PLEAT_INDEX=background")
	const job = `seq -f "compiled unit %g" $0; echo "DB_PASSWORD=tulip-$0-lily"; echo "payment card was declined"; seq -f "removed folder %g" 3000`
	ref := refIn(s.succeed("wrap", "--", "sh", "-c", job, "3000"))
	s.awaitDerived("vectors-v*[^k]", 1)
	if texts := sent(); len(texts) != 4 || strings.Contains(strings.Join(texts, " "), "tulip") {
		t.Errorf("the indexer sent %q", texts)
	}
	const question = "did the bank turn down a purchase"
	if answer := s.succeed("expand-ref", ref, "--prompt", question); !strings.Contains(answer, "3002:payment card") || strings.Contains(answer, "full text") {
		t.Errorf("got %q", answer)
	}
	s.succeed("wrap", "--", "sh", "-c", job, "3100")
	s.awaitDerived("vectors-v*[^k]", 2)
	if texts := sent(); len(texts) != 1 {
		t.Errorf("a question and a rerun sent %q", texts)
	}
	if answer, status := s.output("expand-ref", ref, "--prompt", "which violin sonata was played"); status != 1 {
		t.Errorf("got %q", answer)
	}
	s.succeed("doctor")
	s.env = append(s.env, "PLEAT_EMBED_MODEL=")
	if answer, status := s.output("expand-ref", ref, "--prompt", question); status != 1 {
		t.Errorf("words alone answer %q", answer)
	}
}

func TestRealOllamaLacksTheModel(t *testing.T) {
	t.Parallel()
	s, _ := realOllama(t, "PLEAT_EMBED_MODEL=absent")
	name, _ := s.logNumbered(1)
	if answer := s.succeed("read", name, "--prompt", "linker"); !strings.Contains(answer, "2001:error") || !strings.Contains(answer, "run: ollama pull absent") {
		t.Errorf("got %q", answer)
	}
}
