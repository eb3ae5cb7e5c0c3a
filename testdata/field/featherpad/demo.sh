#!/bin/sh
# Write the note and save it as a new file.
set -e
sleep 3
xdotool type --delay 50 'Feed Biscuit at seven'
xdotool key Return
xdotool type --delay 50 'The spare key is with Noor'
xdotool key ctrl+s
sleep 3
xdotool type --delay 50 'Documents/sitter.txt'
sleep 0.5
xdotool key Return
sleep 2
