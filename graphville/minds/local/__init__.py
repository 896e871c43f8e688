"""The embedded model: its weights, and llama.cpp's server.

weights.py    finds or fetches the GGUF file; convert.py and four_bits.py make one
builds.py     the builds of llama.cpp on this machine
tuning.py     which build and options are fastest here
server.py     starts one, in child.py, with options.py
embedded.py   sends it questions, through slots.py and prefixes.py
"""
