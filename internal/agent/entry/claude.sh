# Claude Code passes one line: a Bash tool call, a hook or an MCP server.
pleat_call=
case $1 in *' && pwd -P >| '*) pleat_call=1 ;; esac
[ -f /dev/stdout ] && pleat_call=1

# A line is written for the shell whose snapshot it reads.
case ${1%%&&*} in
*/snapshot-zsh-*) pleat_shell=zsh ;;
*/snapshot-bash-*) pleat_shell=bash ;;
*) case $pleat_call:${CLAUDE_CODE_SHELL:-$SHELL} in
	1:*zsh) pleat_shell=zsh ;;
	1:*) pleat_shell=bash ;;
	# Only hooks have CLAUDE_PID. A server had no shell, and dash would drop some of its variables.
	*) if [ -n "$CLAUDE_PID" ]; then pleat_shell=/bin/sh; else pleat_shell=${BASH:-/bin/sh}; fi ;;
	esac ;;
esac
for pleat_path in "$CLAUDE_CODE_SHELL" "$SHELL"; do
	case $pleat_path in */"$pleat_shell") [ -x "$pleat_path" ] && pleat_shell=$pleat_path ;; esac
done
set -- "$pleat_shell" -c "$1"
@CHAIN@

if [ -n "$pleat_call" ] && [ -s @PLEAT@ ] && [ -x @PLEAT@ ]; then
	[ -z "$BASH" ] || shopt -s execfail
	exec @PLEAT@ shell claude "$@"
fi
exec "$@"
