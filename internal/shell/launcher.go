package shell

import (
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/text/lines"
)

// A launcher is a program that runs another, and prints little of its own.
type launcher struct {
	programs string // its names
	verbs    string // the subcommands that launch, if it has others
	valued   string // its flags that take the next word
	operands int    // how many words of its own come before the command
}

var launchers = [...]launcher{
	{programs: "sudo doas", valued: "-u -g -h -p -C -D -R -T -U --user --group --chdir"},
	{programs: "env", valued: "-u -C --unset --chdir"},
	{programs: "timeout gtimeout", valued: "-s -k --signal --kill-after", operands: 1},
	{programs: "nice ionice", valued: "-n -c --adjustment"},
	{programs: "time", valued: "-f -o"},
	{programs: "stdbuf", valued: "-i -o -e"},
	{programs: "xargs", valued: "-n -I -P -d -L -s -a"},
	{programs: "nohup command exec xvfb-run cross-env corepack"},
	{programs: "npx bunx pnpx", valued: "-p --package -w --workspace"},
	{programs: "npm", verbs: "exec x", valued: "--package -w --workspace --prefix"},
	{programs: "pnpm yarn", verbs: "exec dlx", valued: "--filter -F -C --dir --cwd --package"},
	{programs: "uvx", valued: "--from --with -p --python"},
	{programs: "uv", verbs: "run", valued: "--with --with-requirements -p --python --project --directory --package --extra --group --env-file"},
	{programs: "poetry pipenv pdm hatch rye pipx pixi", verbs: "run", valued: "-C --directory -e --environment --spec"},
	{programs: "conda mamba micromamba", verbs: "run", valued: "-n --name -p --prefix"},
	{programs: "coverage", verbs: "run", valued: "--source --rcfile --include --omit"},
	{programs: "bundle", verbs: "exec"},
}

// unwrap returns the call that does the work of argv.
func unwrap(argv []string) Call {
	for len(argv) > 0 {
		call := Call{programName(argv[0]), argv[1:]}
		if argv = call.launched(); len(argv) > 0 {
			continue
		}
		if call.Program == "git" {
			call.Args = pastFlags(call.Args, "-C -c --git-dir --work-tree --namespace")
		}
		return call
	}
	return Call{}
}

// launched returns the command that c runs, if c is a launcher.
func (c Call) launched() []string {
	if c.Program == "python" {
		flags := c.Args[:len(c.Args)-len(pastFlags(c.Args, "-W -X"))]
		if slices.Contains(flags, "-m") {
			return c.Args[slices.Index(flags, "-m")+1:]
		}
	}
	for _, l := range launchers {
		if !lines.Among(c.Program, l.programs) {
			continue
		}
		rest := pastFlags(c.Args, l.valued)
		if l.verbs != "" {
			if len(rest) == 0 || !lines.Among(rest[0], l.verbs) {
				return nil
			}
			rest = pastFlags(rest[1:], l.valued)
		}
		return rest[min(l.operands, len(rest)):]
	}
	return nil
}

// pastFlags skips leading flags, their values and variable assignments.
func pastFlags(args []string, valued string) []string {
	for len(args) > 0 && (strings.HasPrefix(args[0], "-") || strings.Contains(args[0], "=")) {
		if lines.Among(args[0], valued) && len(args) > 1 {
			args = args[1:]
		}
		args = args[1:]
	}
	return args
}
