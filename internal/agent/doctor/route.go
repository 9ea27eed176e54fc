package doctor

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pleat/pleat/internal/agent/entry"
	"github.com/pleat/pleat/internal/agent/install"
	"github.com/pleat/pleat/internal/app/child"
)

// The trial command prints 6,000 lines with a cause in their middle, and fails.
const (
	trialCause   = "error: this trial fails on purpose"
	trialStatus  = 3
	trialCommand = `awk 'BEGIN { for (n = 1; n <= 6000; n++) print (n == 3000 ? "` + trialCause + `" : "step " n " of the trial"); exit 3 }'`
)

// A trial runs that command as an agent would, with a stash of its own.
type trial struct {
	install.Target
	dir string
}

// tryRoute checks that the command reaches the model folded, with its cause and status.
func tryRoute(target install.Target) error {
	dir, err := os.MkdirTemp("", "pleat-doctor-")
	if err != nil {
		return fmt.Errorf("no command could be tried: %w", err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	t := trial{target, dir}
	route := t.throughHook
	if target.HasShellEntry() {
		route = t.throughShell
	}
	shown, keptStatus, err := route()
	switch {
	case err != nil:
		return fmt.Errorf("a failing command could not be tried: %w", err)
	case !keptStatus:
		return fmt.Errorf("a failing command lost its exit status, and printed %.200q", shown)
	case !strings.Contains(shown, "expand-ref ") || strings.Count(shown, "of the trial") > 3000:
		return errors.New("a failing command came back unfolded")
	case !strings.Contains(shown, trialCause):
		return errors.New("a failing command came back without its cause")
	}
	return nil
}

// command keeps out the user's own choices of what to fold, which are no fault of the route.
func (t trial) command(ctx context.Context, argv ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "PLEAT_") })
	cmd.Env = append(cmd.Env, "PLEAT_STASH_DIR="+filepath.Join(t.dir, "stash"), "PLEAT_INDEX=lazy", "PLEAT_DISCLOSE_THRESHOLD=5000", "PLEAT_FOLD=on")
	cmd.Dir, cmd.WaitDelay = t.dir, time.Second
	return cmd
}

const trialLimit = 30 * time.Second

func (t trial) throughShell() (shown string, keptStatus bool, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), trialLimit)
	defer cancel()
	var out []byte
	switch t.Agent {
	case install.Claude:
		out, err = outputInFile(t.command(ctx, t.Launcher(), entry.ClaudeLine("true", trialCommand, filepath.Join(t.dir, "cwd"))))
	case install.Codex:
		cmd := t.command(ctx, cmp.Or(os.Getenv("SHELL"), "bash"), "-c", trialCommand)
		cmd.Env = append(cmd.Env, "BASH_ENV="+t.Launcher(), "SHLVL=1", "CODEX_TOOL_CALL_ID=doctor")
		out, err = cmd.CombinedOutput()
	default:
		out, err = t.command(ctx, t.Launcher(), "-c", trialCommand).CombinedOutput()
	}
	if exit, ended := errors.AsType[*exec.ExitError](err); ended {
		return string(out), exit.ExitCode() == trialStatus, ctx.Err()
	}
	return string(out), false, err
}

// outputInFile runs cmd as Claude Code runs a Bash call.
func outputInFile(cmd *exec.Cmd) ([]byte, error) {
	file, err := os.Create(filepath.Join(cmd.Dir, "output"))
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	cmd.Stdout, cmd.Stderr = file, file
	runErr := cmd.Run()
	out, err := os.ReadFile(file.Name())
	return out, cmp.Or(err, runErr)
}

func (t trial) throughHook() (shown string, keptStatus bool, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), trialLimit)
	defer cancel()
	output, err := t.command(ctx, child.Shell(trialCommand)...).Output()
	if len(output) == 0 {
		return "", false, err
	}
	event, status := t.event(string(output))
	hook := t.command(ctx, child.Shell(t.HookLine())...)
	hook.Stdin = bytes.NewReader(event)
	answer, err := hook.Output()
	if err != nil {
		return "", false, fmt.Errorf("the hook: %w", err)
	}
	var reply struct {
		Output             string
		ModifiedResult     struct{ TextResultForLlm string }
		HookSpecificOutput struct {
			TailToolCallRequest struct {
				Args struct {
					File string `json:"file_path"`
				}
			}
		}
	}
	_ = json.Unmarshal(answer, &reply) // without a reply, the model gets the output as it is
	inFile, _ := os.ReadFile(reply.HookSpecificOutput.TailToolCallRequest.Args.File)
	shown = cmp.Or(reply.Output, reply.ModifiedResult.TextResultForLlm, string(inFile), string(output)+status)
	return shown, strings.Contains(shown, status), nil
}

// event returns what the agent sends its hook, and the words in that which give the status.
func (t trial) event(output string) (event []byte, status string) {
	quote := func(text string) []byte {
		quoted, _ := json.Marshal(text)
		return quoted
	}
	input := fmt.Sprintf(`{"command":%s}`, quote(trialCommand))
	switch t.Agent {
	case install.Gemini:
		status = fmt.Sprint("Exit Code: ", trialStatus)
		return fmt.Appendf(nil, `{"hook_event_name":"AfterTool","transcript_path":%s,"tool_name":"run_shell_command","tool_input":%s,"tool_response":{"llmContent":%s}}`,
			quote(filepath.Join(t.dir, "chats", "trial.json")), input, quote("Output: "+output+status)), status
	case install.Copilot:
		status = fmt.Sprintf("<shellId: 0 completed with exit code %d>", trialStatus)
		return fmt.Appendf(nil, `{"toolName":"bash","toolArgs":%s,"toolResult":{"resultType":"success","textResultForLlm":%s}}`, input, quote(output+status)), status
	}
	return fmt.Appendf(nil, `{"hook_event_name":"PostToolUse","tool_name":"bash","tool_input":%s,"tool_response":{"output":%s,"exit":%d}}`,
		input, quote(output), trialStatus), fmt.Sprint("exit status ", trialStatus)
}
