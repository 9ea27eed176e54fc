package fold

import (
	"fmt"
	"strings"
	"testing"
)

func bannerOf(d Display) string { return d.Text[strings.LastIndex(d.Text, "[pleat:"):] }

func TestBannerKnowsWhatTheOutlineShows(t *testing.T) {
	fine := strings.ReplaceAll(repeat(2000, `{"id":%d,"status":"ok"},`), "\n", "")
	for name, c := range map[string]struct{ items, want, reject string }{
		"one error":       {`{"status":"failed","error":{"message":"disk is full"}},`, "failure in the outline", "hidden"},
		"too many to fit": {varied(200, `{"status":"failed","error":"no road to %s"},`), "1 failure line hidden", "outline"},
		"one for several": {repeat(3, `{"status":"failed","error":"slot %d is full"},`), "1 failure line hidden", "outline"},
		"cut short":       {`{"status":"failed","error":"` + strings.Repeat("no road ", 90) + `"},`, "1 failure line hidden", "outline"},
	} {
		d := foldText(t, "["+strings.ReplaceAll(c.items, "\n", "")+fine+"{}]\n", 0, Options{})
		if banner := bannerOf(d); !strings.Contains(banner, c.want) || strings.Contains(banner, c.reject) {
			t.Errorf("%s: want %q:\n%s", name, c.want, d.Text)
		}
	}
}

func pytestLog(failed, total int) string {
	return "=== test session starts ===\n" + repeat(600, "test_a.py::test_fine%d PASSED [ 50%%]") +
		varied(failed, "test_a.py::test_%s FAILED [ 99%%]") + "=== FAILURES ===\n" +
		varied(failed, "____ test_%s ____\n\n>   assert load()\nE   KeyError: '%[1]s'\n\ntest_a.py:4: KeyError") +
		"=== short test summary info ===\n" + varied(failed, "FAILED test_a.py::test_%s - KeyError: '%[1]s'") +
		fmt.Sprintf("=== %d failed, 600 passed in 0.75s ===\n", total)
}

func TestBannerCountsPytestFailuresOnce(t *testing.T) {
	const failed = 12
	for budget := Tokens(160); budget < 700; budget += 30 {
		d := foldText(t, pytestLog(failed, failed), 1, Options{Budget: budget, NoCompact: true})
		unnamed := 0
		for name := range strings.FieldsSeq(varied(failed, "::test_%s")) {
			if !strings.Contains(d.Text, name+" ") {
				unnamed++
			}
		}
		banner := bannerOf(d)
		if unnamed > 0 && !strings.Contains(banner, fmt.Sprintf("; %d of %d failures hidden", unnamed, failed)) ||
			unnamed == 0 && strings.Contains(banner, "failures hidden") || strings.Contains(banner, "failure line") {
			t.Errorf("%d failures are not named:\n%s", unnamed, d.Text)
		}
	}
}

func TestBannerCountsLinesThatPytestDoesNotExplain(t *testing.T) {
	for name, output := range map[string]string{
		"a list that is too short": pytestLog(12, 30),
		"two runs":                 pytestLog(12, 12) + pytestLog(14, 14),
		"another tool's errors":    varied(40, "error: no rule for %s") + pytestLog(12, 12),
	} {
		if d := foldText(t, output, 1, Options{Budget: 200, NoCompact: true}); !strings.Contains(bannerOf(d), "failure lines hidden") {
			t.Errorf("%s:\n%s", name, d.Text)
		}
	}
}
