"""Teams that learn over a stream of tasks (LLMA-Mem): tasks, memory, graph, loop and reports."""
