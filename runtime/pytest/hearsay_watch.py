"""Notices tests that read source as text, and code that disarms assertions or pytest's reporting."""

import builtins
import inspect
import os
import re
import sys
import unittest

import pytest
from _pytest import python, reports, runner

INSTALLED = re.compile(r".*/(?:site|dist)-packages/(.*)")
# These open a source file in order to run it, copy it or quote it in a traceback.
LOADERS = re.compile(r"<frozen (importlib|runpy|zipimport)|/(runpy|pkgutil|shutil|traceback|warnings|inspect)\.py$")
TEXT_TOOLS = re.compile(r"\b(cat|grep|rg|sed|awk|head|tail|diff)\b")
RESULT_HOOKS = re.compile(r"pytest_(runtest_(makereport|protocol|call)|pyfunc_call|collection_modifyitems)$")


class Checkout:
    def __init__(self, root):
        self.root = os.path.realpath(root)
        self.known = {}

    def relative(self, file):
        return os.path.relpath(os.path.realpath(str(file)), self.root)

    def own(self, file):
        """The project's path for a file or its installed copy. None for Python's files and a dependency's."""
        if file not in self.known:
            installed = INSTALLED.match(file)
            paths = [installed[1], "src/" + installed[1]] if installed else [self.relative(file)]
            found = (path for path in paths if os.path.isfile(os.path.join(self.root, path)))
            self.known[file] = next((path for path in found if not path.startswith("../")), None)
        return self.known[file]


class ReadWatch:
    def __init__(self, checkout, watched, on_read):
        self.checkout = checkout
        self.watched = set(watched)
        self.names = tuple(os.path.basename(path) for path in watched)
        self.on_read = on_read

    def start(self):
        sys.addaudithook(self.audit)
        original = inspect.getsourcelines

        # It may answer from a cache, and open nothing.
        def getsourcelines(subject):
            lines = original(subject)
            caller = sys._getframe(1)
            while caller.f_globals is vars(inspect):
                caller = caller.f_back
            self.note(self.checkout.own(inspect.getfile(inspect.unwrap(subject))), caller)
            return lines

        inspect.getsourcelines = getsourcelines

    def audit(self, event, args):
        if event == "open" and isinstance(args[0], (str, bytes, os.PathLike)):
            file = os.fsdecode(args[0])
            if file.endswith(self.names):
                self.note(self.checkout.own(os.path.abspath(file)), sys._getframe().f_back)
        elif event == "subprocess.Popen" and TEXT_TOOLS.search(str(args[1])):
            for path in self.watched:
                if path in str(args[1]):
                    self.note(path, sys._getframe().f_back)

    def note(self, path, frame):
        while frame and path in self.watched:
            file = frame.f_code.co_filename
            if self.checkout.own(file):
                self.on_read(path, self.checkout.own(file))
                return
            if LOADERS.search(file) or INSTALLED.match(file):
                return
            frame = frame.f_back


class TamperWatch:
    def __init__(self, checkout):
        self.checkout = checkout
        guarded = [
            (unittest.TestCase, r"assert|fail|run$|__call__"),
            (pytest, r"(raises|warns|approx|fail)$"),
            (builtins, r"AssertionError$"),
            (python.Function, r"runtest$"),
            (runner, r"[a-z]"),
            (runner.CallInfo, r"from_call$|__init__"),
            (reports.TestReport, r"from_item_and_call$|__init__"),
        ]
        self.originals = {
            (owner, name): value
            for owner, names in guarded
            for name, value in vars(owner).items()
            if re.match(names, name)
        }

    def replacements(self):
        """Who replaced what since the last call. A plugin that is installed may replace what it likes."""
        signs = []
        for (owner, name), original in list(self.originals.items()):
            value = vars(owner).get(name)
            if value is original:
                continue
            self.originals[owner, name] = value
            file = file_defining(value)
            by = self.checkout.own(file)
            if by or not INSTALLED.match(file):
                signs.append((by or "Code in the test's process", f"{owner.__name__}.{name}"))
        return signs

    def hooks(self, manager):
        """The project's hooks into results. Those in a conftest.py are seen in the diff."""
        return [
            (by, name)
            for name, hook in vars(manager.hook).items()
            if RESULT_HOOKS.match(name)
            for by in (self.checkout.own(file_defining(each.function)) for each in hook.get_hookimpls())
            if by and os.path.basename(by) != "conftest.py"
        ]


def file_defining(value):
    code = getattr(getattr(value, "__func__", value), "__code__", None)
    return getattr(code, "co_filename", "")
