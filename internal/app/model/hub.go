package model

import (
	"cmp"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/pleat/pleat/internal/ask/words"
)

const (
	// maxDownloadBytes is above the size of any model whose embeddings can be read.
	maxDownloadBytes = 4 << 30
	// The hub gives only the hash of a whole file. This is the SHA-256 of the default
	// model's as far as the end of its embeddings, so the other half need not be fetched.
	defaultStartSum   = "caee429adb8665fb622c4c529f352c24c6a92050d1f0a752e0b19dda743ffe4c"
	defaultStartBytes = 47_689_880
	defaultFileBytes  = 90_868_376
)

// A hub downloads the files of one model.
type hub struct {
	Pull
	ctx    context.Context
	name   Name
	commit string
}

func advise(format string, args ...any) error { return adviceError{fmt.Errorf(format, args...)} }

func (h *hub) open(file string) (words.File, error) {
	ctx, cancel := context.WithCancelCause(h.ctx)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, endpoint()+"/"+string(h.name)+"/resolve/main/"+file, nil)
	if err != nil || request.URL.Host == "" {
		cancel(nil)
		return nil, advise("HF_ENDPOINT is not an address; write it like https://hub.example")
	}
	d := &download{hub: h, ctx: ctx, cancel: cancel, file: file, host: request.URL.Host}
	d.stall = time.AfterFunc(stallLimit(), func() {
		cancel(advise("%s sent nothing for %s; try again, or raise HF_HUB_DOWNLOAD_TIMEOUT", d.host, stallLimit()))
	})
	if err := d.start(request); err != nil {
		_ = d.Close()
		return nil, err
	}
	return d, nil
}

// A download is one file as it arrives.
type download struct {
	*hub
	ctx        context.Context
	cancel     context.CancelCauseFunc
	stall      *time.Timer
	file, host string

	body       io.ReadCloser
	size, read int64
	// want is the hub's checksum of the file in hex, or "".
	want string
	sum  hash.Hash
}

func (d *download) start(request *http.Request) error {
	// Compression would hide the size, and a cache may then change the ETag.
	request.Header.Set("Accept-Encoding", "identity")
	request.Header.Set("User-Agent", "pleat")
	if token := token(); token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, facts, err := d.send(request) //nolint:bodyclose // Close does
	if err != nil {
		return d.explain(err)
	}
	d.body, d.size = response.Body, response.ContentLength
	if err := d.checkStatus(response); err != nil {
		return err
	}
	// The hub's own client asks with HEAD, and some mirrors describe a file only then.
	if etagIn(facts) == "" {
		head := request.Clone(d.ctx)
		head.Method = http.MethodHead
		if response, facts, err = d.send(head); err != nil {
			return d.explain(err)
		}
		if _ = response.Body.Close(); response.StatusCode != http.StatusOK {
			facts = nil
		}
	}
	commit := facts.Get("X-Repo-Commit")
	if d.commit != "" && commit != "" && commit != d.commit {
		return advise("the model changed during the download; try again")
	}
	d.commit = cmp.Or(commit, d.commit)
	d.expect(etagIn(facts))
	return nil
}

func etagIn(facts http.Header) string { return cmp.Or(facts.Get("X-Linked-Etag"), facts.Get("ETag")) }

// send also returns the headers in which the hub describes the file. For a large
// one they are in a redirect to another host, whose own ETag means something else.
func (d *download) send(request *http.Request) (response *http.Response, facts http.Header, err error) {
	client := http.Client{CheckRedirect: func(next *http.Request, via []*http.Request) error {
		const mostRedirects = 10
		if len(via) > mostRedirects {
			return errors.New("there are too many redirects")
		}
		if next.URL.Host != d.host || next.URL.Scheme != request.URL.Scheme {
			next.Header.Del("Authorization")
		}
		if facts == nil && (next.URL.Host != d.host || next.Response.Header.Get("X-Linked-Etag") != "") {
			facts = next.Response.Header
		}
		return nil
	}}
	if response, err = client.Do(request); err == nil && facts == nil {
		facts = response.Header
	}
	return response, facts, err
}

func (d *download) checkStatus(response *http.Response) error {
	switch status := response.StatusCode; {
	case status == http.StatusNotFound && response.Header.Get("X-Error-Code") != "RepoNotFound":
		return fs.ErrNotExist
	case status == http.StatusNotFound, status == http.StatusUnauthorized, status == http.StatusForbidden:
		return advise("%s has no such model, or keeps it private (status %d); check its name, and HF_TOKEN", d.host, status)
	case status != http.StatusOK:
		return advise("%s answered with status %d; try again later", d.host, status)
	case d.size > maxDownloadBytes:
		return d.tooLarge()
	}
	return nil
}

func (d *download) tooLarge() error {
	return advise("%s is larger than %d GiB; pull a smaller model", d.file, maxDownloadBytes>>30)
}

// expect reads an ETag: the SHA-256 of a large file, or git's name for a small one.
func (d *download) expect(etag string) {
	etag = strings.ToLower(strings.Trim(strings.TrimPrefix(etag, "W/"), `"`))
	d.sum = sha256.New()
	switch sum, err := hex.DecodeString(etag); {
	case err == nil && len(sum) == sha256.Size:
		d.want = etag
	case err == nil && len(sum) == sha1.Size && d.size >= 0:
		d.want, d.sum = etag, sha1.New()
		_, _ = fmt.Fprintf(d.sum, "blob %d\x00", d.size)
	}
}

func (d *download) explain(err error) error {
	if cause := context.Cause(d.ctx); cause != nil {
		return cause
	}
	// The URL may be a signed one.
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	return advise("the download from %s failed (%w); check the network and HF_ENDPOINT, or use --from DIR", d.host, err)
}

func (d *download) Size() int64 { return d.size }

func (d *download) Read(p []byte) (int, error) {
	n, err := d.body.Read(p)
	d.stall.Reset(stallLimit())
	d.sum.Write(p[:n])
	if d.read += int64(n); d.file == words.WeightsFile && !isSet("HF_HUB_DISABLE_PROGRESS_BARS") {
		total := d.size
		if total == defaultFileBytes && d.read <= defaultStartBytes {
			total = defaultStartBytes
		}
		d.Progress(d.read, max(total, d.read))
	}
	switch {
	case d.read > maxDownloadBytes:
		return n, d.tooLarge()
	case err != nil && !errors.Is(err, io.EOF):
		return n, d.explain(err)
	}
	return n, err
}

func (d *download) Verify() error {
	got := func() string { return hex.EncodeToString(d.sum.Sum(nil)) }
	if got() == defaultStartSum {
		return nil
	}
	if d.want == "" {
		d.Warn(fmt.Errorf("%s gave no checksum for %s, so only its form was checked", d.host, d.file))
		return nil
	}
	if _, err := io.Copy(io.Discard, d); err != nil {
		return err
	}
	if got() != d.want {
		return advise("it does not match its checksum on the hub; try again")
	}
	return nil
}

func (d *download) Close() error {
	d.stall.Stop()
	defer d.cancel(nil)
	if d.body == nil {
		return nil
	}
	return d.body.Close()
}
