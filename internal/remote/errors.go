package remote

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os/exec"
	"strings"

	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

type unavailableError struct{ error }

var errNotS3 = errors.New("the answer is not that of an S3 server")

// Unavailable reports whether err is a fault of the remote, not of one ref.
func Unavailable(err error) bool {
	_, ok := errors.AsType[unavailableError](err)
	return ok
}

// explain names the cause of a failed request, and the next move.
func (b *bucket) explain(err error, e *exchange) error {
	status, code, server := statusOf(err), "", b.aws.server
	if refusal, ok := errors.AsType[smithy.APIError](err); ok {
		code = refusal.ErrorCode()
	}
	refused := status == http.StatusForbidden || status == http.StatusUnauthorized ||
		code == "ExpiredToken" || code == "InvalidToken" // Amazon answers these with 400
	switch {
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return fmt.Errorf("the certificate of %s is not trusted; check AWS_ENDPOINT_URL, or name your CA in AWS_CA_BUNDLE", server)
	case status == 0:
		return fmt.Errorf("the connection to %s at %s failed: %s; check the network and AWS_ENDPOINT_URL", b, server, rootCause(err))
	case code == "NoSuchBucket":
		return fmt.Errorf("the bucket %s does not exist at %s; create it, or check PLEAT_REMOTE", b.bucket, server)
	case e.wrongRegion():
		return fmt.Errorf("%s is not in the region %s; set AWS_REGION=%.40s", b, e.region, oneLine(e.bucketRegion))
	case refused && !e.signed:
		return fmt.Errorf("%s needs credentials, and none were found; set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY", b)
	case refused:
		return fmt.Errorf("%s refused the credentials from %s (%.40s); check them and the bucket's policy", b, b.aws.identity.source, oneLine(code))
	}
	return fmt.Errorf("%s at %s answered %d, %q; try again, or check AWS_ENDPOINT_URL", b, server, status, rootCause(err))
}

func (b *bucket) explainStall() error {
	return fmt.Errorf("%s at %s timed out, with no progress for %s; try again, or raise PLEAT_REMOTE_TIMEOUT", b, b.aws.server, b.timeout)
}

func (b *bucket) explainCredentials(err error) error {
	cause := rootCause(err)
	if request, ok := errors.AsType[*url.Error](err); ok {
		if u, err := url.Parse(request.URL); err == nil {
			cause = u.Host + ": " + cause
		}
	}
	return fmt.Errorf("no credentials came from %s: %s; %s", b.aws.identity.source, cause, b.aws.identity.advice)
}

// statusOf is 0 for a request that got no answer.
func statusOf(err error) int {
	if reply, ok := errors.AsType[*smithyhttp.ResponseError](err); ok {
		return reply.HTTPStatusCode()
	}
	return 0
}

// rootCause drops the SDK's wrapping, which repeats addresses and may quote all
// that a credential_process printed.
func rootCause(err error) string {
	if refusal, ok := errors.AsType[smithy.APIError](err); ok {
		return oneLine(strings.TrimSuffix(refusal.ErrorCode()+": "+refusal.ErrorMessage(), ": "))
	}
	if file, ok := errors.AsType[*fs.PathError](err); ok {
		return oneLine(file.Error())
	}
	if program, ok := errors.AsType[*exec.Error](err); ok {
		return oneLine(program.Error())
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return oneLine(err.Error())
}

// oneLine fits somebody else's message into ours.
func oneLine(text string) string {
	return fmt.Sprintf("%.200s", strings.Join(strings.Fields(text), " "))
}
