"""How long `graphville --help` takes: the median of eleven runs.

python -m benchmarks.start_up
"""

import statistics
import subprocess
import sys
import timeit

if __name__ == "__main__":
    command = [sys.executable, "-m", "graphville", "--help"]
    seconds = timeit.repeat(
        lambda: subprocess.run(command, check=True, capture_output=True), number=1, repeat=11
    )
    print(f"{statistics.median(seconds):.2f} s")
