package remote

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/minio/minio-go/v7/pkg/s3utils"
)

// An address is a bucket and a folder in it.
type address struct{ bucket, prefix string }

// parseAddress reads s3://bucket/prefix. As in the AWS CLI, the prefix is plain
// text: nothing in it is percent-decoded.
func parseAddress(text string) (address, error) {
	if text == "" {
		return address{}, errors.New("no remote is set; set PLEAT_REMOTE=s3://bucket/prefix")
	}
	scheme, rest, _ := strings.Cut(text, "://")
	bucket, prefix, _ := strings.Cut(rest, "/")
	folders := strings.FieldsFunc(prefix, func(r rune) bool { return r == '/' })
	if !strings.EqualFold(scheme, "s3") || strings.ContainsAny(bucket, ":@") || s3utils.CheckValidBucketName(bucket) != nil ||
		s3utils.CheckValidObjectNamePrefix(prefix) != nil || slices.Contains(folders, "..") || slices.Contains(folders, ".") {
		return address{}, fmt.Errorf("the remote %q is not a bucket; write PLEAT_REMOTE=s3://bucket/prefix, and any server in AWS_ENDPOINT_URL", text)
	}
	return address{bucket, path.Join(folders...)}, nil
}

func (a address) String() string { return "s3://" + path.Join(a.bucket, a.prefix) }

// folder is where the objects of this format version lie, with its final slash.
func (a address) folder() string { return path.Join(a.prefix, formatVersion) + "/" }
