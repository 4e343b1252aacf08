#!/bin/sh
# Passes a debater's hook events to the relay. Other events never start Python, and no fault here blocks the host.
event=$(cat)
case $event in
  *'_type":"agent-chatrooms:debater"'* | *'_type": "agent-chatrooms:debater"'*)
    printf '%s' "$event" | bash "${0%/*}/../run.sh" hook
    ;;
esac
exit 0
