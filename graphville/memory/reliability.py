"""When experience counts as a procedure. Teams and residents that learn share these limits."""

FEWEST_SUCCESSES = 2
# A procedure that fails more often than it works gives way to the episodes.
LEAST_RELIABILITY = 0.5
