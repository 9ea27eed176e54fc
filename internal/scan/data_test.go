package scan_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/itchyny/gojq"

	"github.com/pleat/pleat/fold"
)

func TestFormatsLeaveOtherTextAlone(t *testing.T) {
	var prose, listing strings.Builder
	for i := range 120 {
		fmt.Fprintf(&prose, "When the %s belt stops, the %s parcels wait, and nobody minds.\n", spelled(i), spelled(i+7))
		fmt.Fprintf(&listing, "depot/north/belt_%d.txt\n", i)
	}
	items := times(120, `  {"id": %d, "town": "Leeds", "status": "delivered"},`+"\n")
	for name, output := range map[string]string{
		"prose":            prose.String(),
		"paths":            listing.String(),
		"numbers":          times(900, "%d\n"),
		"cut JSON":         "[\n" + items,
		"JSON with a slip": "[\n" + items + "]\n",
		"unclosed XML":     "<a>\n" + times(200, `  <parcel id="%d" town="Leeds"/>`+"\n"),
		"a web page":       "<html>\n" + times(200, `  <p id="p%d">Leeds</p>`+"\n") + "</html>\n",
		"a table of bytes": "package depot\n\nvar table = []byte{\n" + times(200, "\t%[1]d, %[1]d, %[1]d, %[1]d,\n") + "}\n",
		"part of a script": times(80, "def weigh_%[1]d(parcel):\n    return parcel.kilos * %[1]d\n\n"),
		"a short table":    "NAME        READY   STATUS    RESTARTS   AGE\n" + times(60, "sorter-%03d  1/1     Running   0          3d\n"),
		"a small diff":     "--- a/x\n+++ b/x\n@@ -1,41 +1,41 @@\n" + times(40, " context %d\n") + "-old\n+new\n",
	} {
		t.Run(name, func(t *testing.T) { viewData(t, output).is("", fold.Passthrough) })
	}
}

func TestFailingRunIsNotData(t *testing.T) {
	for name, output := range map[string]string{
		"like CSV":      times(600, "src/belt.x(%d,4): fault, no such name, giving up\n"),
		"like YAML":     times(600, "check%d:\n  result: off by one\n"),
		"like Markdown": times(600, "## step %d\n\nno such name\n\n"),
		"with a diff":   times(900, "belt %d is slow\n") + "--- want\n+++ got\n@@ -1 +1 @@\n-a\n+b\n",
	} {
		t.Run(name, func(t *testing.T) {
			viewOf(t, output, fold.Source{Exit: new(1)}, fold.Options{}).hides("[outline]")
		})
	}
}

func TestDataIsWholeUpToItsLimit(t *testing.T) {
	rows := func(count int) string { return "id,town,kilos\n" + times(count, "%[1]d,Leeds,%[1]d\n") }
	viewRun(t, rows(1900), "./export.sh", 0).is("", fold.Passthrough)
	viewRun(t, rows(2100), "./export.sh", 0).is("csv", fold.Folded).shows("2,100 rows", "\n1000,Leeds")
	viewRun(t, rows(2500), "cat parcels.csv", 0).is("", fold.Passthrough)
	viewOf(t, rows(2500), fold.Source{File: "/data/parcels.csv"}, fold.Options{}).is("", fold.Passthrough)
	viewOf(t, rows(80), fold.Source{}, fold.Options{Mode: fold.Aggressive}).is("csv", fold.Compacted)
}

