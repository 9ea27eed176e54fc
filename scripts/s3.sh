#!/usr/bin/env bash
# Starts or stops a throwaway S3 server (SeaweedFS) on loopback, for the tests:
#
#   vars=$(scripts/s3.sh start) && eval "$vars"
#   go test ./...
#   scripts/s3.sh stop
#
# A second argument names another folder for its data, to run several at once.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
state=${2:-$root/.tools/s3}
bucket=pleat-test

# running checks the arguments too, because the id may have passed to another process.
running() {
	[ -f "$state/pid" ] && [[ $(ps -ww -o args= -p "$(cat "$state/pid")") == *"-dir=$state/data "* ]]
}

stop() {
	if running; then
		kill -KILL "$(cat "$state/pid")" # a clean shutdown is slow, and the data is deleted anyway
		while running; do sleep 0.1; done
		grep -o '/tmp/seaweedfs-[a-z0-9-]*\.sock' "$state/log" | xargs rm -f || true # it has no flag to put these elsewhere
	fi
	rm -rf "$state/data" "$state/pid" "$state/env"
}

random_hex() { od -An -N"$1" -tx1 /dev/urandom | tr -d ' \n'; }

# put writes a bucket or an object, which only works once every part of the server is up.
put() {
	curl --silent --fail --noproxy '*' --max-time 5 --output /dev/null --request PUT --data-binary "$2" \
		--aws-sigv4 aws:amz:us-east-1:s3 --user "$key:$secret" \
		--header 'x-amz-content-sha256: UNSIGNED-PAYLOAD' --header 'content-type: text/plain' "$endpoint/$1"
}

# launch fails if the server exits, as it does when one of its ports is taken.
launch() {
	local port=$((20000 + RANDOM % 1200 * 10)) # below the ports that the kernel hands out
	endpoint=http://127.0.0.1:$port
	mkdir -p "$state/data"
	cat >"$state/data/s3.json" <<-JSON
		{"identities": [{"name": "test", "actions": ["Admin", "Read", "Write", "List"],
		  "credentials": [{"accessKey": "$key", "secretKey": "$secret"}]}]}
	JSON
	# With no environment and its own folder as home, it reads none of the user's settings.
	(
		cd "$state/data"
		exec env -i HOME="$PWD" "$weed" server -dir="$state/data" -ip=127.0.0.1 -ip.bind=127.0.0.1 \
			-master.telemetry=false -master.peers=none -master.volumeSizeLimitMB=256 -volume.max=32 -volume.minFreeSpace=100MiB \
			-s3 -s3.config=s3.json -s3.iam=false -s3.port.iceberg=0 -s3.localSocket=s3.sock -filer.localSocket=filer.sock \
			-s3.port=$port -s3.port.grpc=$((port + 1)) -filer.port=$((port + 2)) -filer.port.grpc=$((port + 3)) \
			-master.port=$((port + 4)) -master.port.grpc=$((port + 5)) -volume.port=$((port + 6)) -volume.port.grpc=$((port + 7))
	) </dev/null >"$state/log" 2>&1 &
	echo $! >"$state/pid"
	local deadline=$((SECONDS + 90))
	while sleep 0.3 && running && ((SECONDS < deadline)); do
		if grep -q 'Start Seaweed S3 API Server' "$state/log"; then
			put "$bucket" '' || true # it may exist from the last round
			if put "$bucket/ready" ready; then return 0; fi
		fi
	done
	stop
	return 1
}

start() {
	if ! running || [ ! -f "$state/env" ]; then
		stop
		weed=$("$root/scripts/conda-tool.sh" seaweedfs=4.18)/weed
		key=$(random_hex 10) secret=$(random_hex 20)
		if ! launch && ! launch; then
			echo "the S3 server did not start; see $state/log" >&2
			exit 1
		fi
		printf 'export %s\n' "PLEAT_TEST_S3=$endpoint" "PLEAT_TEST_S3_BUCKET=$bucket" \
			"PLEAT_TEST_S3_ACCESS_KEY=$key" "PLEAT_TEST_S3_SECRET_KEY=$secret" >"$state/env"
	fi
	cat "$state/env"
}

case ${1:-} in
start | stop)
	mkdir -p "$state"
	state=$(cd "$state" && pwd)
	"$1"
	;;
*)
	echo "usage: $0 start|stop [DIR]" >&2
	exit 2
	;;
esac
