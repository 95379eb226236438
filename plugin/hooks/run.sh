#!/bin/sh
# Runs `claudevet hook`, and always ends with status 0: status 2 would keep Claude from stopping.
# Every line ends in a comment, so that the script still works in a copy that was given CRLF line ends.
#
# say_once NAME TEXT shows a line to the user, unless the plugin's data folder says that it has been shown.
say_once() { #
	[ -e "$CLAUDE_PLUGIN_DATA/$1" ] && return #
	printf '{"systemMessage": "%s"}\n' "$2" #
	[ -n "$CLAUDE_PLUGIN_DATA" ] && mkdir -p "$CLAUDE_PLUGIN_DATA" && touch "$CLAUDE_PLUGIN_DATA/$1" #
} #
#
install="git clone https://github.com/OWNER/claudevet && cd claudevet && go install ./cmd/claudevet" #
#
if ! command -v claudevet >/dev/null; then #
	say_once said-missing "The claudevet plugin needs the claudevet program on PATH. To install it: $install" #
elif claudevet hook 2>/dev/null; then #
	[ -n "$CLAUDE_PLUGIN_DATA" ] && rm -f "$CLAUDE_PLUGIN_DATA/said-missing" "$CLAUDE_PLUGIN_DATA/said-failed" #
else #
	say_once said-failed "claudevet hook failed, so nothing was checked. The program may be too old. To update it: $install" #
fi #
exit 0 #
