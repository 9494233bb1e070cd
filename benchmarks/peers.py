"""The peers' own environment, installed on first use."""

import os
import subprocess
import sys
from pathlib import Path

PEERS = Path(__file__).with_name(".peers")
# mushroom-rl pins a CUDA build of torch and an old numpy. Its linear SARSA needs neither pin.
INSTALLS = (
    "torch==2.13.0 tqdm pygame opencv-python-headless stable-baselines3 sb3-contrib",
    "--no-deps mushroom-rl==1.10.2",
)


def run_peer(script: str, *arguments: object) -> str:
    """The last line that a script of this folder prints there. It can import wozlab too."""
    python, home = PEERS / "bin" / "python", Path(__file__).parents[1]
    if not (PEERS / "installed").exists():
        subprocess.run([sys.executable, "-m", "venv", PEERS], check=True)
        for packages in (["-e", str(home)], *map(str.split, INSTALLS)):
            subprocess.run([python, "-m", "pip", "install", "-q", *packages], check=True)
        (PEERS / "installed").touch()
    line = [str(python), "-m", f"benchmarks.{script}", *map(str, arguments)]
    one_core = os.environ | {"OMP_NUM_THREADS": "1"}
    return subprocess.check_output(line, cwd=home, env=one_core, text=True).splitlines()[-1]
