"""A team's episodic, procedural and transactive memory."""
