// Package remote shares blobs between machines through an S3 bucket.
// docs/sharing.md describes the objects, which every later release will read.
package remote

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/internal/app/pipeline"
	"github.com/pleat/pleat/internal/app/scrub"
)

// A Remote joins a pipeline's stash to the bucket in its settings. It is safe
// for concurrent use.
type Remote struct {
	local *pipeline.Pipeline
	open  func() (*bucket, error)
	// notify is told what the user should know about a fetch that succeeded.
	notify func(...error)
}

// New reads no AWS setting and connects nowhere until the Remote is used.
func New(local *pipeline.Pipeline, notify func(...error)) *Remote {
	return &Remote{local: local, notify: notify, open: sync.OnceValues(func() (*bucket, error) {
		return openBucket(local.Settings.Remote, local.Settings.RemoteTimeout)
	})}
}

// Address returns the remote as s3://bucket/prefix, or why it cannot be used.
func (r *Remote) Address() (string, error) {
	b, err := r.open()
	if err != nil {
		return "", err
	}
	return b.String(), nil
}

// sum returns the name that data has in a stash, and so in the bucket.
func sum(data []byte) cas.Digest { return cas.Open("", cas.Limits{}).Sum(data) }

// An output is a blob and its runs, after today's redaction.
type output struct {
	data []byte
	runs []cas.Run
	// values and changedRuns count what only today's redaction found.
	values, changedRuns int
}

func (r *Remote) mask(data []byte, runs ...cas.Run) output {
	o := output{runs: slices.Clone(runs)}
	o.data, o.values, o.changedRuns = (&scrub.Scrubber{Redactor: r.local.RedactorIn}).Mask(data, o.runs)
	return o
}

// lastRun is the run that travels with a blob. It loses its folder, which means
// nothing on another machine and often names a person.
func (o output) lastRun() (last cas.Run) {
	if len(o.runs) > 0 {
		last = o.runs[len(o.runs)-1]
	}
	last.Dir = ""
	return last
}

// spelledOut completes a ref that the local stash knows, so that it cannot
// match somebody else's blob in the bucket.
func (r *Remote) spelledOut(ref cas.Ref) cas.Ref {
	for _, store := range r.local.Stash.Stores() {
		if d, ok := store.Expand(ref); ok {
			return d.Ref()
		}
	}
	return ref
}

// maxHops is one redirect for each change of the redaction rules between pushes.
const maxHops = 16

// trail returns the objects that ref leads through. It ends with a blob, unless
// that has expired, and is empty if the bucket does not know ref. A blob goes
// before a redirect of the same name, because only the blob can be verified.
func (b *bucket) trail(ref cas.Ref) (trail []object, _ error) {
	for range maxHops {
		found, err := b.find(ref)
		if err != nil || len(found) == 0 {
			return trail, err
		}
		if trail = append(trail, found[0]); found[0].suffix == blobSuffix {
			return trail, nil
		}
		target, err := b.target(found[0])
		if err != nil || slices.Contains(trail, object{target, movedSuffix}) {
			return trail, err
		}
		ref = target.Ref()
	}
	return trail, nil
}

// target reads a redirect. One that is garbled leads to a blob that does not exist.
func (b *bucket) target(redirect object) (cas.Digest, error) {
	text, err := b.get(redirect, maxHeaderBytes)
	d, _ := cas.ParseDigest(strings.TrimSpace(string(text)))
	return d, err
}

func unknown(ref cas.Ref, where string) error {
	return fmt.Errorf("ref %s is %w %s", ref, cas.ErrUnknown, where)
}
