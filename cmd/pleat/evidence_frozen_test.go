//go:build unix

package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"testing"
)

// The fixture is a .pleat folder of format version 1, less its .gitignore files.
// Never regenerate it: every release must open it as it is.
func TestFrozenEvidenceAndRunOpenWhole(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.check(os.CopyFS(filepath.Join(s.dir, ".pleat"), os.DirFS("testdata/frozen/v1/project")))
	s.replies([]string{"output", "status"}, 0,
		`"operations":4,"raw_bytes":251,"displayed_bytes":1989,"byte_difference":-1738,"retrieval_calls":1,"unreadable_records":0`)
	if blobs := s.validBlobs(); blobs != 3 {
		t.Errorf("there are %d blobs, want 3", blobs)
	}

	for _, name := range []string{"tests", "binary"} {
		saved, log := s.fileText(".pleat/evidence/"+name+".json"), s.fileText(".pleat/evidence/"+name+".log")
		receipt := s.receipt(saved)
		again, err := json.Marshal(receipt)
		s.check(err)
		var before, after map[string]any
		s.check(json.Unmarshal([]byte(saved), &before))
		s.check(json.Unmarshal(again, &after))
		for field, value := range before {
			if !reflect.DeepEqual(after[field], value) {
				t.Errorf("%s: %s is read as %v, want %v", name, field, after[field], value)
			}
		}
		hash := receipt.ExactOutput.SHA256.String()
		for _, args := range [][]string{{"output", "retrieve", hash, "--raw"}, {"expand-ref", hash, "--raw"}} {
			if got, status := finish(s.start(args...)); got != log || status != 0 {
				t.Errorf("%v: status %d, %q", args, status, got)
			}
		}
	}
	s.replies([]string{"output", "retrieve", "5536758151607bb81ce8d6f49189b2e84763da9ea84965ab7327e704dae415eb"}, 0, `"content":"one\r\ntwo\r\nthree"`)
	s.replies(captureArgs("killed", "--", "true"), 2, "a name is used once")

	status := []string{"run", "status", "refunds"}
	s.replies(status, 0, `"state":"abandoned"`, `"state":"uncertain"`,
		`"usage":{"input_tokens":104,"cache_read_tokens":300,"cache_write_tokens":900,"total_input_tokens":1304,"output_tokens":31,`,
		`"mode":"conservative","completed_stages":2,"operations":2,"raw_bytes":248,"displayed_bytes":1356,`,
		`"request_context":{"stage":"build"`, `"peak_input_tokens":1004`)
	s.replies([]string{"run", "reconcile", "refunds"}, 0, `"settled":["refunds/4-24khtn"]`)
	s.replies([]string{"run", "exec", "--name", "refunds", "--workspace", ".", "--", "printenv", "PLEAT_OUTPUT_ATTEMPT"}, 0, "refunds/5-")
	s.replies(status, 0, `"completed_stages":3,"operations":2,`)
}
