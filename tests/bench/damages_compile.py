"""Does each language's own compiler take the wrong bodies that the audit gives its functions?

    damages_compile.py [LANGUAGE...]

Every function of tests/bench/functions/ must be found, and every kind of wrong body must compile, in all
of a file's functions at once. Where the sample prints a result, a damage to it must show in the output.
Needs tsc, javac, gcc, g++, mcs, go, rustc, php, lua, perl and ruby; a missing one is a fault.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.dont_write_bytecode = True
sys.path.insert(0, str(HERE.parent.parent / "scripts"))

from helpers.languages.bodies import bodies_of  # noqa: E402
from helpers.languages.returns import ARGUMENTS, RAISE, returning  # noqa: E402

# Compilers take all of a language's variants in one call where they can. The others run each one.
COMPILERS = {
    "sample.ts": "tsc --strict --noEmit --target es2022 --lib es2022 */sample.ts",
    "Sample.java": "javac */Sample.java",
    "sample.c": "gcc -fsyntax-only -Werror=return-type -Werror=int-conversion */sample.c",
    "sample.cpp": "g++ -std=c++17 -fsyntax-only -Werror=return-type */sample.cpp",
    "Sample.cs": "mcs -target:library -warn:0 -out:all.dll */Sample.cs",
    "sample.go": "go mod init samples 2>/dev/null; go build ./...",
    "sample.rs": "rustc --edition 2021 --crate-type lib --emit metadata -A warnings all.rs",
}
INTERPRETERS = {"sample.php": "php", "sample.lua": "lua", "sample.pl": "perl", "sample.rb": "ruby"}
PRINTS = {"": "8", ARGUMENTS[0]: "4", returning("1000000"): "1000000"}  # from f_twice(4)


def faults_of(name, scratch):
    data = (HERE / "functions" / name).read_bytes()
    found = bodies_of(name, data)
    program = INTERPRETERS.get(name) or COMPILERS[name].split()[0]
    if not shutil.which(program):
        yield f"{program} is not on PATH"
        return
    named = {re.split("[.:]", body.name)[-1] for body in found.bodies}
    for function in sorted(named ^ set(re.findall(r"\bf_\w+", data.decode()))):
        yield f"{function} is found wrongly, or not at all"
    variants = {"": data}
    for what in dict.fromkeys(what for body in found.bodies for what in body.wrong):
        variants[what] = found.made_wrong([body for body in found.bodies if what in body.wrong], what)
    for at, (what, variant) in enumerate(variants.items()):
        path = scratch / f"v{at}" / name
        path.parent.mkdir()
        path.write_bytes(variant.replace(b"samples", path.parent.name.encode()))
        if name in INTERPRETERS:
            done = subprocess.run([program, path], capture_output=True, text=True)
            said = (done.stdout + done.stderr).strip()
            raised = done.returncode and re.search("damaged|Uncaught Exception", said)
            if not (raised if what == RAISE else not done.returncode and said == PRINTS.get(what, said)):
                yield f"{what.format('every function')}: {said}"
    if name in COMPILERS:
        modules = (f'#[path = "v{at}/{name}"] mod v{at};\n' for at in range(len(variants)))
        (scratch / "all.rs").write_text("".join(modules))
        done = subprocess.run(COMPILERS[name], shell=True, cwd=scratch, capture_output=True, text=True)
        if done.returncode:
            yield (done.stdout + done.stderr)[:3000]
    wrongs = sum(len(body.wrong) for body in found.bodies)
    print(f"{found.language}: {len(found.bodies)} functions, {wrongs} wrong bodies", flush=True)


def main():
    faults = 0
    for name in (*COMPILERS, *INTERPRETERS):
        if not sys.argv[1:] or bodies_of(name, b"").language in sys.argv[1:]:
            with tempfile.TemporaryDirectory() as scratch:
                for fault in faults_of(name, Path(scratch)):
                    faults += 1
                    print(f"{name}: {fault}", flush=True)
    print(f"{faults} faults")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(print(__doc__) if {"-h", "--help"} & set(sys.argv) else main())
