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

# Runs the given command until it succeeds, for as long as the daemon lives, but no more than 60 times.
wait_until() {
    tries=0
    until "$@"; do
        tries=$((tries + 1))
        if [ "$tries" -ge 60 ] || ! kill -0 "$daemon" 2>/dev/null; then
            echo "The demo gave up waiting; the daemon's log above should say why." >&2
            exit 1
        fi
        sleep 1
    done
}

has_arrived() {
    sched log tea --json | grep -q '"status": "sent"'
}

step 'sched daemon --port 0 &'
daemon=$!
wait_until test -e "$SCHED_HOME/gateway.json"

step 'sched add "in 3 seconds" --id tea --message "The tea is ready"'
echo
wait_until has_arrived

step 'sched ls --all'
echo
