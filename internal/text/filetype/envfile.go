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
)

// SetsVariables reports whether a shell file is named for the variables that it sets, as prod-env.sh is,
// and not for what it does, as rotate-secrets.sh is. It is a dotenv file in all but its extension.
func SetsVariables(file string) bool {
	name := strings.ToLower(filepath.Base(file))
	if !slices.Contains([]string{".sh", ".bash", ".zsh", ".ps1"}, filepath.Ext(name)) {
		return false
	}
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) })
	hasOneOf := func(list string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(list, " "+word+" ") })
	}
	return hasOneOf(variableNouns) && !hasOneOf(scriptVerbs)
}
