package remote

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go"

	"github.com/pleat/pleat/cas"
)

// A bucket moves objects, each request under a watchdog.
type bucket struct {
	address
	aws     awsSettings
	timeout time.Duration
	// learntRegion is the one that the bucket named, if the settings name none.
	learntRegion atomic.Pointer[string]
}

func openBucket(remote string, timeout time.Duration) (*bucket, error) {
	b := &bucket{timeout: timeout}
	var err error
	if b.address, err = parseAddress(remote); err != nil {
		return nil, err
	}
	b.aws, err = loadAWS()
	return b, err
}

func (b *bucket) key(o object) *string { return new(b.folder() + o.name()) }

// find returns the objects of the one digest that starts with ref, a blob first.
func (b *bucket) find(ref cas.Ref) ([]object, error) {
	found, err := call(b, func(ctx context.Context, client *s3.Client, _ *exchange) (found []object, _ error) {
		pages := s3.NewListObjectsV2Paginator(client, &s3.ListObjectsV2Input{Bucket: &b.bucket, Prefix: new(b.folder() + ref.String()), Delimiter: new("/")})
		for pages.HasMorePages() {
			page, err := pages.NextPage(ctx)
			if err != nil {
				return nil, err
			}
			if page.Name == nil && page.IsTruncated == nil {
				return nil, errNotS3
			}
			for _, listed := range page.Contents {
				o, ok := parseObject(strings.TrimPrefix(aws.ToString(listed.Key), b.folder()))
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
const sizeKey = "pleat-size"

// A presence is what is known of an object without reading it.
type presence struct {
	exists, intact bool
	age            time.Duration
}

func (b *bucket) stat(o object) (presence, error) {
	return call(b, func(ctx context.Context, client *s3.Client, _ *exchange) (presence, error) {
		info, err := client.HeadObject(ctx, &s3.HeadObjectInput{Bucket: &b.bucket, Key: b.key(o)})
		switch status := statusOf(err); {
		// A refusal has no body here, and credentials that may only write get one too. The upload will tell.
		case status >= http.StatusBadRequest && status <= http.StatusNotFound:
			return presence{}, nil
		case err != nil:
			return presence{}, err
		case info.LastModified == nil:
			return presence{}, errNotS3
		}
		return presence{true, info.Metadata[sizeKey] == strconv.FormatInt(aws.ToInt64(info.ContentLength), 10), time.Since(*info.LastModified)}, nil
	})
}

// put writes an object in one request, so that it appears whole or not at all.
func (b *bucket) put(o object, content []byte, progress Progress) error {
	_, err := call(b, func(ctx context.Context, client *s3.Client, e *exchange) (*s3.PutObjectOutput, error) {
		e.progress = progress
		reply, err := client.PutObject(ctx, &s3.PutObjectInput{
			Bucket: &b.bucket, Key: b.key(o), Body: bytes.NewReader(content), Metadata: map[string]string{sizeKey: strconv.Itoa(len(content))},
		})
		if errors.Is(err, syscall.ECONNRESET) || errors.Is(err, syscall.EPIPE) || errors.Is(err, net.ErrClosed) {
			err = cmp.Or(b.refusal(ctx, client, e, o), err)
		}
		return reply, err
	})
	return err
}

// refusal asks for one byte, to learn whether the server turns the credentials down. A server
// that does so during an upload may hang up before its answer can be read.
func (b *bucket) refusal(ctx context.Context, client *s3.Client, e *exchange, o object) error {
	reply, err := client.GetObject(ctx, &s3.GetObjectInput{Bucket: &b.bucket, Key: b.key(o), Range: new("bytes=0-0")})
	if err == nil {
		_ = reply.Body.Close()
	}
	answer, answered := errors.AsType[smithy.APIError](err)
	if !answered || statusOf(err) != http.StatusForbidden || e.signed && answer.ErrorCode() == "AccessDenied" { // they may be for writing only
		return nil
	}
	return err
}

// get returns an object, or cas.ErrTooLarge if it has more than limit bytes.
func (b *bucket) get(o object, limit int64) ([]byte, error) {
	return call(b, func(ctx context.Context, client *s3.Client, e *exchange) ([]byte, error) {
		reply, err := client.GetObject(ctx, &s3.GetObjectInput{Bucket: &b.bucket, Key: b.key(o)})
		if err != nil {
			return nil, err
		}
		defer func() { _ = reply.Body.Close() }()
		if aws.ToInt64(reply.ContentLength) > limit {
			return nil, cas.ErrTooLarge
		}
		return io.ReadAll(io.TeeReader(io.LimitReader(reply.Body, limit), e.dog))
	})
}

// getRun returns the run in a blob's header, without the rest of the object.
func (b *bucket) getRun(d cas.Digest) (cas.Run, error) {
	return call(b, func(ctx context.Context, client *s3.Client, e *exchange) (cas.Run, error) {
		reply, err := client.GetObject(ctx, &s3.GetObjectInput{
			Bucket: &b.bucket, Key: b.key(object{d, blobSuffix}), Range: new(fmt.Sprintf("bytes=0-%d", headBytes-1)),
		})
		if err != nil {
			return cas.Run{}, err
		}
		defer func() { _ = reply.Body.Close() }()
		head, err := io.ReadAll(io.TeeReader(io.LimitReader(reply.Body, headBytes), e.dog))
		return decodeRun(head), err
	})
}

func (b *bucket) remove(o object) error {
	_, err := call(b, func(ctx context.Context, client *s3.Client, _ *exchange) (*s3.DeleteObjectOutput, error) {
		return client.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: &b.bucket, Key: b.key(o)})
	})
	return err
}
