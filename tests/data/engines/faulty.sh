#!/bin/sh
# An engine that misbehaves, for the tests of the match runner.
#
#     faulty.sh FAULT [GOOD_ENGINE]
#
# Given a good engine, it misbehaves once and is that engine from then on. In the current folder it adds its own and
# its children's process numbers to "pids", and makes "asked" at its first go.

fault=$1
if [ -n "$2" ] && [ -e asked ]; then exec "$2"; fi
echo $$ >>pids

hang() {
    trap '' INT TERM HUP
    sleep 600 &
    echo $! >>pids
    wait
}

while read -r command rest; do
    if [ "$command" = go ]; then : >asked; fi
    case "$fault $command" in
    "dead ugi") echo "no network file" >&2; exit 2 ;;
    "mute ugi") hang ;;
    *" ugi") printf 'id name faulty\nugiok\n' ;;
    "option setoption") echo "No such option: $rest" ;;
    "new-game uginewgame") exit 1 ;;
    *" isready") echo readyok ;;
    "crash go") echo "index out of bounds" >&2; exit 101 ;;
    "orphan go") sleep 600 & echo $! >>pids; exit 1 ;;
    "deaf go") exec >&-; hang ;;
    "hang go") hang ;;
    "slow go") sleep 0.7; echo "bestmove e4" ;;
    "flood go") yes "info string and so on, and so on, and so on, and so on, and so on, and so on, and so on" ;;
    "long-line go") cat /dev/zero ;;
    "illegal go") echo "bestmove z9" ;;
    "no-move go") echo "bestmove (none)" ;;
    "bare go") echo "bestmove" ;;
    "late-error go") printf 'info string error: the EvalFile is for another game\nbestmove e4\n' ;;
    *" quit") exit 0 ;;
    esac
done
