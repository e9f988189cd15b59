#!/bin/sh
# Schedules a reminder a few seconds ahead and shows it arrive, in a scratch home that is then removed.
set -eu

SCHED_HOME=$(mktemp -d)
export SCHED_HOME
unset SCHED_URL SCHED_TOKEN SCHED_DATABASE
daemon=

clean_up() {
    if [ -n "$daemon" ]; then
        kill "$daemon" 2>/dev/null || true
        wait "$daemon" || true
    fi
    rm -rf "$SCHED_HOME"
}
trap clean_up EXIT
trap 'exit 130' INT TERM

step() {
    printf '\n$ %s\n' "$1"
    eval "$1"
}

step 'sched daemon --port 0 &'
daemon=$!
until [ -e "$SCHED_HOME/gateway.json" ]; do
    kill -0 "$daemon" 2>/dev/null || exit 1
    sleep 1
done

step 'sched add "in 3 seconds" --id tea --message "The tea is ready" --wait'
step 'sched ls --all'
echo
