set -- @SHELL@ "$@"
if [ "$2" = -c ] && [ -s @PLEAT@ ] && [ -x @PLEAT@ ]; then
	[ -z "$BASH" ] || shopt -s execfail
	exec @PLEAT@ shell @AGENT@ "$@"
fi
exec "$@"
