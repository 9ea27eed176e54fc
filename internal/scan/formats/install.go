package formats

import (
	"strings"

	"github.com/pleat/pleat/internal/scan/kinds"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
)

// looksLikeInstall reports whether package managers print a fair part of the
// output, as when a script or a Makefile calls them.
func (in Input) looksLikeInstall() bool {
	_, texts := in.sample(48)
	steps := 0
	for _, text := range texts {
		if isInstallStep(text) {
			steps++
		}
	}
	return steps >= minRun && steps*6 >= len(texts)
}

// installSteps omits the steps that went well. The one before a failure names the package at fault.
func installSteps(in Input) []render.Omission {
	var omitted []render.Omission
	for n, text := range in.Doc.Lines(lines.Span{First: 1, Last: in.Doc.Len() - 1}) {
		// A package may be named after trouble: pytest-timeout, http-errors.
		if kind := in.Kinds.Kind(n); kind != kinds.Warning && !kind.IsFailure() &&
			(isInstallStep(text) || selectsPackage(text, in.Doc.Text(n+1))) && !in.leadsToFailure(n) {
			omitted = render.Extend(omitted, n, "install steps")
		}
	}
	return longRuns(omitted)
}

// selectsPackage matches dpkg's "Selecting previously unselected package" in
// any language, by the archive that the next line unpacks.
func selectsPackage(text, next string) bool {
	if !strings.Contains(next, ".deb ") || !strings.HasSuffix(text, ".") {
		return false
	}
	name, _, _ := strings.Cut(next[strings.LastIndexByte(next, '/')+1:], "_")
	name = strings.TrimLeft(name, "0123456789-") // apt numbers the archives of a batch
	return name != "" && strings.Contains(text, " "+name) && strings.Count(text, " ") <= 10
}

func (in Input) leadsToFailure(n int) bool {
	for next := n + 1; next <= n+3; next++ {
		if in.Kinds.Kind(next).IsFailure() {
			return true
		}
	}
	return false
}

func isInstallStep(text string) bool {
	text = strings.TrimSpace(text[:min(len(text), 400)])
	verb, rest, _ := strings.Cut(text, " ")
	switch verb {
	case "Collecting": // pip
		return !strings.Contains(rest, " ") || strings.Contains(rest, " (from ")
	case "Downloading", "Downloaded", "Compiling", "Checking", "Fetching", "Installing", "Using", "Uninstalling", "Unpacking":
		return namesVersion(rest) // pip, cargo, Bundler, Maven
	case "-", "•": // Poetry, Composer
		return lines.StartsWithAny(rest, "Installing ", "Downloading ", "Locking ") && namesVersion(rest)
	}
	if lines.StartsWithAny(text, "Requirement already satisfied: ", "go: downloading ", "npm http fetch GET 2", "npm http fetch GET 3", "npm http cache ",
		"Progress: resolved ", "Selecting previously unselected package ", "(Reading database ", "Attempting uninstall: ",
		"Found existing installation: ", "Successfully uninstalled ", "━━━") {
		return true
	}
	// The lines of apt, dpkg and apk keep their shape in every language.
	label, number, _ := strings.Cut(verb, ":")
	fetch := number != "" && strings.Trim(number, "0123456789") == "" && strings.HasPrefix(rest, "http") && strings.HasSuffix(rest, "B]") && label != "Err"
	unpack := (strings.HasSuffix(text, "...") || strings.HasSuffix(text, "…")) && (strings.Contains(text, ".deb") || hasBracketedVersion(text))
	counted := strings.HasPrefix(verb, "(") && strings.Contains(verb, "/") && strings.HasSuffix(text, ")") && hasBracketedVersion(rest)
	return fetch || unpack || counted
}

// namesVersion reports whether a few words hold something like 1.2.
func namesVersion(text string) bool {
	for i := 1; i+1 < len(text); i++ {
		if text[i] == '.' && lines.IsDigit(text[i-1]) && lines.IsDigit(text[i+1]) {
			return strings.Count(text, " ") <= 8
		}
	}
	return false
}

func hasBracketedVersion(text string) bool {
	_, rest, _ := strings.Cut(text, " (")
	version, _, closed := strings.Cut(rest, ")")
	return closed && version != "" && lines.IsDigit(version[0]) && strings.ContainsAny(version, ".-+") && !strings.ContainsAny(version, " %")
}