func TestErrorsBuriedInData(t *testing.T) {
	fine := times(1500, `{"id":%d,"status":"ok","error":null,"errors":[]},`)
	elements := times(1500, `<parcel id="%d"><status>ok</status><error/></parcel>`)
	cases := times(1500, `<testcase classname="belt" name="error_%d"/>`)
	for name, c := range map[string]struct {
		compactor, output string
		want              []string
	}{
		"a key": {"json", `{"items":[` + fine + `{"id":"p7","error":"no road"},` + fine + `{}]}`,
			[]string{`.items[1500].error = "no road" (line 1; in p7)`, "3,002 items"}},
		"an object": {"json", `{"a b":[` + fine + `{"Errors":[{"code":7,"detail":{"why":"no road"}}]}]}`,
			[]string{`.["a b"][1500].Errors[0] = {code: 7, why: "no road"}`}},
		"a state": {"json", `[` + fine + `{"status":"FAILED","message":"Straße gesperrt"}]`,
			[]string{`.[1500].status = "FAILED", "Straße gesperrt"`}},
		"a German key": {"json", `[` + fine + `{"Fehler":"Straße gesperrt"}]`, []string{`.[1500].Fehler = "Straße gesperrt"`}},
		"a wording":    {"json", `[` + fine + `{"log":"panic: belt is nil"}]`, []string{`.[1500].log = "panic: belt is nil"`}},
		"among its repeats": {"json", `[` + times(900, `{"error":"slot %d is full"},`) + `{"error":"no road"}]`,
			[]string{"900 times", `.[900].error = "no road"`}},
		"past the keys of the outline": {"json", `{` + times(3000, `"k%d":{"size":1},`) + `"last":{"error":"no road"}}`,
			[]string{`.last.error = "no road"`, "the first 200"}},
		"after HTTP headers": {"json", "HTTP/1.1 207 Multi-Status\r\nServer: depot\r\n\r\n[" + fine + `{"ok":false}]`,
			[]string{"HTTP/1.1 207", ".[1500].ok = false"}},
		"XML": {"xml", `<r>` + elements + `<parcel id="p7"><error code="3">no road</error></parcel>` + elements + `</r>`,
			[]string{"/r/parcel[1501]/error = {@code: 3, text(): no road}", "in p7", "×3,001"}},
		"JUnit": {"junit", `<testsuite>` + cases + `<testcase classname="belt" name="stops"><failure message="3 != 4">a.py:9: no</failure></testcase>` +
			`<testcase name="starts"><error>no power</error></testcase></testsuite>`,
			[]string{"belt.stops: 3 != 4; a.py:9: no", "starts: no power", "2 with a failure"}},
		"NDJSON": {"ndjson", times(3000, `{"level":50,"msg":"slot %d is full"}`+"\n") + `{"level":60,"msg":"no power"}` + "\n" + times(9, `{"level":30,"msg":"up %d"}`+"\n"),
			[]string{"3,000 times", "no power"}},
		"CSV": {"csv", "id,result\n" + times(3000, "%d,ok\n") + times(3000, "%d,failed\n") + "7,timeout\n" + times(9, "%d,ok\n"),
			[]string{"id,result", "3,001 with an error", "7,timeout"}},
		"a notebook": {"notebook", `{"cells":[` + times(400, `{"cell_type":"code","source":["weigh(%d)"],"outputs":[]},`) +
			`{"cell_type":"code","source":"x","outputs":[{"ename":"NameError","evalue":"no x"}]}],"nbformat":4}`,
			[]string{".cells[400].outputs (line 1): NameError: no x", ".cells[0] (code, line 1): weigh(0)"}},
	} {
		t.Run(name, func(t *testing.T) {
			if v := viewOf(t, c.output, fold.Source{Exit: new(0)}, fold.Options{Budget: 1000}).is(c.compactor, fold.Folded).shows(c.want...); v.TokensShown > 1000 {
				t.Errorf("the preview takes %d tokens", v.TokensShown)
			}
		})
	}
}

func TestOutlinePathsAreJQ(t *testing.T) {
	output := `{"a.b":{"x\"y":[` + times(500, `{"id":%d,"tags":[{"k":1}],"mixed":{"deep":{"z":1}}},{"mixed":3},`) +
		`{"größe":{"error":"no road"}}]},"index":{"p":{"v":{"w":1}},"q":{"v":{"w":2}},"r":{"v":null}},"grid":[[{"c":1}],[]]}`
	var document any
	if err := json.Unmarshal([]byte(output), &document); err != nil {
		t.Fatal(err)
	}
	_, outline, _ := strings.Cut(viewData(t, output).is("json", fold.Folded).body, "[outline]\n")
	if strings.Count(outline, "\n") < 10 {
		t.Fatalf("too short an outline:\n%s", outline)
	}
	for entry := range strings.Lines(outline) {
		path := strings.TrimSuffix(strings.Fields(entry)[0], ":")
		query, err := gojq.Parse(path)
		if err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		found := false
		for results := query.Run(document); ; {
			result, ok := results.Next()
			if !ok {
				break
			}
			if err, failed := result.(error); failed {
				t.Fatalf("%s: %v", path, err)
			}
			found = found || result != nil
		}
		if !found {
			t.Errorf("%s selects nothing", path)
		}
	}
}

func TestDepthLimit(t *testing.T) {
	nested := func(depth int, open, inner, end string) string {
		return strings.Repeat(open, depth) + inner + strings.Repeat(end, depth)
	}
	viewData(t, nested(999, `{"inner_most_level_of_it":`, `{"error":"no road"}`, "}")).is("json", fold.Folded).shows(`.. | objects | .error // empty = "no road"`)
	viewData(t, nested(999, "<inner_level_of_it>", "<error>no road</error>", "</inner_level_of_it>")).is("xml", fold.Folded).shows("//error = no road")
	viewData(t, nested(100000, `{"a":`, "1", "}")).is("fold", fold.Folded)
	viewData(t, nested(100000, "<a>", "1", "</a>")).is("fold", fold.Folded)
	viewData(t, "a:\n"+strings.Repeat("- ", 100000)+"x: 1\n").is("fold", fold.Folded)
}

