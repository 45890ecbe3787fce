#!/bin/sh
# Make .venv with the first Python that is new enough. macOS's own python3 is not.
# With --find, only print that Python. The variable PYTHON chooses another.
# With --launchers, only correct the commands that pip has put in .venv/bin.
set -eu

find_python() {
    if [ -n "${PYTHON:-}" ]; then
        set -- "$PYTHON"
    else
        set -- python3 python3.14 python3.13 python3.12 python3.11 python3.10 \
            /opt/homebrew/bin/python3 /usr/local/bin/python3
    fi
    for python; do
        if "$python" -c 'import sys, ensurepip; sys.exit(sys.version_info < (3, 10))' 2>/dev/null; then
            return
        fi
    done
    echo "kembench needs Python 3.10 or later with venv, and tried: $*" >&2
    echo "Install it with: make setup" >&2
    exit 1
}

# Where Python's path is long or has a space, pip starts it through the shell, in double quotes or
# none. A $, a quote or a backtick in the path then breaks the command, so the path is taken out.
correct_launchers() {
    # shellcheck disable=SC2016 # It is expanded when the command runs.
    folder='$(file=$0; [ -L "$0" ] && file=$(readlink -f -- "$0"); printf %s "${file%/*}")'
    line="exec' \"$folder/python\" \"\$0\" \"\$@\""
    for file in .venv/bin/*; do
        if [ -f "$file" ] && head -n 2 "$file" | LC_ALL=C grep -q "^'''exec' "; then
            rest=$(tail -n +3 "$file")
            printf "#!/bin/sh\n'''%s\n%s\n" "$line" "$rest" >"$file"
        fi
    done
}

if [ "${1:-}" = --launchers ]; then
    correct_launchers
    exit
fi
find_python
if [ "${1:-}" = --find ]; then
    echo "$python"
    exit
fi
echo "Setting up .venv" >&2
# Termux's own NumPy, SciPy and matplotlib stand in for the wheels that Android lacks.
exec "$python" -m venv ${TERMUX_VERSION:+--system-site-packages} .venv
