package remote

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"

	"github.com/minio/minio-go/v7"
)

type (
	unavailableError struct{ error }
	credentialsError struct{ error }
)

// Unavailable reports whether err is a fault of the remote, not of one ref.
func Unavailable(err error) bool {
	_, ok := errors.AsType[unavailableError](err)
	return ok
}

// explain names the cause of a failed request, and the next move.
func (b *bucket) explain(err error) error {
	reply, server := minio.ToErrorResponse(err), b.aws.endpoint.Host
	if failure, ok := errors.AsType[credentialsError](err); ok {
		return fmt.Errorf("no credentials came from %s: %.200w; renew them, or set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY", b.aws.source, failure.error)
	}
	switch {
	case errors.Is(err, errStalled):
		return fmt.Errorf("%s at %s timed out, with no progress for %s; try again, or raise PLEAT_REMOTE_TIMEOUT", b, server, b.timeout)
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return fmt.Errorf("the certificate of %s is not trusted; check AWS_ENDPOINT_URL, or name your CA in AWS_CA_BUNDLE", server)
	case reply.StatusCode == 0 && reply.Code == "":
		for errors.Unwrap(err) != nil {
			err = errors.Unwrap(err) // the outer ones only repeat addresses
		}
		return fmt.Errorf("the connection to %s at %s failed: %.200w; check the network and AWS_ENDPOINT_URL", b, server, err)
	case reply.Code == minio.NoSuchBucket:
		return fmt.Errorf("the bucket %s does not exist at %s; create it, or check PLEAT_REMOTE", b.bucket, server)
	case reply.Region != "" && b.aws.region != "" && reply.Region != b.aws.region:
		return fmt.Errorf("%s is not in the region %s; set AWS_REGION=%.40s", b, b.aws.region, reply.Region)
	case reply.StatusCode == http.StatusForbidden, reply.StatusCode == http.StatusUnauthorized,
		reply.Code == "ExpiredToken", reply.Code == "InvalidToken": // Amazon answers these with 400
		if keys, _ := b.client.GetCreds(); keys.AccessKeyID == "" {
			return fmt.Errorf("%s needs credentials, and none were found; set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY", b)
		}
		return fmt.Errorf("%s refused the credentials from %s (%.40s); check them and the bucket's policy", b, b.aws.source, reply.Code)
	}
	return fmt.Errorf("%s at %s answered %d, %.200q; try again, or check AWS_ENDPOINT_URL", b, server, reply.StatusCode, reply.Error())
}
