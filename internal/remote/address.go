package remote

import (
	"errors"
	"fmt"
	"net"
	"path"
	"slices"
	"strings"
	"unicode/utf8"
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
	isFolder := len(prefix) <= maxKeyBytes && utf8.ValidString(prefix) && !slices.Contains(folders, "..") && !slices.Contains(folders, ".")
	if !strings.EqualFold(scheme, "s3") || !isBucketName(bucket) || !isFolder {
		return address{}, fmt.Errorf("the remote %q is not a bucket; write PLEAT_REMOTE=s3://bucket/prefix, and any server in AWS_ENDPOINT_URL", text)
	}
	return address{bucket, path.Join(folders...)}, nil
}

const maxKeyBytes = 1024 // S3's limit

// isBucketName allows capitals and underscores, as old buckets and other servers do.
func isBucketName(name string) bool {
	const alphanumeric = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	wellSpelled := strings.Trim(name, alphanumeric+".-_") == "" && strings.Trim(name, ".-_") == name && !strings.Contains(name, "..")
	return wellSpelled && len(name) >= 3 && len(name) <= 63 && net.ParseIP(name) == nil
}

func (a address) String() string { return "s3://" + path.Join(a.bucket, a.prefix) }

// folder is where the objects of this format version lie, with its final slash.
func (a address) folder() string { return path.Join(a.prefix, formatVersion) + "/" }
