package remote

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"

	"github.com/pleat/pleat/cas"
)

// A bucket moves objects, each request under a watchdog.
type bucket struct {
	address
	aws     awsSettings
	client  *minio.Client
	timeout time.Duration
}

func openBucket(remote string, timeout time.Duration) (*bucket, error) {
	b := &bucket{timeout: timeout}
	var err error
	if b.address, err = parseAddress(remote); err != nil {
		return nil, err
	}
	if b.aws, err = loadAWS(); err != nil {
		return nil, err
	}
	b.client, err = b.aws.newClient()
	return b, err
}

// call makes a request, and words its failure for the user.
func call[T any](b *bucket, request func(context.Context, *watchdog) (T, error)) (T, error) {
	value, err := watch(b.timeout, func(ctx context.Context, dog *watchdog) (none T, _ error) {
		if _, err := b.client.GetCreds(); err != nil {
			return none, credentialsError{err}
		}
		return request(ctx, dog)
	})
	if err != nil && !errors.Is(err, cas.ErrTooLarge) {
		err = unavailableError{b.explain(err)}
	}
	return value, err
}

// find returns the objects of the one digest that starts with ref, a blob first.
func (b *bucket) find(ref cas.Ref) ([]object, error) {
	found, err := call(b, func(ctx context.Context, _ *watchdog) (found []object, _ error) {
		options := minio.ListObjectsOptions{Prefix: b.folder() + ref.String(), FetchOwner: new(false)}
		for listed := range b.client.ListObjectsIter(ctx, b.bucket, options) {
			if listed.Err != nil {
				return nil, listed.Err
			}
			o, ok := parseObject(strings.TrimPrefix(listed.Key, b.folder()))
			switch {
			case !ok || !strings.HasPrefix(o.name(), ref.String()):
			case len(found) > 0 && o.digest != found[0].digest:
				return []object{found[0], o}, nil // the other pages cannot make it less ambiguous
			case o.suffix == blobSuffix:
				found = append([]object{o}, found...)
			default:
				found = append(found, o)
			}
		}
		return found, nil
	})
	if len(found) == 2 && found[0].digest != found[1].digest {
		first, second := found[0].digest.String(), found[1].digest.String()
		digits := 12
		for first[:digits] == second[:digits] {
			digits++
		}
		return nil, fmt.Errorf("ref %s is %w: in %s it starts several blobs, such as %s and %s", ref, cas.ErrAmbiguous, b, first[:digits], second[:digits])
	}
	return found, err
}

// sizeKey is metadata that repeats an object's size. One that something else
// overwrote or cut short no longer matches it, so the next push replaces it.
const sizeKey = "Pleat-Size"

// A presence is what is known of an object without reading it.
type presence struct {
	exists, intact bool
	age            time.Duration
}

func (b *bucket) stat(o object) (presence, error) {
	return call(b, func(ctx context.Context, _ *watchdog) (presence, error) {
		info, err := b.client.StatObject(ctx, b.bucket, b.folder()+o.name(), minio.StatObjectOptions{})
		// A refusal has no body here, and credentials that may only write get one too. The upload will tell.
		if status := minio.ToErrorResponse(err).StatusCode; status >= http.StatusBadRequest && status <= http.StatusNotFound {
			return presence{}, nil
		}
		return presence{true, info.UserMetadata[sizeKey] == strconv.FormatInt(info.Size, 10), time.Since(info.LastModified)}, err
	})
}

// put writes an object in one request, so that it appears whole or not at all.
func (b *bucket) put(o object, content []byte, progress Progress) error {
	_, err := call(b, func(ctx context.Context, dog *watchdog) (minio.UploadInfo, error) {
		body := &upload{content: bytes.NewReader(content), dog: dog, progress: progress}
		return b.client.PutObject(ctx, b.bucket, b.folder()+o.name(), body, int64(len(content)), minio.PutObjectOptions{
			DisableMultipart: true, UserMetadata: map[string]string{sizeKey: strconv.Itoa(len(content))},
		})
	})
	return err
}

// An upload is a request body that reports how far it has been read.
type upload struct {
	content  *bytes.Reader
	dog      *watchdog
	progress Progress
}

func (u *upload) Read(p []byte) (int, error) {
	n, err := io.TeeReader(u.content, u.dog).Read(p)
	if u.progress != nil {
		u.progress(u.content.Size()-int64(u.content.Len()), u.content.Size())
	}
	return n, err
}

// Seek lets a failed request be sent again.
func (u *upload) Seek(offset int64, whence int) (int64, error) { return u.content.Seek(offset, whence) }

// get returns an object, or cas.ErrTooLarge if it has more than limit bytes.
func (b *bucket) get(o object, limit int64) ([]byte, error) {
	return call(b, func(ctx context.Context, dog *watchdog) ([]byte, error) {
		body, info, _, err := minio.Core{Client: b.client}.GetObject(ctx, b.bucket, b.folder()+o.name(), minio.GetObjectOptions{})
		if err != nil {
			return nil, err
		}
		defer func() { _ = body.Close() }()
		if info.Size > limit {
			return nil, cas.ErrTooLarge
		}
		return io.ReadAll(io.TeeReader(io.LimitReader(body, limit), dog))
	})
}

// getRun returns the run in a blob's header, without the rest of the object.
func (b *bucket) getRun(d cas.Digest) (cas.Run, error) {
	return call(b, func(ctx context.Context, dog *watchdog) (cas.Run, error) {
		var options minio.GetObjectOptions
		_ = options.SetRange(0, headBytes-1) // a valid range
		body, _, _, err := minio.Core{Client: b.client}.GetObject(ctx, b.bucket, b.folder()+object{d, blobSuffix}.name(), options)
		if err != nil {
			return cas.Run{}, err
		}
		defer func() { _ = body.Close() }()
		head, err := io.ReadAll(io.TeeReader(io.LimitReader(body, headBytes), dog))
		return decodeRun(head), err
	})
}

func (b *bucket) remove(o object) error {
	_, err := call(b, func(ctx context.Context, _ *watchdog) (struct{}, error) {
		return struct{}{}, b.client.RemoveObject(ctx, b.bucket, b.folder()+o.name(), minio.RemoveObjectOptions{})
	})
	return err
}
