package filetype

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

const (
	variableNouns = " env envs envrc environ environment envvars dotenv setenv openrc vars variables exports" +
		" secret secrets credential credentials creds password passwords token tokens keys apikeys "
	scriptVerbs = " add backup check clean copy create decrypt delete deploy encrypt fetch gen generate get init install load make" +
		" print refresh remove rotate run scan setup start sync update upload validate verify "
	secretNouns = " secret secrets password passwd pass pw pwd passphrase token apikey key cookie pgpass userlist curlrc acl "
)

// IsCode reports whether redaction should leave a file's lines alone: it is source code, and no file of secrets
// that is written in a programming language.
func IsCode(file string) bool {
	return IsSource(file) && !SetsVariables(file) && !strings.HasSuffix(strings.ToLower(file), "wp-config.php")
}

// AllCode reports whether there are files, and [IsCode] holds for each.
func AllCode(files []string) bool {
	return len(files) > 0 && !slices.ContainsFunc(files, func(file string) bool { return !IsCode(file) })
}

// IsShell reports whether file is a shell script.
func IsShell(file string) bool { return hasExtension(file, " .sh .bash .zsh .ps1 ") }

// SetsVariables reports whether a shell file is named for the variables that it sets, as prod-env.sh is,
// and not for what it does, as rotate-secrets.sh is. It is a dotenv file in all but its extension.
func SetsVariables(file string) bool {
	return IsShell(file) && hasWord(file, variableNouns) && !hasWord(file, scriptVerbs)
}

// IsEnv reports whether file sets a project's variables, as .env, .env.local and prod.env do. A template does not.
func IsEnv(file string) bool {
	name := strings.ToLower(filepath.Base(file))
	isDotenv := name == ".envrc" || name == ".dev.vars" || strings.HasSuffix(name, ".env") || strings.HasPrefix(name, ".env.") && !IsSource(name)
	return (isDotenv || SetsVariables(name)) && !hasWord(name, " example examples sample template tpl tmpl dist defaults schema ")
}

// HoldsSecret reports whether file is named for a secret that it holds with no name beside it,
// as db_password.txt, master.key and the files in /run/secrets do.
func HoldsSecret(file string) bool {
	hasFormat := IsKnown(file) && !hasExtension(file, " .txt ") || hasExtension(file, " .pub ")
	return !hasFormat && (hasWord(file, secretNouns) || strings.HasSuffix(filepath.Dir(file), "secrets"))
}

func hasWord(file, list string) bool {
	words := strings.FieldsFunc(strings.ToLower(filepath.Base(file)), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(list, " "+word+" ") })
}
