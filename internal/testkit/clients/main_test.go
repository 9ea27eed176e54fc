//go:build linux

package clients

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

const (
	clientsVariable = "PLEAT_TEST_CLIENTS"
	// binVariable names the folder of the built binary, and is set only inside the namespace.
	binVariable = "PLEAT_TEST_CLIENTS_BIN"
)

func TestMain(m *testing.M) {
	var err error
	switch {
	case os.Getenv(clientsVariable) == "":
		m.Run()
	case os.Getenv(binVariable) == "":
		err = rerunIsolated()
	default:
		if err = raiseLoopback(); err == nil {
			m.Run()
		}
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// rerunIsolated runs the tests again with their own network, and their own
// process ids, so that nothing a client starts can outlive them.
func rerunIsolated() error {
	temp, err := os.MkdirTemp("", "pleat-clients-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(temp) }()
	bin := filepath.Join(temp, "it's a bin") // which every agent must take as it is
	if out, err := exec.Command("go", "build", "-o", filepath.Join(bin, "pleat"), "../../../cmd/pleat").CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	node, err := exec.LookPath("node")
	if err != nil {
		return err
	}
	path := bin + ":" + filepath.Dir(node) + ":/usr/bin:/bin"
	if zsh, err := exec.LookPath("zsh"); err == nil {
		path += ":" + filepath.Dir(zsh)
	}
	cmd := exec.Command("unshare", append([]string{"--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"}, os.Args...)...)
	cmd.Env = []string{
		clientsVariable + "=" + os.Getenv(clientsVariable), binVariable + "=" + bin,
		"PATH=" + path, "TMPDIR=" + temp,
	}
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd.Run()
}

func raiseLoopback() error {
	if interfaces, err := net.Interfaces(); err != nil || len(interfaces) != 1 {
		return errors.Join(errors.New("the network is not loopback alone"), err)
	}
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer func() { _ = unix.Close(socket) }()
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}

// A user has a scratch home, a project with a noisy build, and one client.
type user struct {
	*testing.T
	client, home, project string
	env                   []string
}

// newUser skips the test unless pattern, under node_modules, finds the client.
func newUser(t *testing.T, pattern string) *user {
	if os.Getenv(clientsVariable) == "" {
		t.Skip(`the real clients are not installed; run: eval "$(scripts/clients.sh)"`)
	}
	found, _ := filepath.Glob(filepath.Join(os.Getenv(clientsVariable), "node_modules", pattern))
	if len(found) == 0 && (regexp.MustCompile("^(opencode|@modelcontextprotocol|@anthropic-ai)").MatchString(pattern)) {
		t.Fatalf("%s is missing; run scripts/clients.sh", pattern)
	} else if len(found) == 0 {
		t.Skip("this client is not installed; run: scripts/clients.sh --all")
	}
	u := &user{T: t, client: found[0], home: t.TempDir(), project: t.TempDir()}
	u.env = []string{"HOME=" + u.home, "PWD=" + u.project, "TMPDIR=" + t.TempDir(), "PATH=" + os.Getenv("PATH"), "SHELL=/bin/bash", "PLEAT_INDEX=lazy"}
	u.write(filepath.Join(u.project, "job.sh"), `seq -f 'step %g of the job' 3000
[ "$1" = 0 ] || echo 'error: no rule for x'
seq -f 'step %g of the job' 3001 6000
exit "$1"
`)
	return u
}

const (
	cause = "error: no rule for x"
	// hidden is line 1500 of the job, which no preview shows.
	hidden = "step 1500 of the job"
)

// inEachShell runs test with the path of bash, and of zsh.
func inEachShell(t *testing.T, test func(t *testing.T, shell string)) {
	for _, name := range []string{"bash", "zsh"} {
		t.Run(name, func(t *testing.T) {
			path, err := exec.LookPath(name)
			if err != nil {
				t.Skip(err)
			}
			test(t, path)
		})
	}
}

func (u *user) write(path, text string) {
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		u.Fatal(err)
	}
}

func (u *user) run(program string, args ...string) string {
	u.Helper()
	ctx, cancel := context.WithTimeout(u.Context(), 3*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = u.project, u.env, time.Second
	out, err := cmd.CombinedOutput()
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		u.Fatalf("%s: %v\n%s", filepath.Base(program), err, out[max(0, len(out)-3000):])
	}
	return string(out)
}

// expect checks that text holds each part, or lacks one that starts with "!".
func (u *user) expect(text string, parts ...string) {
	u.Helper()
	for _, part := range parts {
		if part, absent := strings.CutPrefix(part, "!"); strings.Contains(text, part) == absent {
			u.Errorf("%q present: %v, in %.1500s", part, absent, text)
		}
	}
}
