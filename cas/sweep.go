package cas

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

const (
	tempFolder  = "tmp"
	cacheFolder = "cache"
	// abandonedAfter is far longer than any live writer leaves a file untouched.
	abandonedAfter = 10 * time.Minute
	// tombstoneLife is how long an evicted ref reads as expired, not unknown.
	tombstoneLife = 30 * 24 * time.Hour
	// A full store is swept to this share of its limit, so that the next put
	// does not sweep again.
	sweepToPercent = 90
)

// Swept says what a sweep did.
type Swept struct {
	Blobs      int
	FreedBytes int64
	KeptBytes  int64
}

// Sweep evicts what the limits no longer allow, the least recently used first,
// and removes what killed processes left. It waits for a sweep under way.
func (s *Store) Sweep() (Swept, error) { return s.sweep(Digest{}, true) }

// An item is what a sweep evicts as one: a blob with its sidecars, or a cache file.
type item struct {
	digest    Digest
	cacheFile string
	bytes     int64
	lastUse   time.Time
}

type sweeper struct {
	*Store
	started time.Time
	items   []item
	result  Swept
}

func (s *Store) sweep(spare Digest, wait bool) (Swept, error) {
	if _, err := os.Stat(s.root); s.archive || os.IsNotExist(err) {
		return Swept{}, nil
	}
	lock := flock.New(filepath.Join(s.root, "sweep.lock"))
	defer func() { _ = lock.Close() }()
	if wait {
		if err := lock.Lock(); err != nil {
			return Swept{}, err
		}
	} else if locked, err := lock.TryLock(); !locked {
		return Swept{}, err
	}
	s.Salvage()
	// Reset first, so that what others put during the walk is still counted.
	// On a full disk that fails, and evicting is all the more useful.
	_ = s.resetUsage(0)
	w := sweeper{Store: s, started: s.now()}
	w.sweepTemp(wait)
	w.result.KeptBytes += treeBytes(s.spoolDir(Ref{}))
	eachFile(s.CacheDir(), func(path string, info fs.FileInfo) {
		w.add(item{cacheFile: path, bytes: info.Size(), lastUse: info.ModTime()}, path, true)
	})
	if err := s.eachFamily(func(d Digest, suffixes []string) { w.survey(d, suffixes, d == spare) }); err != nil {
		return Swept{}, err
	}
	w.evict()
	s.addUsage(w.result.KeptBytes)
	return w.result, nil
}

// sweepTemp goes by process ids only when asked to, since they mean nothing
// across containers that share a stash.
func (w *sweeper) sweepTemp(byOwner bool) {
	dir := filepath.Join(w.root, tempFolder)
	names, _ := readNames(dir)
	for _, name := range names {
		path := filepath.Join(dir, name)
		abandoned := w.older(path, abandonedAfter) || byOwner && ownerEnded(name)
		if size := treeBytes(path); abandoned && os.RemoveAll(path) == nil {
			w.result.FreedBytes += size
		} else {
			w.result.KeptBytes += size
		}
	}
}

func ownerEnded(name string) bool {
	owner, _, _ := strings.Cut(name, "-")
	pid, err := strconv.Atoi(owner)
	if err != nil || pid <= 0 {
		return false
	}
	process, err := os.FindProcess(pid)
	if err != nil {
		return true
	}
	defer func() { _ = process.Release() }()
	return errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}

// older also holds for a time far in the future, which a clock set back leaves.
func (s *Store) older(path string, age time.Duration) bool {
	info, err := os.Lstat(path)
	return err == nil && s.now().Sub(info.ModTime()).Abs() > age
}

func (w *sweeper) survey(d Digest, suffixes []string, spared bool) {
	path := w.Path(d)
	entry, exists := w.entry(d, suffixes)
	if !exists {
		w.sweepRemains(d, suffixes)
		return
	}
	size := entry.Bytes
	for _, suffix := range suffixes {
		if suffix == runsSuffix || suffix == derivedSuffix {
			size += treeBytes(path + suffix)
		}
	}
	w.add(item{digest: d, bytes: size, lastUse: entry.LastUse}, path, !entry.Pinned && !spared)
}

func (w *sweeper) add(it item, path string, evictable bool) {
	w.result.KeptBytes += it.bytes
	switch {
	case it.lastUse.After(w.now()):
		w.touch(path) // or it would outlive everything that is really newer
	case evictable:
		w.items = append(w.items, it)
	}
}

// sweepRemains clears what is left beside a blob that no longer exists.
func (w *sweeper) sweepRemains(d Digest, suffixes []string) {
	for _, suffix := range suffixes {
		path, stale := w.Path(d)+suffix, false
		switch suffix {
		case goneSuffix:
			stale = w.older(path, tombstoneLife)
		case movedSuffix:
			_, err := w.follow(d, d.Ref())
			stale = err != nil && w.older(path, tombstoneLife)
		case runsSuffix, pinSuffix, pushedSuffix, derivedSuffix:
			stale = !w.marked(d, "")
		}
		if stale {
			_ = os.RemoveAll(path)
		}
	}
}

func (w *sweeper) evict() {
	slices.SortFunc(w.items, func(a, b item) int { return a.lastUse.Compare(b.lastUse) })
	limit := w.limits.MaxDirBytes
	full := limit > 0 && w.result.KeptBytes > limit
	for _, it := range w.items {
		var why string
		switch {
		case w.limits.TTL > 0 && w.started.Sub(it.lastUse) > w.limits.TTL:
			why = "it went unused for too long and was evicted"
		case full && w.result.KeptBytes > limit/100*sweepToPercent:
			why = "the stash was full and it was evicted"
		default:
			return
		}
		if it.cacheFile != "" && os.Remove(it.cacheFile) == nil || it.cacheFile == "" && w.evictBlob(it, why) {
			w.result.KeptBytes -= it.bytes
			w.result.FreedBytes += it.bytes
		}
	}
}

// evictBlob removes a blob unless it was used, put again or pinned since the survey.
func (w *sweeper) evictBlob(it item, why string) bool {
	path := w.Path(it.digest)
	unused := func(path string) bool {
		info, err := os.Lstat(path)
		return err == nil && info.ModTime().Equal(it.lastUse) && it.lastUse.Before(w.started)
	}
	if !unused(path) || w.marked(it.digest, pinSuffix) {
		return false
	}
	// A put may land between that check and the removal. Moving the file aside
	// and looking again lets its blob be put back.
	aside := filepath.Join(w.root, tempFolder, fmt.Sprintf("%d-evict-%s", os.Getpid(), it.digest))
	w.leaveTombstone(it.digest, why)
	if os.Rename(path, aside) != nil {
		return false
	}
	if !unused(aside) {
		_ = os.Rename(aside, path)
		return false
	}
	_ = os.Remove(aside)
	_ = w.removeSidecars(it.digest)
	w.result.Blobs++
	return true
}
