"""The real clients from npm, each with a scratch home and nothing of the user's environment."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from tests.project import NOW

PACKAGES = Path(os.environ["HOST_PACKAGES"]).resolve() / "node_modules"


class Client:
    name = ""

    def __init__(self, project, home, model):
        self.project, self.home, self.model = project, home, model
        self.muse_links = [home / "bin/muse", home / "bin/muse-memory"]
        (home / "bin").mkdir(parents=True)
        for link in self.muse_links:
            link.symlink_to(Path(sys.executable).with_name(link.name))
        (home / "bin/node").symlink_to(shutil.which("node"))
        (home / "tmp").mkdir()
        path = f"{home / 'bin'}:/usr/bin:/bin"
        self.write(".profile", f"PATH={path}\n")  # a login shell resets it
        self.environment = {"HOME": str(home), "TMPDIR": str(home / "tmp"), "PATH": path}
        self.environment |= {"LANG": "C.UTF-8", "MUSE_NOW": NOW, **self.configure()}

    def write(self, path, content):
        (self.home / path).parent.mkdir(parents=True, exist_ok=True)
        (self.home / path).write_text(content if isinstance(content, str) else json.dumps(content))

    def muse(self, *arguments):
        """As this client's user, who has its scratch home and nothing else."""
        place = {"cwd": self.project.root, "env": self.environment}
        subprocess.run([self.muse_links[0], *arguments], check=True, capture_output=True, **place)

    def say(self, prompt, *script, going_on=False, cwd="."):
        """Run one prompt to its end, and return the model's requests."""
        self.model.turns.clear()
        self.model.script[:] = script
        result = subprocess.run(
            self.command(prompt, going_on),
            cwd=self.project.root / cwd,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=180,
            check=False,
        )
        assert result.returncode == 0 and self.model.turns, result.stdout + result.stderr
        return list(self.model.turns)


class Claude(Client):
    name = "claude"

    def configure(self):
        # Nothing of muse's is allowed here: `install` must see to that.
        self.write(
            ".claude/settings.json",
            {
                "permissions": {"allow": ["Bash(echo *)", "Bash(cd *)", "Bash(sleep *)"]},
                "enableAllProjectMcpServers": True,
            },
        )
        return {
            "ANTHROPIC_BASE_URL": self.model.url,
            "ANTHROPIC_API_KEY": "none",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }

    def command(self, prompt, going_on):
        program = PACKAGES / "@anthropic-ai/claude-code-linux-x64/claude"
        return [
            program,
            "--permission-mode",
            "acceptEdits",
            *["--continue"] * going_on,
            "-p",
            prompt,
        ]

    def edit(self, path):
        return "Write", {"file_path": str(self.project.root / path), "content": "code"}


class Copilot(Client):
    name = "copilot"

    def configure(self):
        self.write(".copilot/config.json", {"trustedFolders": [str(self.project.root)]})
        return {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_PROVIDER_BASE_URL": f"{self.model.url}/v1",
            "COPILOT_MODEL": "mock",
        }

    def command(self, prompt, going_on):
        program = PACKAGES / "@github/copilot-linux-x64/copilot"
        return [program, "--allow-all-tools", *["--continue"] * going_on, "-p", prompt]

    def edit(self, path):
        return "create", {"path": str(self.project.root / path), "file_text": "code"}


class Codex(Client):
    name = "codex"

    def edit(self, path):
        return "apply_patch", f"*** Begin Patch\n*** Add File: {path}\n+code\n*** End Patch\n"

    def configure(self):
        self.write(
            ".codex/config.toml",
            f"""
            model = "gpt-5.5"
            model_provider = "mock"
            model_auto_compact_token_limit = 50000
            sandbox_mode = "workspace-write"
            check_for_update_on_startup = false
            analytics.enabled = false
            feedback.enabled = false
            otel.metrics_exporter = "none"
            projects."{self.project.root}".trust_level = "trusted"

            [features]
            apps = false
            plugins = false
            daemon_auto_start = false
            daemon_updates = false

            [model_providers.mock]
            name = "mock"
            wire_api = "responses"
            base_url = "{self.model.url}/v1"
            env_key = "MOCK_KEY"
            """,
        )
        return {"MOCK_KEY": "none"}

    def command(self, prompt, going_on):
        # The flag stands in for a user's review with /hooks, which needs a terminal.
        start = [PACKAGES / ".bin/codex", "exec", "--dangerously-bypass-hook-trust"]
        return [*start, *["resume", "--last"] * going_on, prompt]


class Gemini(Client):
    name = "gemini"

    def configure(self):
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
        }
        self.write(".gemini/settings.json", settings)
        return {
            "GOOGLE_GEMINI_BASE_URL": self.model.url,
            "GEMINI_API_KEY": "none",
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
        }

    def command(self, prompt, going_on):
        start = [PACKAGES / ".bin/gemini", "-m", "gemini-2.5-flash", "--approval-mode", "yolo"]
        return [*start, *["--resume", "latest"] * going_on, "-p", prompt]


class OpenCode(Client):
    name = "opencode"
    attach = ()

    def configure(self):
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{self.model.url}/v1", "apiKey": "none"},
            "models": {"model": {"limit": {"context": 100_000, "output": 1000}}},
        }
        settings = {
            "model": "mock/model",
            "small_model": "mock/model",
            "provider": {"mock": provider},
        }
        settings |= {"enabled_providers": ["mock"], "autoupdate": False, "share": "disabled"}
        self.write(".config/opencode/opencode.json", settings)
        # With these it does not try to fetch its plugin package.
        lock = {"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}}
        for folder in (self.home / ".config/opencode", self.project.root / ".opencode"):
            (folder / "node_modules").mkdir(parents=True)
            (folder / "package-lock.json").write_text(json.dumps(lock))
        features = ("AUTOUPDATE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "MODELS_FETCH")
        return {f"OPENCODE_DISABLE_{feature}": "1" for feature in features}

    @property
    def program(self):
        return min(PACKAGES.glob("opencode-linux-*/bin/opencode"), key=lambda path: len(str(path)))

    def command(self, prompt, going_on):
        return [self.program, "run", *self.attach, *["--continue"] * going_on, prompt]

    @contextmanager
    def serving(self):
        """Keep it running between prompts, as its terminal interface does."""
        place = {"cwd": self.project.root, "env": self.environment}
        command = [self.program, "serve", "--hostname", "127.0.0.1"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **place) as server:
            try:
                url = next(line.split()[-1] for line in server.stdout if "http://" in line)
                self.attach = ("--attach", url)
                yield
            finally:
                server.kill()


class OpenCode2(OpenCode):
    @property
    def program(self):
        return next(
            (PACKAGES.parent / "opencode2/node_modules/@opencode/cli-linux-x64/bin").iterdir()
        )

    def command(self, prompt, going_on):
        return [self.program, "run", "--standalone", *["--continue"] * going_on, prompt]