func TestSeparatorsAndTitles(t *testing.T) {
	for _, separator := range []string{",", ";", "\t", "|"} {
		for _, title := range []string{"", "Parcels of March\n\n", "Parcels of March,,,\n,,,\n", "sep=,\n"} {
			output := title + "id,town,kilos,Status\n" + times(900, "%[1]d,Leeds,%[1]d.5,ok\n") + ",,,\n7,Graz,1.5,fehlgeschlagen\n" + times(9, "%d,Leeds,1.5,ok\n")
			if output = strings.ReplaceAll(output, ",", separator); separator == ";" {
				output = strings.ReplaceAll(output, ".", ",")
			}
			viewData(t, output).shows("910 rows", "1 with an error", "fehlgeschlagen", "town: Leeds ×909 | Graz ×1", "5..899")
		}
	}
}

func TestAlignedTable(t *testing.T) {
	running := times(400, "sorter-%03d   1/1     Running            0             3d\n")
	viewData(t, "NAME         READY   STATUS             RESTARTS      AGE\n"+running+
		"scale-000    0/1     CrashLoopBackOff   12 (3m ago)   3d\n"+running+"gate-000     0/1     Pending            0             3d\n"+running).
		is("table", fold.Folded).shows("NAME  ", "scale-000", "gate-000", "1,202 rows", "STATUS: Running ×1200")
}

func TestKubernetesNoise(t *testing.T) {
	output := "kind: Pod\nmetadata:\n  annotations:\n    kubectl.kubernetes.io/last-applied-configuration: |\n      {\"metadata\":{" + times(40, `"copy%d":1,`) +
		"}}\n  managedFields:\n" + times(12, "  - manager: tool%d\n    fieldsV1:\n      f:spec: {}\n") + "  name: sorter\nspec:\n  failureThreshold: 3\n"
	viewOf(t, output, fold.Source{}, fold.Options{Threshold: 200}).is("yaml", fold.Folded).shows("managedFields:\n[… 7-42: managed fields]\n  name: sorter", "failureThreshold").hides("copy7")
}

func TestOutlines(t *testing.T) {
	long := times(60, "Sentence %d says a little more about the belts.\n")
	for compactor, c := range map[string]struct {
		output string
		want   []string
	}{
		"markdown": {"# Depot\n\nIntro.\n\n```sh\n# no heading\n```\n\n" + times(12, "## Belt %d\n\n"+long+"\n") + "Last words\n---\n",
			[]string{"Intro.", "72: ## Belt 1\n", "765: Last words"}},
		"openapi": {"openapi: 3.1.0\npaths:\n" + times(12, "  /belts/%d:\n    get:\n      description: |\n"+strings.ReplaceAll(long, "Sen", "        Sen")+"    post:\n      summary: x\n") +
			"components:\n  schemas:\n    Error:\n      properties:\n        error: {type: string}\n        code:\n          type: integer\n",
			[]string{"/belts/1 68-132: get, post", "Error 785-789: error, code"}},
		"json-schema": {`{"$schema":"x","$defs":{` + times(9, `"Belt%d":{"description":"`+strings.ReplaceAll(long, "\n", " ")+`","properties":{"speed":{}}},`) + `"End":true}}`,
			[]string{`.["$defs"]`, "Belt8: speed", "End"}},
		"sql": {times(12, strings.ReplaceAll(long, "Sen", "-- Sen")+"CREATE TABLE IF NOT EXISTS \"belt%d\" (\n  id int, -- it's, first\n  speed numeric(4,1) DEFAULT ',',\n  PRIMARY KEY (id)\n);\n"),
			[]string{"belt0 61-65: id, speed\n", "belt11"}},
		"yaml": {times(12, "---\nkind: Job\nmetadata:\n  name: belt-%[1]d\nspec:\n  only%[1]d: |\n"+strings.ReplaceAll(long, "Sen", "    Sen")+"  last: 1\n"),
			[]string{"12 documents", ".metadata (×12", "Job/belt-11 739"}},
	} {
		t.Run(compactor, func(t *testing.T) {
			viewOf(t, c.output, fold.Source{}, fold.Options{Mode: fold.Task, Budget: 1000}).is(compactor, fold.Folded).shows(c.want...)
		})
	}
}

