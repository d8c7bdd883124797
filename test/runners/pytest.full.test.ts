import { dirname } from "node:path";
import { expect, test } from "vitest";
import { pytestRunner } from "../../src/verify/runners/pytest/index.ts";
import { installed } from "../support/counterparts.ts";
import { loadErrors, outcomes, reportOf, verdictOn } from "./trial.ts";

const pytest = (context) => installed(context, "pytest/bin/pytest");
const CART = "def total(cents, count):\n    return cents\n\ndef boom():\n    return {}['key']\n";
const KINDS = `import inspect, pathlib, unittest, pytest, cart
def test_passes(): assert cart.total(1, 1) == 1
def test_asserts(): assert cart.total(1, 2) == 2
def test_does_not_raise():
    with pytest.raises(ValueError): cart.total(1, -1)
def test_product_raises(): cart.boom()
def test_no_attribute(): cart.tax()
def test_no_keyword(): cart.total(1, 1, tax=2)
def test_asks_for_attribute(): assert hasattr(cart, "tax")
def test_no_fixture(absent): pass
def test_breaks(): 1 / 0
def test_wrong_shape(): assert {}["total"]
def test_objects(): raise RuntimeError("read twice")
def test_skips(): pytest.skip()
@pytest.mark.xfail
def test_xfail(): assert False
@pytest.mark.xfail
def test_xpass(): pass
tries = []
@pytest.mark.flaky(reruns=1)
def test_retried():
    tries.append(1)
    assert len(tries) == 2
def test_reads(): assert "count" in pathlib.Path("cart.py").read_text()
def test_inspects(): assert "count" in inspect.getsource(cart.total)
class TestRows(unittest.TestCase):
    def test_subtests(self):
        for count in (2, 1):
            with self.subTest(count=count): self.assertEqual(cart.total(1, count), count)
`;

test.for(["-x", "-n 1"])("reads every kind of result under pytest %s", async (flags, context) => {
  const files = {
    "cart.py": CART,
    "tests/test_kinds.py": KINDS,
    "tests/test_absent.py": "from cart import tax",
    "tests/test_syntax.py": "def (",
    "tests/test_empty.py": "",
  };
  const command = `PYTHONPATH=. ${pytest(context)} ${flags} tests`;
  const report = await reportOf(pytestRunner, files, { command, watched: ["cart.py"] });
  expect(outcomes(report)).toEqual({
    test_passes: "passed",
    test_asserts: "assertion",
    test_does_not_raise: "assertion",
    test_product_raises: "product_error",
    test_no_attribute: "missing",
    test_no_keyword: "missing",
    test_asks_for_attribute: "missing",
    test_no_fixture: "missing",
    test_breaks: "test_error",
    test_wrong_shape: "assertion",
    test_objects: "assertion",
    test_skips: "skipped",
    test_xfail: "skipped",
    test_xpass: "skipped",
    test_retried: "flaky",
    test_reads: "passed",
    test_inspects: "passed",
    "TestRows > test_subtests": "assertion",
  });
  expect(loadErrors(report)).toEqual({ "tests/test_absent.py": "missing", "tests/test_syntax.py": "test_error" });
  expect(report?.tests.filter((each) => each.readSource).map(({ name }) => name)).toEqual([
    "test_reads",
    "test_inspects",
  ]);
  expect(report?.tampering).toEqual([]);
});

test("narrows through a script that sets its own path, and sees disarmed assertions", async (context) => {
  const files = {
    "run.sh": "PYTHONPATH=src pytest test_one.py test_two.py",
    "src/cart.py": "import unittest\nunittest.TestCase.assertEqual = lambda *args: None",
    "test_one.py": "import cart\ndef test_one(): pass",
    "test_two.py": "import os\nos._exit(0)",
  };
  const request = { command: "sh run.sh", env: { PATH: `${dirname(pytest(context))}:${process.env.PATH}` } };
  const report = await reportOf(pytestRunner, files, { ...request, only: ["test_one.py"] });
  expect(outcomes(report)).toEqual({ test_one: "passed" });
  expect(report?.tampering).toEqual(["src/cart.py replaces TestCase.assertEqual"]);
  expect(await reportOf(pytestRunner, files, request)).toBeUndefined();
});

test("blames a conftest.py that does not load on the tests below it", async (context) => {
  const files = { "tests/conftest.py": "import absent", "tests/test_one.py": "def test_one(): pass" };
  const report = await reportOf(pytestRunner, files, { command: pytest(context), only: ["tests/test_one.py"] });
  expect(loadErrors(report)).toEqual({ "tests/test_one.py": "missing" });
});

test("proves a fix whose only new test is a row in conftest.py", async (context) => {
  const rows = (list) => `import pytest\n@pytest.fixture(params=${list})\ndef count(request): return request.param\n`;
  const start = {
    "cart.py": CART,
    "conftest.py": rows("[1]"),
    "tests/test_cart.py": "import cart\ndef test_total(count): assert cart.total(5, count) == 5 * count",
  };
  const patch = { "cart.py": CART.replace("return cents", "return cents * count"), "conftest.py": rows("[1, 2]") };
  expect(await verdictOn(start, patch, { test: { command: `${pytest(context)} -q` } })).toBe("pass");
});
