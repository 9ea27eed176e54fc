package redact

import (
	"slices"
	"strings"
)

// Args returns a command line with its secrets masked. It knows the secrets that only a neighbouring argument
// gives away, such as the values of --password and of curl's -u. It does not modify argv.
func (r *Redactor) Args(argv []string) []string {
	known := new(memory)
	if r.run != nil && len(argv) > 0 {
		known = r.run.known()
	}
	line, arguments, secrets := r.learnArgs(argv, known)
	plain := *r
	plain.run = nil
	out := make([]string, len(argv))
	for n, argument := range arguments {
		var masked strings.Builder
		for _, part := range argument {
			copied := part.start
			for _, secret := range secrets {
				if start, end := max(secret.start, part.start), min(secret.end, part.end); start < end {
					masked.WriteString(string(line[copied:start]) + Marker)
					copied = end
				}
			}
			masked.Write(line[copied:part.end])
			for len(secrets) > 0 && secrets[0].end <= part.end {
				secrets = secrets[1:]
			}
		}
		var redacted strings.Builder
		w := Writer{r: &plain, dst: &redacted, known: known, allSource: r.source}
		_, _ = w.Write([]byte(masked.String())) // a Builder never fails
		_ = w.Close()
		out[n] = redacted.String()
	}
	return out
}

// learnArgs finds the secrets in a command line, and adds them to known.
func (r *Redactor) learnArgs(argv []string, known *memory) (line []byte, arguments [][2]span, secrets []span) {
	line, arguments = commandText(argv)
	for start := 0; start < len(line); {
		s := scanner{r: r, text: line[start:lineEnd(line, start)], source: r.source, around: &surroundings{final: true}}
		if s.scan(); !r.source && start == 0 {
			s.findStrayPasswords()
		}
		s.teach(known)
		for _, secret := range s.merged() {
			secrets = append(secrets, secret.shift(start))
		}
		start += len(s.text) + 1
	}
	return line, arguments, secrets
}

// commandText writes argv as one would type it, and returns where the two parts of each argument stand:
// the name= that it may start with, and the rest, which is quoted if it is more than a word.
func commandText(argv []string) (line []byte, arguments [][2]span) {
	for i, arg := range argv {
		// In a script, as opposed to an argument, a space ends the value of NAME=value.
		if script := i == 0 || slices.Contains([]string{"-c", "-lc", "-ec", "/c"}, argv[i-1]); script && strings.Contains(arg, " ") {
			arguments = append(arguments, [2]span{{len(line), len(line)}, {len(line), len(line) + len(arg)}})
			line = append(line, arg+" ; "...)
			continue
		}
		nameLen := nameByte.skip([]byte(arg), 0) + 1
		if nameLen > len(arg) || arg[nameLen-1] != '=' {
			nameLen = 0
		}
		rest, q := arg[nameLen:], ""
		if rest == "" || !runByte.all([]byte(rest)) && (nameLen > 0 || rest[0] != '-') {
			q = unusedQuote(rest)
		}
		name := span{len(line), len(line) + nameLen}
		line = append(line, arg[:nameLen]+q+rest+q+" "...)
		arguments = append(arguments, [2]span{name, span{0, len(rest)}.shift(name.end + len(q))})
	}
	return line, arguments
}

func unusedQuote(arg string) string {
	for _, q := range []string{"'", `"`} {
		if !strings.Contains(arg, q) {
			return q
		}
	}
	return "`"
}
