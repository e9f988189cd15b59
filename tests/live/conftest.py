"""The real Pi and Kimi programs, offline, with a loopback model. `make test-live` installs them."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
import tomli_w

from tests.support.agents.model_server import API_KEY, MODEL, ModelServer
from tests.support.waiting import until

LIVE = Path(__file__).parents[2] / ".live"
SCHED = Path(sys.executable).with_name("sched")
DEADLINE_SECONDS = 120


@pytest.fixture
def model():
    with ModelServer() as server:
        yield server


@pytest.fixture
def pi_folder(tmp_path, model):
    """Pi's settings. A test may add to them, such as an mcp.json."""
    folder = tmp_path / "pi"
    folder.mkdir()
    provider = {
        "baseUrl": model.url,
        "api": "openai-completions",
        "apiKey": API_KEY,
        "models": [{"id": MODEL}],
    }
    (folder / "models.json").write_text(json.dumps({"providers": {"stub": provider}}))
    settings = {"defaultProvider": "stub", "defaultModel": MODEL, "retry": {"enabled": False}}
    (folder / "settings.json").write_text(json.dumps(settings))
    return folder


@pytest.fixture
def live_env(tmp_path, model, pi_folder):
    """A whole environment in which `pi`, `kimi` and `sched` work. It holds none of the user's logins."""
    if not (LIVE / "installed").exists():
        pytest.fail("The agent programs are not installed; run 'make test-live'.")
    path = [LIVE / "node" / "bin", LIVE / "node_modules" / ".bin", SCHED.parent, os.environ["PATH"]]
    return {
        "PATH": os.pathsep.join(map(str, path)),
        "HOME": str(tmp_path),
        "SCHED_HOME": str(tmp_path / "sched"),
        "PI_CODING_AGENT_DIR": str(pi_folder),
        "PI_OFFLINE": "1",
        "PI_TELEMETRY": "0",
        "KIMI_CODE_HOME": str(tmp_path / "kimi"),
        "KIMI_DISABLE_TELEMETRY": "1",
        "KIMI_CODE_NO_AUTO_UPDATE": "1",
        "KIMI_CODE_MODEL_CATALOG_REFRESH_ON_START": "0",
        "KIMI_LOOP_MAX_ATTEMPTS_PER_STEP": "1",
        "KIMI_MODEL_NAME": MODEL,
        "KIMI_MODEL_PROVIDER_TYPE": "openai",
        "KIMI_MODEL_API_KEY": API_KEY,
        "KIMI_MODEL_BASE_URL": model.url,
    }


@pytest.fixture
def sched(tmp_path, live_env):
    return LiveSched(tmp_path, live_env)


class LiveSched:
    """The real `sched` command. `sched("ls")` returns what it prints with `--json`."""

    def __init__(self, folder, env):
        self.folder = folder
        self.env = env
        self.home = Path(env["SCHED_HOME"])
        self.home.mkdir(mode=0o700)
        self.configure()

    def configure(self, **settings):
        config = {"timezone": "UTC", "gateway": {"host": "127.0.0.1", "port": 0}, **settings}
        (self.home / "config.toml").write_text(tomli_w.dumps(config))

    def __call__(self, *args, code=0):
        done = subprocess.run(
            [SCHED, *args, "--json"],
            cwd=self.folder,
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=DEADLINE_SECONDS,
        )
        assert done.returncode == code, done.stdout + done.stderr
        return json.loads(done.stdout)

    @contextmanager
    def daemon(self, *args):
        with subprocess.Popen([SCHED, "daemon", *args], cwd=self.folder, env=self.env) as process:
            try:
                self.wait_until(lambda: (self.home / "gateway.json").exists() or process.poll() is not None)
                assert process.poll() is None
                yield process
            finally:
                while process.poll() is None:  # the second signal cancels what is still running
                    process.terminate()
                    time.sleep(0.5)

    @staticmethod
    def wait_until(condition):
        return until(condition, DEADLINE_SECONDS)
