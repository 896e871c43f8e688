"""Bundles: a run or a study in one file, from which a stranger can compute every table again."""
