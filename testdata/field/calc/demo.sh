#!/bin/sh
# Make A1:D1 bold and save.
set -e
sleep 7
xdotool key --delay 200 ctrl+Home shift+Right shift+Right shift+Right
sleep 0.5
xdotool key ctrl+b
sleep 1
xdotool key ctrl+s
sleep 3
# Keep the Excel format.
xdotool key Return
sleep 3
