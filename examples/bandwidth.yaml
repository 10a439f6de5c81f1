# What this machine's memory and network deliver. Run it with one rank to a GPU or to a core.
physics: bandwidth
repeats: 20
