"""Reports, measures, plots and exports. A new export format goes in `export.py`."""
