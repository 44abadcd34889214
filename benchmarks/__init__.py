"""Speed and memory, each against a baseline from the same run. `python run.py benchmark` runs them."""
