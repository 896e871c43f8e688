"""Makes a questionnaire of a Qualtrics survey. `tables/` reads its file, and its responses."""
