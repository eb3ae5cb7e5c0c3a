#!/bin/sh
# Set the tab width and indent with spaces. Pluma's windows open in the middle of the screen.
set -e
sleep 3
# Edit > Preferences, then the Editor tab.
xdotool mousemove 374 169 sleep 0.3 click 1
sleep 1
xdotool mousemove 425 424 sleep 0.3 click 1
sleep 3
xdotool mousemove 550 183 sleep 0.3 click 1
sleep 1
xdotool mousemove 565 254 sleep 0.3 click 1
xdotool key ctrl+a
xdotool type '2'
xdotool key Tab
sleep 0.5
xdotool mousemove 481 288 sleep 0.3 click 1
sleep 1
# Close. Pluma stores each setting at once.
xdotool mousemove 797 677 sleep 0.3 click 1
sleep 2
