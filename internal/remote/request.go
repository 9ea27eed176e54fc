package remote

import (
	"bytes"
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"io"
	"net/http"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/pleat/pleat/cas"
)

// An exchange is the HTTP client of one call. It sees what the SDK's errors leave out.
type exchange struct {
	next     aws.HTTPClient
	dog      *watchdog
	progress Progress

	signed bool
	// region is the one that the request was for, and bucketRegion any that a refusal named.
	region, bucketRegion string
}

func (e *exchange) wrongRegion() bool { return e.bucketRegion != "" && e.bucketRegion != e.region }

// call makes a request under a watchdog, and words its failure for the user.
func call[T any](b *bucket, request func(context.Context, *s3.Client, *exchange) (T, error)) (T, error) {
	value, err := watch(b.timeout, func(ctx context.Context, dog *watchdog) (value T, _ error) {
		keys, err := b.aws.identity.keys(ctx)
		if err != nil {
			return value, b.explainCredentials(err)
		}
		client, e := b.connect(keys, dog)
		value, err = request(ctx, client, e)
		if b.aws.region == "" && e.wrongRegion() {
			b.learntRegion.Store(&e.bucketRegion)
			client, e = b.connect(keys, dog)
			value, err = request(ctx, client, e)
		}
		if err != nil && !errors.Is(err, cas.ErrTooLarge) {
			err = b.explain(err, e)
		}
		return value, err
	})
	if errors.Is(err, errStalled) {
		err = b.explainStall()
	}
	if err != nil && !errors.Is(err, cas.ErrTooLarge) {
		err = unavailableError{err}
	}
	return value, err
}

func (b *bucket) connect(keys aws.Credentials, dog *watchdog) (*s3.Client, *exchange) {
	options := b.aws.client.Options()
	if learnt := b.learntRegion.Load(); learnt != nil {
		options.Region = *learnt
	}
	if keys.HasKeys() {
		options.Credentials = credentials.StaticCredentialsProvider{Value: keys}
	}
	e := &exchange{next: options.HTTPClient, dog: dog, signed: keys.HasKeys(), region: options.Region}
	options.HTTPClient = e
	return s3.New(options), e
}

func (e *exchange) Do(request *http.Request) (*http.Response, error) {
	if request.Body != nil && request.ContentLength > 0 {
		request.Body = &upload{ReadCloser: request.Body, exchange: e, size: request.ContentLength}
	}
	response, err := e.next.Do(request)
	if err == nil && response.StatusCode >= http.StatusMultipleChoices {
		e.bucketRegion = cmp.Or(response.Header.Get("X-Amz-Bucket-Region"), peekRegion(response))
	}
	return response, err
}

// maxRefusalBytes is many times what S3 writes.
const maxRefusalBytes = 64 << 10

// peekRegion returns any region in the body of a refusal, which stays readable.
func peekRegion(response *http.Response) string {
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxRefusalBytes)) // the status still tells
	_ = response.Body.Close()
	response.Body = io.NopCloser(bytes.NewReader(body))
	var refusal struct{ Region string }
	_ = xml.Unmarshal(body, &refusal)
	return refusal.Region
}

// An upload is a request body that reports how far it has been sent.
type upload struct {
	io.ReadCloser
	*exchange
	sent, size int64
}

func (u *upload) Read(p []byte) (int, error) {
	n, err := io.TeeReader(u.ReadCloser, u.dog).Read(p)
	if u.sent += int64(n); u.progress != nil {
		u.progress(u.sent, u.size)
	}
	return n, err
}
