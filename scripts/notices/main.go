// Command notices writes the licences of all that is linked into one build of a program.
//
//	go run ./scripts/notices OS ARCH PACKAGE FILE
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

func main() {
	if len(os.Args) != 5 {
		fmt.Fprintln(os.Stderr, "usage: notices OS ARCH PACKAGE FILE")
		os.Exit(2)
	}
	if err := write(os.Args[1], os.Args[2], os.Args[3], os.Args[4]); err != nil {
		fmt.Fprintln(os.Stderr, "notices:", err)
		os.Exit(1)
	}
}

func write(goos, goarch, program, file string) error {
	components, err := linked(goos, goarch, program)
	if err != nil {
		return err
	}
	text, err := render(components)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	return os.WriteFile(file, text, 0o644)
}

// A component is a module, or Go itself.
type component struct {
	root string
	// folders are those of its linked packages, and all above them up to root.
	// Code that a module took from elsewhere has its licence in one of these.
	folders map[string]bool
}

// linked returns the components of a program by name and version.
func linked(goos, goarch, program string) (map[string]component, error) {
	list := exec.Command("go", "list", "-deps", "-json=Dir,Root,Module", program)
	list.Env, list.Stderr = append(os.Environ(), "GOOS="+goos, "GOARCH="+goarch, "CGO_ENABLED=0"), os.Stderr
	listing, err := list.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w", err)
	}
	components := map[string]component{}
	for decoder := json.NewDecoder(bytes.NewReader(listing)); decoder.More(); {
		var pkg struct {
			Dir, Root string
			Module    *struct{ Path, Version, Dir string }
		}
		if err := decoder.Decode(&pkg); err != nil {
			return nil, err
		}
		name, root := "Go "+strings.TrimPrefix(runtime.Version(), "go"), pkg.Root
		if pkg.Module != nil {
			name, root = strings.TrimSpace(pkg.Module.Path+" "+pkg.Module.Version), pkg.Module.Dir
		}
		if _, seen := components[name]; !seen {
			components[name] = component{root, map[string]bool{root: true}}
		}
		for folder := pkg.Dir; root != "" && len(folder) > len(root); folder = filepath.Dir(folder) {
			components[name].folders[folder] = true
		}
	}
	return components, nil
}

// notices returns the paths of the licence files, from the root.
func (c component) notices() (paths []string, _ error) {
	isNotice := regexp.MustCompile(`(?i)^((un)?licen[cs]e|copying|copyright|notice|patents)\b`)
	for _, folder := range slices.Sorted(maps.Keys(c.folders)) {
		entries, err := os.ReadDir(folder)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if name := entry.Name(); !entry.IsDir() && isNotice.MatchString(name) && filepath.Ext(name) != ".go" {
				paths = append(paths, filepath.Join(folder, name)[len(c.root)+1:])
			}
		}
	}
	return paths, nil
}

// render prints each text once, under the names of all the files that hold it.
func render(components map[string]component) ([]byte, error) {
	var texts []string
	holders := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(components)) {
		paths, err := components[name].notices()
		if err != nil {
			return nil, err
		}
		if len(paths) == 0 {
			return nil, fmt.Errorf("%s has no licence file, so it may not be shipped; drop it, or take a version that has one", name)
		}
		for _, path := range paths {
			content, err := os.ReadFile(filepath.Join(components[name].root, path))
			if err != nil {
				return nil, err
			}
			text := string(content)
			if holders[text] == nil {
				texts = append(texts, text)
			}
			holders[text] = append(holders[text], name+": "+filepath.ToSlash(path))
		}
	}
	out := []byte("This program contains the software named below. Each licence or notice follows\nthe names of the modules and files that it comes from.\n")
	for _, text := range texts {
		out = fmt.Appendf(out, "\n%s\n%s\n%[1]s\n\n%[3]s\n", strings.Repeat("=", 79), strings.Join(holders[text], "\n"), strings.TrimRight(text, "\n"))
	}
	return out, nil
}
