# The STREAM triad on three arrays of 512 MiB for each GPU or, in a CPU build, each node.
physics: bandwidth
probes: [triad]
repeats: 20
benchmark: {name: triad, figure: probes.0.gb_per_s, unit: GB/s}
