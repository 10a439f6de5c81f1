"""The tools that work on miniapp's output files."""
