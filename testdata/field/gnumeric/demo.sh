#!/bin/sh
# Total the Cost column and save.
set -e
sleep 4
# From A1 to D8.
xdotool key --delay 120 ctrl+Home Right Right Right
xdotool key --delay 120 --repeat 7 Down
xdotool type --delay 80 '=SUM(D2:D7)'
xdotool key Return
sleep 1
xdotool key ctrl+s
sleep 2
