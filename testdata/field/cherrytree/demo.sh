#!/bin/sh
# Delete the "Old boiler" note and save. CherryTree's window opens at the top left of the screen.
set -e
sleep 3
# Expand Appliances, then pick the note.
xdotool mousemove 22 97 sleep 0.3 click 1
sleep 1.5
xdotool mousemove 100 143 sleep 0.3 click 1
sleep 1
xdotool key Delete
sleep 2
# Yes.
xdotool mousemove 590 387 sleep 0.3 click 1
sleep 1.5
xdotool key ctrl+s
sleep 3
