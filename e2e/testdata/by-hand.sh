#!/bin/sh
# Replace a word of the memo as a person would: with a wandering pointer, a slip of the finger, pauses and the File menu.
set -e
wander() { for point; do xdotool mousemove "${point%,*}" "${point#*,}" sleep 0.04; done; }
sleep 1.5
wander 630,420 590,455 520,470 470,448 433,441 421,440
sleep 0.7
xdotool click --repeat 2 --delay 130 1
sleep 1.8
xdotool type --delay 170 'autn'
sleep 0.6
xdotool key BackSpace
xdotool type --delay 110 'umn'
sleep 2.2
wander 400,380 330,240 270,140 261,121
xdotool mousedown 1 sleep 0.12 mousemove 262 120 mouseup 1
sleep 1.3
wander 270,150 285,200 290,245
sleep 0.5
xdotool click 1
sleep 1
