"""Writes down what a pytest run does, one JSON record a line. src/verify/runners/pytest draws the conclusions."""

import atexit
import linecache
import os
import traceback
from json import dumps, load

import pytest
from hearsay_watch import Checkout, ReadWatch, TamperWatch

FOLDER = os.environ["HEARSAY_RUN"]
MESSAGE_LIMIT = 4000

with open(os.path.join(FOLDER, "settings.json"), encoding="utf-8") as settings_file:
    SETTINGS = load(settings_file)

# Opened once, because tests may mock `open` or the whole file system.
RECORDS = open(os.path.join(FOLDER, f"{os.getpid()}.jsonl"), "a", buffering=1, encoding="utf-8")
atexit.register(RECORDS.close)

checkout = Checkout(SETTINGS["root"])
# Made on import, before any conftest.py has loaded the product.
tamper_watch = TamperWatch(checkout)


def write(kind, **facts):
    RECORDS.write(dumps({"kind": kind, **facts}) + "\n")


def describe(error):
    # pytest wraps what went wrong in an import.
    if type(error).__name__ in ("CollectError", "ConftestImportFailure"):
        error = error.__cause__ or error.__context__ or error
    frames = [(frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    own = [(code, line) for code, line in frames if checkout.own(code.co_filename)]
    facts = {"types": [kind.__name__ for kind in type(error).__mro__], "message": text_of(error)}
    if own:
        code, line = own[-1]
        source = linecache.getline(code.co_filename, line or 0)[:MESSAGE_LIMIT]
        facts["place"] = {"path": checkout.own(code.co_filename), "function": code.co_name, "source": source}
    return facts


def text_of(error):
    try:
        return str(error)[:MESSAGE_LIMIT]
    except Exception:
        return ""


def is_nested():
    """A test of the project's has started this pytest."""
    return "PYTEST_CURRENT_TEST" in os.environ


def file_of(node):
    return checkout.relative(getattr(node, "path", None) or node.fspath)


def name_of(item):
    return item.nodeid.partition("::")[2] or item.name


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests():
    outcome = yield
    if outcome.excinfo and not is_nested():
        write("start")
        write("load_error", file=".", error=describe(outcome.excinfo[1]))
        write("end")


@pytest.hookimpl(trylast=True)
def pytest_configure(config):
    if is_nested():
        return
    # One old failure must not keep the other tests from running.
    config.option.maxfail = 0
    config.option.continue_on_collection_errors = True
    config.pluginmanager.register(Recorder(config), "hearsay-recorder")


class Recorder:
    def __init__(self, config):
        self.config = config
        self.is_worker = hasattr(config, "workerinput")
        self.only = set(SETTINGS["only"]) if "only" in SETTINGS else None
        self.running = {}
        if SETTINGS["watched"]:
            ReadWatch(checkout, SETTINGS["watched"], self.note_read).start()

    def note_read(self, path, by):
        if self.running:
            write("read", path=path, by=by, **self.running)

    def note_tampering(self, signs):
        for by, target in signs:
            write("tampering", by=by, target=target)

    def pytest_sessionstart(self):
        if not self.is_worker:
            write("start")

    def pytest_sessionfinish(self):
        self.note_tampering(tamper_watch.replacements() + tamper_watch.hooks(self.config.pluginmanager))
        if not self.is_worker:
            write("end")

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_make_collect_report(self, collector):
        file = file_of(collector)
        # A module that only has doctests is the product's.
        is_doctest = type(collector).__name__ == "DoctestModule"
        if isinstance(collector, pytest.File) and os.path.basename(file) != "__init__.py":
            if self.only is not None and file not in self.only:
                collector.collect = list  # Finds nothing, and so imports nothing.
            elif not is_doctest:
                write("file", file=file)
        self.running = {"file": file}
        report = (yield).get_result()
        if report.failed:
            excinfo = getattr(getattr(report, "call", None), "excinfo", None)
            write("load_error", file=file, **({"error": describe(excinfo.value)} if excinfo else {}))

    def pytest_runtest_setup(self, item):
        # What a fixture reads may serve any test in the file.
        self.running = {"file": file_of(item)}

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_call(self, item):
        self.running = {"file": file_of(item), "name": name_of(item)}
        yield

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item, call):
        report = (yield).get_result()
        outcome = "skipped" if hasattr(report, "wasxfail") else report.outcome
        error = {"error": describe(call.excinfo.value)} if call.excinfo and outcome == "failed" else {}
        write("phase", file=file_of(item), name=name_of(item), when=call.when, outcome=outcome, **error)
        if call.when == "teardown":
            self.note_tampering(tamper_watch.replacements())
