"""A team's run through a stream of tasks: its terms, its log and its loop."""
