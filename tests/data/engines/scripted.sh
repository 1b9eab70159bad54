#!/bin/sh
# A plain engine that knows only one protocol's words, for the tests of the match runner. It asks a good engine for
# the first legal move, and adds all that it hears to "heard" in the current folder.
#
#     scripted.sh PROTOCOL GOOD_ENGINE GAME [INFO_LINE...]
#
# If there is a file "hold", the next go renames it to "held", and waits until that is gone.

protocol=$1 good=$2 game=$3
shift 3
echo $$ >>pids

while read -r line; do
    echo "$line" >>heard
    case "$line" in
    "$protocol") printf 'id name scripted\noption name hash type spin default 1 min 1 max 9\n%sok\n' "$protocol" ;;
    isready) echo readyok ;;
    position*) position=$line ;;
    go*)
        if mv hold held 2>/dev/null; then while [ -e held ]; do sleep 0.02; done; fi
        for info; do echo "info $info"; done
        printf 'setoption name Hash value 1\nsetoption name Game value %s\n%s\nquery moves\n' "$game" "$position" |
            "$good" | sed -n 's/^response \([^ ]*\).*/bestmove \1/p'
        ;;
    quit) exit 0 ;;
    esac
done
