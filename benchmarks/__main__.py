"""Every benchmark of speed and memory, each in its own process so that none inherits another's memory."""

import subprocess
import sys

if __name__ == "__main__":
    for module in ("local", "large", "streaming", "crowded", "watchlist", "reading", "growth"):
        print(f"\n{module}", flush=True)
        subprocess.run([sys.executable, "-m", f"benchmarks.{module}"], check=True)
