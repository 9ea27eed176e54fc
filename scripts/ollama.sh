#!/usr/bin/env bash
# Runs a private Ollama with all-MiniLM-L6-v2, for the embedding tests and benchmark.
#
#   settings=$(scripts/ollama.sh start) && eval "$settings"
#   go test ./...
#   scripts/ollama.sh stop
#
# Everything lives in .tools/. PLEAT_TEST_OLLAMA_PORT chooses the loopback port.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
home=$root/.tools/ollama-home
host=127.0.0.1:${PLEAT_TEST_OLLAMA_PORT:-11533}
model=all-minilm-l6-v2
source=${HF_ENDPOINT:-https://huggingface.co}/sentence-transformers/all-MiniLM-L6-v2/resolve/main

fail() { echo "ollama.sh: $*" >&2; exit 1; }
api() { curl --fail --silent --show-error --noproxy '*' "http://$host/api/$1" "${@:2}"; }
answers() { api version --max-time 2 >/dev/null 2>&1; }

# The command line is checked too, since a pid can be reused.
running() { [ -f "$home/pid" ] && [[ $(ps -ww -o args= -p "$(cat "$home/pid")") == "$root"/.tools/*"/ollama serve" ]]; }

serve() {
	running && return
	answers && fail "another server has $host; set PLEAT_TEST_OLLAMA_PORT to a free port"
	local bin
	bin=$("$root/scripts/conda-tool.sh" 'ollama=0.24.0=cpu*')
	mkdir -p "$home"
	env -i PATH="$PATH" HOME="$home" OLLAMA_HOST="$host" OLLAMA_NO_CLOUD=1 \
		nohup "$bin/ollama" serve </dev/null >"$home/log" 2>&1 &
	echo $! >"$home/pid"
	for _ in $(seq 120); do
		answers && return
		sleep 0.5
	done
	stop
	fail "the server did not start; see $home/log"
}

# "ollama create" misreads this layout, so the files go up over HTTP.
import_model() {
	api show --data "{\"model\":\"$model\"}" >/dev/null 2>&1 && return
	local file digest files=
	for file in config.json model.safetensors modules.json 1_Pooling/config.json \
		tokenizer.json tokenizer_config.json special_tokens_map.json; do
		curl --fail --silent --show-error --location --retry 3 "$source/$file" --output "$home/download" ||
			fail "cannot download $source/$file; check the network, or set HF_ENDPOINT to a mirror"
		digest=sha256:$({ sha256sum 2>/dev/null || shasum -a 256; } <"$home/download" | cut -d ' ' -f 1)
		api "blobs/$digest" --request POST --upload-file "$home/download"
		files+=${files:+,}\"$file\":\"$digest\"
	done
	rm "$home/download"
	api create --data "{\"model\":\"$model\",\"stream\":false,\"files\":{$files}}" >/dev/null
}

stop() {
	if running; then
		kill "$(cat "$home/pid")"
		for _ in $(seq 50); do
			running || break
			sleep 0.1
		done
	fi
	rm -f "$home/pid"
}

case ${1:-} in
start)
	serve
	trap stop EXIT # no server is left behind by a failed import
	import_model
	api embed --data "{\"model\":\"$model\",\"input\":\"ready\"}" >/dev/null
	trap - EXIT
	echo "export PLEAT_TEST_OLLAMA=$host"
	echo "export PLEAT_TEST_EMBED_MODEL=$model"
	;;
stop) stop ;;
*) fail "usage: scripts/ollama.sh start|stop" ;;
esac
