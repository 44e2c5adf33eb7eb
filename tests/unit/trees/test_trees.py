"""Patches, their diffs and the copier, on random trees."""

import os
import random
import shutil
import subprocess
import unittest

import support
from helpers.trees.copying import changes_in, write_tree
from helpers.trees.patches import File, Tree, decode, read_file
from helpers.trees.unified import differences, unified, with_steps
from helpers.trees.walking import walk

NAMES = ("a.py", "b c.txt", "sub/é.txt", "sub/deep/d", 'q"uote', ".hidden")
LINES = (b"one\n", b"two\r\n", b"\n", b"-- x\n", b"\xff\n", b"+\n", b"last")


def random_patch(dice):
    def file():
        if dice.random() < 0.1:
            return File(b"a.py", link=True)
        return File(b"".join(dice.choices(LINES, k=dice.choice((0, 1, 5, 40)))), dice.random() < 0.2)

    return {name: file() if dice.random() < 0.8 else None for name in dice.sample(NAMES, dice.randint(0, 5))}


def held(folder):
    return {name: file for name, entry in walk(str(folder)) for file in [read_file(entry.path)] if file}


def content(tree):
    return {name: tree.file(name) for name in tree.sizes()}


class Trees(support.ScratchCase):
    def pairs(self, count):
        dice = random.Random(5)
        for turn in range(count):
            root = str(self.dir / f"root{turn}")
            write_tree(Tree("", random_patch(dice)), root)
            yield Tree(root), Tree(root, random_patch(dice))

    def test_a_copy_holds_its_tree_whatever_it_held_before(self):
        place = self.dir / "copy"
        for before, after in self.pairs(60):
            for tree in (after, before, decode(after.encode())):
                self.write("copy/sub/litter/left", "x").parent.chmod(0)
                write_tree(tree, str(place))
                self.assertEqual(held(place), content(tree))
                self.assertEqual(changes_in(str(place), tree), {})
            self.assertEqual(changes_in(str(place), before), after.patch_from(before))

    @unittest.skipUnless(shutil.which("git"), "git is not installed")
    def test_git_applies_the_diff(self):
        place = str(self.dir / "copy")
        for before, after in self.pairs(60):
            write_tree(before, place)
            if after.patch_from(before):
                env = {**os.environ, "GIT_CEILING_DIRECTORIES": str(self.dir)}
                diff = unified(before, after)
                done = subprocess.run(["git", "apply"], input=diff, cwd=place, env=env, capture_output=True)
                self.assertEqual(done.returncode, 0, (done.stderr, diff))
            self.assertEqual(held(place), content(after))

    def test_edits_far_apart_in_a_long_file_stay_small(self):
        dice, old = random.Random(1), [b"%d\n" % n if n % 3 else b"\n" for n in range(9000)]
        for _ in range(5):
            new = list(old)
            for at in (8990, *sorted(dice.sample(range(20, 8980), 4), reverse=True), 5):
                new[at : at + dice.randrange(2)] = [b"new\n"]
            steps = differences(old, new)
            self.assertEqual(with_steps(old, new, steps), b"".join(new))
            self.assertLess(sum(step[4] - step[3] for step in steps), 20)

    def test_a_patch_is_never_written_through_a_link(self):
        kept = self.write("outside/data", "mine")
        (self.dir / "root").mkdir()
        (self.dir / "root/file").symlink_to(kept)
        (self.dir / "root/folder").symlink_to(kept.parent)
        root, place = str(self.dir / "root"), str(self.dir / "copy")
        write_tree(Tree(root).edited({"file": b"new"}), place)
        with self.assertRaisesRegex(Exception, "behind a link"):
            write_tree(Tree(root, {"folder/data": File(b"new")}), place)
        self.assertEqual(kept.read_text(), "mine")
