package dedup

import (
	"os"
	"path/filepath"
	"time"
)

// The shell entry makes a display before any hook says who will read it. So it
// leaves repeats to the hook, and has a memory of its own for reruns of a failure.
// Claude Code gives a subagent's commands the main conversation's name: there
// that memory counts only while the hooks vouch that no subagent is at work.

// AtEntry returns a conversation's reader for the shell entry.
func AtEntry(conversation string) Reader {
	if conversation == "" {
		return Reader{}
	}
	return Reader{Conversation: conversation + "\x00entry", RerunsOnly: true}
}

// subagentsOf returns a folder with a file for each subagent at work, or "".
func (m Memory) subagentsOf(conversation string) string {
	if m.path(conversation) == "" {
		return ""
	}
	return filepath.Join(m.dir, "subagents", hash(conversation))
}

// Watch notes that hooks will report the subagents of a conversation.
func (m Memory) Watch(conversation string) {
	const longestConversation = 7 * 24 * time.Hour
	dir := m.subagentsOf(conversation)
	if dir == "" {
		return
	}
	others, _ := os.ReadDir(filepath.Dir(dir))
	for _, other := range others {
		if info, err := other.Info(); err == nil && other.Name() != filepath.Base(dir) && time.Since(info.ModTime()) > longestConversation {
			_ = os.RemoveAll(filepath.Join(filepath.Dir(dir), other.Name()))
		}
	}
	_ = os.MkdirAll(dir, 0o700)
}

// SubagentStarted ends [Memory.Alone] until that subagent has stopped.
func (m Memory) SubagentStarted(conversation, agent string) {
	if dir := m.subagentsOf(conversation); dir != "" && os.WriteFile(filepath.Join(dir, hash(agent)), nil, 0o600) != nil {
		_ = os.RemoveAll(dir)
	}
}

// SubagentStopped also forgets the entry's runs, as those in the meantime are unknown.
func (m Memory) SubagentStopped(conversation, agent string) {
	if dir := m.subagentsOf(conversation); dir != "" && os.Remove(filepath.Join(dir, hash(agent))) == nil {
		m.Forget(AtEntry(conversation).Conversation)
	}
}

// Alone reports whether a conversation is watched, and has no subagent at work.
func (m Memory) Alone(conversation string) bool {
	working, err := os.ReadDir(m.subagentsOf(conversation))
	return err == nil && len(working) == 0
}
