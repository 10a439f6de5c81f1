"""miniapp-plot: draws what fits a run."""
