package model

import (
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pleat/pleat/internal/ask/words"
	"github.com/pleat/pleat/internal/testkit/fakemodel"
)

// A fakeHub answers as the hub does: a small file at once, and the weights by a redirect to another host.
type fakeHub struct {
	files fakemodel.Files
	// sendWeights is the other host.
	sendWeights http.HandlerFunc
}

func newHub(t *testing.T) *fakeHub {
	h := &fakeHub{files: fakemodel.New("walrus pinniped").Files()}
	h.sendWeights = func(w http.ResponseWriter, _ *http.Request) { send(w, h.files[words.WeightsFile]) }
	storage := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Error("the token went to another host")
		}
		w.Header().Set("ETag", strings.Repeat("0", 64))
		h.sendWeights(w, r)
	}))
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		model, file := path.Split(r.URL.Path)
		w.Header().Set("X-Repo-Commit", "c0ffee")
		switch data := h.files[file]; {
		case model != "/zoo/tiny/resolve/main/" || r.Header.Get("Authorization") != "Bearer let-me-in":
			w.WriteHeader(http.StatusUnauthorized)
		case data == nil:
			w.WriteHeader(http.StatusNotFound)
		case file == words.WeightsFile:
			w.Header().Set("X-Linked-Etag", fmt.Sprintf(`"%x"`, sha256.Sum256(data)))
			http.Redirect(w, r, storage.URL+"/weights?signature=private", http.StatusFound)
		default:
			w.Header().Set("ETag", fmt.Sprintf(`"%x"`, sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(data), data))))
			send(w, data)
		}
	}))
	t.Cleanup(storage.Close)
	t.Cleanup(hub.Close)
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "HF_") {
			t.Setenv(name, "")
		}
	}
	t.Setenv("HF_HOME", t.TempDir())
	t.Setenv("HF_ENDPOINT", hub.URL+"/")
	t.Setenv("HF_TOKEN", "let-me-in")
	return h
}

func send(w http.ResponseWriter, data []byte) {
	w.Header().Set("Content-Length", strconv.Itoa(len(data)))
	_, _ = w.Write(data)
}

func pullTiny(t *testing.T, s Shelf) (_ Model, downloaded int64, _ error) {
	pulled, err := s.Pull(t.Context(), Pull{
		Name: "zoo/tiny", Progress: func(done, _ int64) { downloaded = done },
		Warn: func(faults ...error) { t.Errorf("it warns: %v", faults) },
	})
	return pulled, downloaded, err
}

func TestPullFromTheHub(t *testing.T) {
	h, shelf := newHub(t), Shelf{dir: t.TempDir()}
	t.Setenv("HF_TOKEN", "")
	fakemodel.Files{"token": []byte("let-me-in\r\n")}.Save(t, os.Getenv("HF_HOME"))
	pulled, downloaded, err := pullTiny(t, shelf)
	if err != nil {
		t.Fatal(err)
	}
	if info, err := pulled.Check(); err != nil || info.Source != "c0ffee" || !pulled.InUse || downloaded != int64(len(h.files[words.WeightsFile])) {
		t.Errorf("got %+v and %+v after %d bytes; %v", pulled, info, downloaded, err)
	}
}

func TestFailedPullNamesItsCauseAndKeepsTheOldModel(t *testing.T) {
	sending := func(change func(weights []byte) []byte) func(*testing.T, *fakeHub) {
		return func(_ *testing.T, h *fakeHub) {
			h.sendWeights = func(w http.ResponseWriter, _ *http.Request) {
				send(w, change(slices.Clone(h.files[words.WeightsFile])))
			}
		}
	}
	for want, spoil := range map[string]func(*testing.T, *fakeHub){
		"does not match its checksum":   sending(func(data []byte) []byte { data[len(data)-1]++; return data }),
		"cut short":                     sending(func(data []byte) []byte { return data[:len(data)/2] }),
		"check its name, and HF_TOKEN":  func(t *testing.T, _ *fakeHub) { t.Setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1") },
		"HF_ENDPOINT is not an address": func(t *testing.T, _ *fakeHub) { t.Setenv("HF_ENDPOINT", "mirror") },
		"HF_HUB_OFFLINE is set":         func(t *testing.T, _ *fakeHub) { t.Setenv("HF_HUB_OFFLINE", "1") },
		"there is no model.safetensors": func(_ *testing.T, h *fakeHub) { delete(h.files, words.WeightsFile) },
		"status 503": func(_ *testing.T, h *fakeHub) {
			h.sendWeights = func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) }
		},
		"check the network": func(_ *testing.T, h *fakeHub) {
			h.sendWeights = func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
		},
		"raise HF_HUB_DOWNLOAD_TIMEOUT": func(t *testing.T, h *fakeHub) {
			t.Setenv("HF_HUB_DOWNLOAD_TIMEOUT", "0.05")
			h.sendWeights = func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
		},
	} {
		t.Run(want, func(t *testing.T) {
			h, shelf := newHub(t), Shelf{dir: t.TempDir()}
			old, _, err := pullTiny(t, shelf)
			if err != nil {
				t.Fatal(err)
			}
			spoil(t, h)
			if _, _, err := pullTiny(t, shelf); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "signature") {
				t.Errorf("got %v", err)
			}
			left, _ := os.ReadDir(shelf.dir)
			if _, err := old.Check(); err != nil || len(left) != 1 {
				t.Errorf("it left %v; %v", left, err)
			}
		})
	}
}

func TestOfflinePullReadsTheHubsCache(t *testing.T) {
	h := newHub(t)
	t.Setenv("HF_HUB_OFFLINE", "1")
	cache := filepath.Join(os.Getenv("HF_HOME"), "hub", "models--zoo--tiny")
	h.files.Save(t, filepath.Join(cache, "snapshots", "c0ffee"))
	fakemodel.Files{"main": []byte("c0ffee")}.Save(t, filepath.Join(cache, "refs"))
	if _, downloaded, err := pullTiny(t, Shelf{dir: t.TempDir()}); err != nil || downloaded > 0 {
		t.Errorf("it downloaded %d bytes; %v", downloaded, err)
	}
}

func TestNameIsSafeInAPathAndAURL(t *testing.T) {
	for _, text := range []string{"", "..", "../up", "a/b/c", "/root", "a--b", "a b", `a\b`, "a?b", ".hidden", "https://hub.example/a"} {
		if name, err := ParseName(text); err == nil {
			t.Errorf("%q passes as %q", text, name)
		}
	}
}
