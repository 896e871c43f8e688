"""The tick loop, the run log, and resuming, forking and replaying a run."""
