# Every bash or zsh under Codex reads this. Only the first of a tool call goes to pleat.
if [ -n "${CODEX_TOOL_CALL_ID-}" ] && [ "${PLEAT_CALL-}" != "$CODEX_TOOL_CALL_ID" ]; then
	pleat_line=${BASH_EXECUTION_STRING-${ZSH_EXECUTION_STRING-}}
	case $pleat_line in
	__CODEX_SNAPSHOT*) ;; # this shell only sets up the next
	*)
		export PLEAT_CALL="$CODEX_TOOL_CALL_ID"
		if [ -n "$pleat_line" ] && [ $# = 0 ] && [ ! -t 1 ] && [ -s @PLEAT@ ] && [ -x @PLEAT@ ]; then
			pleat_flags=-c
			if [ -n "${ZSH_VERSION-}" ]; then
				[[ -o login ]] && pleat_flags=-lc
				exec @PLEAT@ shell codex "${ZSH_ARGZERO:-zsh}" $pleat_flags "$pleat_line"
			fi
			shopt -q login_shell && pleat_flags=-lc
			shopt -s execfail
			exec @PLEAT@ shell codex "$BASH" $pleat_flags "$pleat_line"
			shopt -u execfail
		fi
		;;
	esac
	unset pleat_line pleat_flags
fi
@CHAIN@
