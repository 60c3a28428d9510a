"""An installed plait, as a user's shell sees it."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

STRICT = "-Wall -Wextra -Wshadow -pedantic -Werror"


@dataclass
class Installation:
    prefix: Path
    folder: Path

    def shell(self, command):
        """Runs a command that must succeed, and returns its output."""
        settings = {
            "PKG_CONFIG_PATH": ":".join(map(str, self.prefix.glob("lib*/pkgconfig"))),
            "LD_LIBRARY_PATH": ":".join(map(str, self.prefix.glob("lib*"))),
            "CMAKE_PREFIX_PATH": str(self.prefix),
        }
        done = subprocess.run(
            command,
            shell=True,
            cwd=self.folder,
            env=os.environ | settings,
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
        return done.stdout
