#!/bin/sh
# Move the fourth slide up twice and save. Impress's window fills the screen.
set -e
sleep 7
xdotool mousemove 100 570 sleep 0.3 click 1
sleep 1
for _ in 1 2; do
	# Slide > Move > Slide Up.
	xdotool mousemove 266 30 sleep 0.3 click 1 sleep 1
	xdotool mousemove 300 511 sleep 0.3 click 1 sleep 1
	xdotool mousemove 616 536 sleep 0.3 click 1 sleep 1.5
done
xdotool key ctrl+s
sleep 3
# Keep the PowerPoint format.
xdotool key Return
sleep 3
