#!/bin/sh
# Stands in for a solver. Usage: simulate.sh TWIST SWEEP. The least drag is 200, at 4 and 25.
awk -v twist="$1" -v sweep="$2" 'BEGIN {
    a = twist - 4; b = (sweep - 25) / 5
    printf "drag=%.12g\n", 200 + a * a + a * b + 2 * b * b
}'
