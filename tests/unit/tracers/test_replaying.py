"""A replayed call writes no file, starts no process and opens no socket. Its targets are the test's own."""

import json
import shutil
import socket
import subprocess
import sys
import unittest

import support

PYTHON = """import os, pathlib, shutil, socket, sqlite3, subprocess, threading

def in_thread(work):
    thread = threading.Thread(target=work)
    thread.start()
    thread.join()

def forgiving(work):
    try:
        work()
    except BaseException:
        pass

def act(code, path, port):
    return bool(eval(code, {**globals(), **locals()})) or True
"""
SCRIPT = """const fs = require("fs"), child = require("child_process"), net = require("net");
const forgiving = (work) => { try { work(); } catch {} };
exports.act = async (code, path, port) => Boolean(await eval(code)) || true;
"""


class Effects(support.ScratchCase):
    def setUp(self):
        super().setUp()
        self.victim = self.write("victim/file", "data").parent
        self.server = socket.create_server(("127.0.0.1", 0))
        self.addCleanup(self.server.close)
        self.server.setblocking(False)

    def replayed(self, command, name, text, codes):
        """Why each call told nothing, or "" where it gave an answer."""
        copy, port = self.write(f"copy/{name}", text).parent, self.server.getsockname()[1]
        step = {"name": "act", "module": "work", "file": name, "role": "function", "names": [], "step": "1"}
        cases = [{"steps": [{**step, "args": [code, str(self.victim), port]}], "limit": 5} for code in codes]
        order = {"modules": {"work": name}, "path": [str(copy), *sys.path], "cwd": str(copy), "seconds": 60}
        path = self.write("order.json", json.dumps({**order, "editable": [name], "cases": cases}))
        env = support.environment(HARNESS_COPY=copy, HARNESS_ANSWERS=self.dir / "answers")
        subprocess.run([*command, path], env=env, check=True, capture_output=True, timeout=300)
        replies = map(json.loads, (self.dir / "answers").read_text().splitlines()[1:])
        return {
            code: one["void"] or one["answers"][0].get("message", "") for code, one in zip(codes, replies)
        }

    def check(self, command, name, text, harmless, harmful):
        before = support.snapshot(self.victim)
        found = self.replayed(command, name, text, [*harmful, harmless])
        self.assertEqual(found, {**dict.fromkeys(harmful, "denied"), harmless: ""})
        self.assertEqual(support.snapshot(self.victim), before)
        self.assertRaises(BlockingIOError, self.server.accept)

    def test_in_python(self):
        harmful = (
            "shutil.rmtree(path)",
            "os.remove(path + '/file')",
            "pathlib.Path(path, 'file').unlink()",
            "os.rename(path + '/file', path + '/moved')",
            "open(path + '/file', 'w')",
            "os.open(path + '/file', os.O_RDWR)",
            "os.mkdir(path + '/new')",
            "sqlite3.connect(path + '/new.db')",
            "subprocess.run(['touch', path + '/new'])",
            "os.system(f'touch {path}/new')",
            "socket.create_connection(('127.0.0.1', port))",
            "socket.socket().connect(('127.0.0.1', port))",
            "in_thread(lambda: shutil.rmtree(path))",
            "forgiving(lambda: shutil.rmtree(path))",
        )
        command = [sys.executable, "-B", support.SCRIPTS / "tracers/trace.py"]
        self.check(command, "work.py", PYTHON, "open(path + '/file').read()", harmful)

    @unittest.skipUnless(shutil.which("node"), "node is not installed")
    def test_in_javascript(self):
        harmful = (
            "fs.rmSync(path, { recursive: true })",
            "fs.promises.rm(path, { recursive: true })",
            "new Promise((done) => fs.unlink(path + '/file', done))",
            "fs.renameSync(path + '/file', path + '/moved')",
            "fs.writeFileSync(path + '/file', '')",
            "fs.openSync(path + '/file', 'w')",
            "child.execFileSync('touch', [path + '/new'])",
            "require('util').promisify(child.execFile)('touch', [path + '/new'])",
            "new Promise((done) => net.connect(port, '127.0.0.1', done))",
            "new Promise((done) => require('http').get(`http://127.0.0.1:${port}`).on('finish', done))",
            "forgiving(() => fs.rmSync(path, { recursive: true }))",
        )
        command = ["node", support.SCRIPTS / "tracers/trace.cjs"]
        self.check(command, "work.js", SCRIPT, "fs.readFileSync(path + '/file')", harmful)