func TestDiffGivesUpContextBeforeChanges(t *testing.T) {
	patch := func(files int) string {
		var out strings.Builder
		for i := range files {
			context := times(8, " \tparcel.weigh(belt, scale, %d)\n")
			fmt.Fprintf(&out, "diff --git a/depot/%[1]s.go b/depot/%[1]s.go\nindex 1111111..2222222 100644\n--- a/depot/%[1]s.go\n+++ b/depot/%[1]s.go\n"+
				"@@ -1,17 +1,17 @@\n%[2]s--- old %[1]s\n+++ new %[1]s\n%[2]s", spelled(i), context)
		}
		return out.String()
	}
	for _, files := range []int{30, 70, 100} {
		v := viewData(t, patch(files))
		for i := range files {
			v.shows("b/depot/"+spelled(i)+".go\n", "--- old "+spelled(i)+"\n+++ new "+spelled(i)+"\n")
		}
	}
	viewData(t, patch(30)).shows("@@ -1,17 +1,17 @@", "scale, 7)\n--- old")
	viewData(t, patch(200)).is("diff", fold.Folded).shows("200 files, +200 -200", "depot/ lines 1-4600: lkkk.go", spelled(199)+".go")
	licensed := times(60, "--- a/f%[1]d\n+++ b/f%[1]d\n@@ -0,0 +1,30 @@\n"+times(30, "+// Line %d of the licence.\n"))
	viewData(t, licensed).is("diff", fold.Folded).shows("Line 29 of", "+++ b/f59\n", "repeats an edit")
	rewritten := times(3, "--- a/f%[1]d\n+++ b/f%[1]d\n@@ -0,0 +1,900 @@\n"+times(900, "+parcel %d of %%[1]d\n"))
	viewData(t, rewritten).is("diff", fold.Folded).shows("f2 +900 -0, lines 1807-2709", "+parcel 0 of 0\n")
}

func TestLogKeepsWhatIsRare(t *testing.T) {
	const request = `10.0.0.%[1]d - - [04/Mar/2025:10:00:00 +0000] "GET /parcels/%[1]d HTTP/1.1" `
	fine := times(200, request+"200 512\n")
	viewData(t, fine+fmt.Sprintf(request+"502 0\n", 7)+fine).is("log", fold.Compacted).shows(`HTTP/1.1" 502`, "similar lines")
	steps := times(300, "Parcel %d has been sorted\n")
	viewRun(t, steps+"ベルトが止まりました\n"+steps, "./route", 1).is("log", fold.Compacted).shows("ベルトが止まりました")
	viewData(t, times(300, "[=====>    ] %d%%\n")+"done\n").is("progress", fold.Compacted).shows("299%\ndone")
}

func TestLargeAPIListsItsPathsAndTypes(t *testing.T) {
	output := "openapi: 3.1.0\npaths:\n" + times(400, "  /belt/%d/cart/order:\n    get:\n      summary: x\n") +
		"components:\n  schemas:\n" + times(300, "    Belt%d:\n      type: object\n")
	viewOf(t, output, fold.Source{}, fold.Options{Budget: 1000}).is("openapi", fold.Folded).shows("/belt/1/cart/order, ", "Belt1, ")
}

func TestJSONFromPythonMayHoldNaN(t *testing.T) {
	output := "[\n" + times(400, "{\"id\": %d, \"loss\": NaN},\n") + "{\"id\": 400, \"loss\": -Infinity}\n]\n"
	viewOf(t, output, fold.Source{}, fold.Options{Budget: 1000}).is("json", fold.Folded).shows("401 items")
}

func TestOutlineDoesNotCountNullsAsErrors(t *testing.T) {
	output := times(400, "{\"id\": %d, \"error\": null}\n") + "{\"id\": 400, \"error\": {\"code\": 507}}\n"
	viewOf(t, output, fold.Source{}, fold.Options{Budget: 1000}).shows(".error (1 of 401")
}

func TestRangesAreExact(t *testing.T) {
	// The 900 values of each column round to a few floats, and the least comes second.
	rows := func(format string) string {
		var out strings.Builder
		for i := range 900 {
			fmt.Fprintf(&out, format, 1000+(i+899)%900*7%900)
		}
		return out.String()
	}
	for name, output := range map[string]string{
		"json":   "[" + rows(`{"id":179000000000000%d,"debt":-179000000000000%[1]d,"rate":0.10000000000000000%[1]d},`) + "{}]",
		"ndjson": rows(`{"id":179000000000000%d,"debt":-179000000000000%[1]d,"rate":0.10000000000000000%[1]d}` + "\n"),
		"xml":    "<r>" + rows(`<p><id>179000000000000%d</id><debt>-179000000000000%[1]d</debt><rate>0.10000000000000000%[1]d</rate></p>`) + "</r>",
		"csv":    "id,debt,rate\n" + rows("179000000000000%d,-179000000000000%[1]d,0.10000000000000000%[1]d\n"),
	} {
		t.Run(name, func(t *testing.T) {
			viewData(t, output).is(name, fold.Folded).shows("1790000000000001000..1790000000000001899",
				"-1790000000000001899..-1790000000000001000", "0.100000000000000001000..0.100000000000000001899")
		})
	}
}
