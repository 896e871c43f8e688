"""The commands. Each parses its arguments, calls the library and prints.

The library is imported inside each command, because `--help` must not wait for it.
"""
