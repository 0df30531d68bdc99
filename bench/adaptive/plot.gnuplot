# Draws the file `series` that simulated.cpp writes, into the PNG file `picture`.
set terminal pngcairo size 900,720 font "DejaVu Sans,10"
set output picture
set multiplot layout 3,1 margins 0.09,0.98,0.07,0.93 spacing 0.03

set border 3 linecolor "#666666"
set tics nomirror
set xrange [0:180]
set xtics 30 format ""
set style line 1 linecolor "#0072b2" linewidth 2
set style line 2 linecolor "#d55e00" linewidth 1.3
set style line 3 linecolor "#009e73" linewidth 1.3
set style line 4 linecolor "#cc79a7" linewidth 1.3
set style line 5 linecolor "#000000" linewidth 1.3 dashtype 2
set style data lines

set key at screen 0.98,0.99 horizontal
set ylabel "Limit"
set yrange [0:210]
set samples 1000
plot series index "adaptive" using 1:3 linestyle 1 title "adaptive", \
     series index "AIMD" using 1:3 linestyle 2 title "AIMD", \
     series index "fixed 10" using 1:3 linestyle 3 title "fixed 10", \
     series index "fixed 80" using 1:3 linestyle 4 title "fixed 80", \
     (x < 60 ? 50 : x < 120 ? 10 : 80) linestyle 5 title "capacity"

unset key
policies = "AIMD 'fixed 10' 'fixed 80' adaptive"
set ylabel "Goodput, % of the best"
set yrange [0:110]
plot for [n=1:4] series index word(policies, n) using 1:4 linestyle n % 4 + 1

set ylabel "p99 latency, × unloaded"
set xlabel "Seconds"
set xtics format "%g"
set yrange [0:6.5]
plot for [n=1:4] series index word(policies, n) using 1:5 linestyle n % 4 + 1
unset multiplot
