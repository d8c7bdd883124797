import { expect, test } from "vitest";
import { findSuite, type Suite } from "../../src/verify/proof/detect.ts";
import { pytestRunner } from "../../src/verify/runners/pytest/index.ts";
import { listPythonFolders } from "../../src/verify/setup/virtualenvs.ts";
import { changesSetup, treeOf } from "./trial.ts";

const IN_VENV = 'PATH="$PWD/.venv/bin:$PATH" pytest';

test.for([
  [{}, "PYTHONPATH=. pytest", undefined],
  [{ "pyproject.toml": "[project]\ndependencies = []", "src/cart.py": "" }, "PYTHONPATH=src:. pytest", undefined],
  [{ "requirements-dev.txt": "six" }, IN_VENV, "pip install pytest -r requirements-dev.txt"],
  [{ "pyproject.toml": "[project.optional-dependencies]\ntest = ['six']" }, IN_VENV, "-e '.[test]'"],
  [{ "uv.lock": "", "pyproject.toml": "[dependency-groups]\ntest = []" }, IN_VENV, "uv sync --frozen --group test"],
  [{ "poetry.lock": "" }, IN_VENV, "poetry install"],
  [{ "setup.py": "" }, IN_VENV, "pip install pytest -e ."],
  [
    {
      "pyproject.toml": "[dependency-groups]\ndev = [{ include-group = 'a' }]\na = ['six', { include-group = 'dev' }]",
    },
    IN_VENV,
    "pip install pytest six",
  ],
  [
    {
      "tox.ini":
        "[testenv]\nextras = cli\ndeps =\n  six>=1 # old\n  py27: mock\n  -r a.txt\ncommands = x\n[testenv:b]\ndeps = b",
    },
    IN_VENV,
    "pip install pytest 'six>=1' -e '.[cli]'",
  ],
] as const)("detects the environment of %j", async ([files, command, setup]) => {
  const suite = await findSuite(treeOf({ ...files, "tests/test_cart.py": "" }), { cwd: "." }, undefined);
  expect(listPythonFolders((suite as Suite).setup)).toEqual(setup ? ["."] : []);
  expect(suite).toMatchObject({
    runner: { name: "pytest" },
    command: expect.stringContaining(command),
    setup: setup ? [{ command: expect.stringContaining(setup) }] : [],
  });
});

test("finds pytest behind the make target that is named, and no other", async () => {
  const tree = treeOf({ Makefile: "RUN = python -m pytest\ncheck: unit\nunit:\n\t$(RUN)\nweb:\n\tnode --test\n" });
  expect(await pytestRunner.detect(tree, "make check")).toBe("make check");
  expect(await pytestRunner.detect(tree, "make web")).toBeUndefined();
});

const FIXTURE = "import pytest\n@pytest.fixture\ndef cart(): return []\n";
const HOOK = "SLOW = []\ndef pytest_collection_modifyitems(items):\n    drop(items, SLOW)\n";
test.for([
  ["conftest.py", undefined, FIXTURE, false],
  ["conftest.py", undefined, HOOK, true],
  ["conftest.py", undefined, "@pytest.fixture(autouse=True)\ndef calm(): pass\n", true],
  ["conftest.py", FIXTURE, `${FIXTURE}cart.label = str\n`, true],
  ["conftest.py", HOOK, HOOK + FIXTURE, false],
  ["conftest.py", HOOK, HOOK.replace("[]", "['label']"), true],
  ["tests/conftest.py", FIXTURE, `${FIXTURE}collect_ignore = ["test_cart.py"]`, true],
  ["pyproject.toml", "[project]\nversion = '1'", "[project]\nversion = '2'\ndependencies = ['six']", false],
  ["pyproject.toml", undefined, "[tool]\npytest.ini_options.addopts = '-k count'", true],
  ["setup.cfg", "[metadata]", "[metadata]\n[tool:pytest]\naddopts = -k count", true],
  ["pytest.ini", undefined, "", true],
  ["Makefile", "test:", "test:\n\ttrue", true],
] as const)("set-up: %s from %j to %j is %s", async ([path, before, after, expected]) => {
  expect(await changesSetup(pytestRunner, path, before, after)).toBe(expected);
});
