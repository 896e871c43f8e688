"""What the members of a team, and its judge, ask their minds."""
