package kinds

import (
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/internal/text/lines"
)

func TestClassify(t *testing.T) {
	for want, texts := range map[Kind][]string{
		Blank: {"", " \t"},
		Pass: {
			"ok - rejects FAIL header", "--- PASS: TestParseError (0.00s)", "=== RUN   TestFailure",
			"test_error_is_raised (t.Case.test_error_is_raised) ... ok", "  ✓ throws Error: bad input (3 ms)",
			"tests/a.py::test_fails[error: x] PASSED [ 10%]", "[gw1] [ 5%] PASSED tests/a.py::test_error",
			"test error::tests::fatal ... ok", "not ok 4 - later # TODO", "XFAIL tests/a.py::test_b - error expected",
			"    Start  21: reports_error", "test_b (t.Case.test_b) ... skipped 'error: no database'",
		},
		Plain: {
			"Compiling thiserror v1.0.0", "internal/errors/errors.go", "go test --fail-fast", "0 failed, 12 passed",
			"Tests run: 9, Failures: 0, Errors: 0", "exit status 0", "    except ValueError:", "if err != nil { return error }",
			`{"level":"info","error":null}`, "Found no errors", "timeout: 30", "cart.go:12:func Total() int {", "import KeyError",
			"9 passed", "[ERROR] ", "[ERROR] Re-run Maven using the -X switch to enable full debug logging.",
			"npm error A complete log of this run can be found in: /home/dev/.npm/_logs/1.log",
		},
		LibraryFrame: {"    at Module._load (node:internal/modules/cjs/loader:10:3)", `  File "/usr/lib/python3.11/json/decoder.py", line 3, in decode`},
		Frame: {"\tat shop.Cart.total(Cart.java:12)", "\t/home/dev/shop/cart.go:14 +0x1d", " --> src/lib.rs:3:5", "#   at t/route.t line 50.",
			"    #0 0x556d26eaf1d1 in main /home/dev/m.c:2"},
		Warning: {"a.c:3:5: warning: unused variable 'x'", "npm warn deprecated left-pad@1.0.0"},
		Detail:  {"    Expected: 3", "    cart_test.go:41: total = 1190", "    > 12 |   run()", "a.c:3:5: note: declared here", "  |     ^^^^"},
		Trouble: {"cannot load b_test", "the upload failed twice", "connection refused", "测试失败了"},
		Error: {
			"error: no rule for x", "panic: runtime error: index out of range", "ValueError: bad", "E   assert 7 == 9",
			"error[E0308]: mismatched types", "src/a.ts(3,5): error TS2322: no", "  3:5  error  x is unused  no-unused-vars",
			"./cart.go:9:2: declared and not used: x", "2026-01-02 10:00:00 ERROR db is gone", `{"level":"error","msg":"x"}`,
			"sh: 1: gcc: not found", "make: *** [Makefile:3: all] Error 1", "Fehler: Datei fehlt", "错误：找不到文件", "Ошибка: нет файла",
			"java.lang.NullPointerException", "thread 'main' panicked at src/main.rs:2:5:", "npm error code ERESOLVE",
			"#   Failed test 'rounds half up'", "==5628==ERROR: AddressSanitizer: heap-use-after-free",
		},
		Failed: {
			"--- FAIL: TestRefund (0.00s)", "FAILED tests/a.py::test_b - assert 1", "not ok 3 - adds", "  ● cart › adds",
			"test_a (t.Case.test_a) ... ERROR", "test cart::adds ... FAILED", "> Task :test FAILED", "mypy......Failed",
		},
		Summary: {"SUMMARY: AddressSanitizer: heap-use-after-free m.c:2 in main", "1 failed", "FAILED (failures=2)", "Found 12 errors in 3 files", "  2 failing", "Tests run: 9, Failures: 1, Errors: 0"},
		Exit:    {"exit status 2", "Process completed with exit code 137.", "command exited with status 3"},
	} {
		for _, text := range texts {
			if got := Of(text); got != want {
				t.Errorf("Of(%q) = %d, want %d", text, got, want)
			}
		}
	}
}

func FuzzClassify(f *testing.F) {
	f.Add("a.go:1:2: error: 3 failed, exit code 1")
	f.Fuzz(func(t *testing.T, text string) {
		if at := Focus(text); at < -1 || at > len(text) {
			t.Fatalf("Focus(%q) = %d", text, at)
		}
	})
}

func FuzzKeywordsAreWholeWords(f *testing.F) {
	for pad := 50; pad < 70; pad++ {
		f.Add(strings.Repeat(".", pad) + "FAILED é1error@[`{ no ValueError OSException aFailure xerror fehlgeschlagen")
		f.Add(strings.Repeat(" ", pad) + "error")
	}
	roles := map[string]role{}
	for role, list := range keywords {
		for word := range strings.FieldsSeq(list) {
			roles[word] = role
		}
	}
	f.Fuzz(func(t *testing.T, line string) {
		var got, want []string
		for k := range keywordsIn(line) {
			got = append(got, k.word())
		}
		for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return r > 'z' || !lines.IsLetter(byte(r)) }) {
			if roles[strings.ToLower(word)] != noRole || isErrorType(word) {
				want = append(want, word)
			}
		}
		// Only the last eight letters of a word are compared, so a longer one may be found in excess.
		for _, word := range want {
			if !slices.Contains(got, word) {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	})
}
