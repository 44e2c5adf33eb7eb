#!/usr/bin/env python3
"""ESLint's count of likely bugs in a JavaScript file or folder, hardened for a loop. Needs ESLint 9 or later.

usage: metric_eslint.py [ESLINT_OPTION...] PATH|--batch

Lower is better. The rules are those below that see neither comments nor layout; --rule='NAME: 2' adds one.
Inline settings, file names, and the project's settings and ignore files change nothing. A file that does not
parse is an error. It reads .js, .mjs, .cjs and .jsx, and no TypeScript.

Only a guard can stop: deleting code, exporting or mentioning what is unused, hiding code in a string or in a
file of another suffix, and moving code into an installed node_modules.
"""

from __future__ import annotations

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True  # the next import must leave no __pycache__ in the bundle
import adapter  # noqa: E402
import sources  # noqa: E402

_SUFFIXES = (".js", ".mjs", ".cjs", ".jsx")
_RULES = """
array-callback-return constructor-super eqeqeq for-direction getter-return no-async-promise-executor
no-case-declarations no-class-assign no-compare-neg-zero no-const-assign no-constant-binary-expression
no-constant-condition no-debugger no-dupe-class-members no-dupe-else-if no-dupe-keys no-duplicate-case
no-empty-pattern no-eval no-ex-assign no-func-assign no-import-assign no-invalid-regexp no-loss-of-precision
no-prototype-builtins no-redeclare no-self-assign no-self-compare no-setter-return no-sparse-arrays
no-this-before-super no-throw-literal no-unsafe-finally no-unsafe-negation no-unsafe-optional-chaining
no-unused-labels no-unused-vars no-useless-catch no-useless-escape no-var no-with prefer-const require-yield
use-isnan valid-typeof
"""
_SETTINGS = {
    "languageOptions": {"parserOptions": {"ecmaFeatures": {"jsx": True}}},
    "rules": dict.fromkeys(_RULES.split(), "error"),
}


def load(options: list[str]) -> adapter.Score:
    eslint = shutil.which("eslint")
    if not eslint:
        sys.exit("eslint is not on PATH; install it with: npm install --global eslint")
    command = [
        os.path.abspath(eslint),
        "--config=settings.mjs",
        "--no-inline-config",
        "--format=json",
        *options,
    ]

    def lint(files: dict[Path, Path], suffix: str) -> dict[Path, list[dict[str, object]]]:
        with tempfile.TemporaryDirectory(prefix="eslint-") as scratch:
            Path(scratch, "settings.mjs").write_text(f"export default [{json.dumps(_SETTINGS)}];")
            Path(scratch, "copy").mkdir()
            for number, file in enumerate(files.values()):
                shutil.copyfile(file, Path(scratch, "copy", f"{number}{suffix}"))
            results = (
                json.loads(sources.output_of("eslint", [*command, "copy"], scratch, (0, 1))) if files else []
            )
        names = list(files)
        return {names[int(Path(result["filePath"]).stem)]: result["messages"] for result in results}

    def score(path: str) -> float:
        files = sources.find(path, _SUFFIXES)
        found = lint(files, ".mjs")
        # What is no module may be a script, which is allowed more.
        found.update(
            lint({name: files[name] for name in found if any(m.get("fatal") for m in found[name])}, ".cjs")
        )
        for name in files:
            for message in found[name]:
                if message.get("fatal"):
                    raise adapter.Unscorable(f"{name} does not parse: {message['message']}")
        return sum(bool(message["ruleId"]) for messages in found.values() for message in messages)

    return score


if __name__ == "__main__":
    adapter.main(__doc__, load, takes_options=True)
