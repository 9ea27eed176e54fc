package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	mathrand "math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/klauspost/compress/zstd"
	"github.com/rogpeppe/go-internal/testscript"
)

// An s3Server is one that scripts/s3.sh started.
type s3Server struct{ url, bucket, accessKey, secretKey string }

func s3ServerFrom(getenv func(string) string) s3Server {
	return s3Server{getenv("PLEAT_TEST_S3"), getenv("PLEAT_TEST_S3_BUCKET"), getenv("PLEAT_TEST_S3_ACCESS_KEY"), getenv("PLEAT_TEST_S3_SECRET_KEY")}
}

// use points a transcript at a fresh prefix, with no way to reach a metadata service.
func (s s3Server) use(setenv func(name, value string)) {
	setenv("PLEAT_REMOTE", "s3://"+s.bucket+"/"+rand.Text()[:8])
	setenv("AWS_ENDPOINT_URL", s.url)
	setenv("AWS_ACCESS_KEY_ID", s.accessKey)
	setenv("AWS_SECRET_ACCESS_KEY", s.secretKey)
	setenv("AWS_EC2_METADATA_DISABLED", "true")
	setenv("PLEAT_REMOTE_TIMEOUT", "2m") // a new server on a busy machine can stall past the default
	setenv("S3_URL", s.url)
}

func remoteParams(dir string, server s3Server) testscript.Params {
	params := scriptParams(dir)
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		server.use(env.Setenv)
		return setup(env)
	}
	params.Cmds["bucket"], params.Cmds["randomfile"] = cmdBucket, cmdRandomFile
	params.Cmds["fakeaws"], params.Cmds["awscache"] = cmdFakeAWS, cmdAWSCache
	params.Cmds["link"], params.Cmds["requests"] = cmdLink, cmdRequests
	return params
}

// TestRemoteFaults needs no S3 server: each transcript sets up a link that fails.
func TestRemoteFaults(t *testing.T) {
	testscript.Run(t, remoteParams("testdata/remote", s3Server{"http://127.0.0.1:0", "logs", "made-up", "made-up-too"}))
}

func TestRemoteServer(t *testing.T) {
	server := s3ServerFrom(os.Getenv)
	if server.url == "" {
		t.Skip(`no S3 server is named in PLEAT_TEST_S3; start one with: eval "$(scripts/s3.sh start)"`)
	}
	params := remoteParams("testdata/remote/server", server)
	params.Cmds["ownserver"] = ownServerCommand(t)
	testscript.Run(t, params)
}

// randomfile FILE BYTES writes data that does not compress and is no secret.
func cmdRandomFile(ts *testscript.TestScript, _ bool, args []string) {
	size, err := strconv.Atoi(args[1])
	ts.Check(err)
	data := make([]byte, size)
	_, _ = mathrand.NewChaCha8([32]byte{}).Read(data)
	for i := range data {
		data[i] |= 0x80
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), data, 0o600))
}

// bucket works on the objects under PLEAT_REMOTE, behind pleat's back:
//
//	bucket ls             prints their names
//	bucket cat START      prints the one whose name starts so, as it is stored
//	bucket unzstd START   prints it decompressed
//	bucket rm START       deletes it
//	bucket put NAME FILE  writes an object; a NAME that ends in * is a START
//	bucket zstd NAME FILE writes it compressed
func cmdBucket(ts *testscript.TestScript, _ bool, args []string) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	client := s3.New(s3.Options{
		BaseEndpoint: new(ts.Getenv("S3_URL")), UsePathStyle: true, Region: "us-east-1",
		Credentials: credentials.NewStaticCredentialsProvider(ts.Getenv("AWS_ACCESS_KEY_ID"), ts.Getenv("AWS_SECRET_ACCESS_KEY"), ""),
	})
	bucket, folder, _ := strings.Cut(strings.TrimPrefix(ts.Getenv("PLEAT_REMOTE"), "s3://")+"/v1/", "/")
	list := func(start string) (keys []string) {
		page, err := client.ListObjectsV2(ctx, &s3.ListObjectsV2Input{Bucket: &bucket, Prefix: new(folder + start)})
		ts.Check(err)
		for _, object := range page.Contents {
			keys = append(keys, *object.Key)
		}
		return keys
	}
	only := func(start string) string {
		keys := list(start)
		if len(keys) != 1 {
			ts.Fatalf("want one object that starts with %s, have %q", start, keys)
		}
		return keys[0]
	}
	switch args[0] {
	case "ls":
		for _, key := range append(list(""), "") { // a line even for none, or the last stdout would stand
			_, _ = fmt.Fprintln(ts.Stdout(), strings.TrimPrefix(key, folder))
		}
	case "cat", "unzstd":
		object, err := client.GetObject(ctx, &s3.GetObjectInput{Bucket: &bucket, Key: new(only(args[1]))})
		ts.Check(err)
		data, err := io.ReadAll(object.Body)
		ts.Check(err)
		if args[0] == "unzstd" {
			decoder, _ := zstd.NewReader(nil)
			data, err = decoder.DecodeAll(data, nil)
			ts.Check(err)
		}
		_, _ = ts.Stdout().Write(data)
	case "rm":
		_, err := client.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: &bucket, Key: new(only(args[1]))})
		ts.Check(err)
	case "put", "zstd":
		key, data := folder+args[1], []byte(ts.ReadFile(args[2]))
		if start, ok := strings.CutSuffix(args[1], "*"); ok {
			key = only(start)
		}
		if args[0] == "zstd" {
			encoder, _ := zstd.NewWriter(nil)
			data = encoder.EncodeAll(data, nil)
		}
		_, err := client.PutObject(ctx, &s3.PutObjectInput{Bucket: &bucket, Key: &key, Body: bytes.NewReader(data)})
		ts.Check(err)
	default:
		ts.Fatalf("unknown action %q", args[0])
	}
}
