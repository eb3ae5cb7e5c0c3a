#!/bin/sh
# Change the time on line 11 and save.
set -e
sleep 3
xdotool key ctrl+Home
xdotool key --delay 60 --repeat 10 Down
xdotool key End
xdotool key --delay 60 --repeat 5 BackSpace
xdotool type --delay 80 '18:45'
sleep 0.5
xdotool key ctrl+s
sleep 2
