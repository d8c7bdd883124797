import type { Cause } from "../runner.ts";
import type { Raised } from "./records.ts";

const ABSENCES = ["ImportError", "NameError", "FileNotFoundError", "FixtureLookupError"];
const OTHER_SIGNATURE = /unexpected keyword argument|positional arguments? but|required (positional|keyword-only) arg/;
const WRONG_SHAPE = /^'NoneType' object|of type 'NoneType'|^(cannot unpack|(not enough|too many) values to unpack)/;
const ASKS_FOR_PRESENCE =
  /\b(hasattr|callable|find_spec|signature)\(|\bin (dir|vars)\(|\b__(all|dict)__\b|\bgetattr\([^(),]{1,100},[^(),]{1,100},|\.py["']\)+\.(exists|is_file)\(|\b(exists|isfile)\(.{0,200}\.py["']/;

/** Tells by an exception's class, and by whose code raised it, whether it shows the product's behaviour. */
export function causeOf({ types, message, place }: Raised, isTest: (path: string) => boolean): Cause {
  const is = (type: string): boolean => types.includes(type);
  if (is("Failed") && message.startsWith("Timeout")) return "unfinished";
  if (place && !isTest(place.path)) {
    return place.function === "__getattr__" && is("AttributeError") ? "missing" : "product_error";
  }
  // The test went on to use a result that was not what it expected.
  const isWrongValue =
    (is("LookupError") && !is("FixtureLookupError")) || is("StopIteration") || WRONG_SHAPE.test(message);
  if (is("AssertionError") || is("Failed") || isWrongValue) {
    const isAboutAbsence =
      ASKS_FOR_PRESENCE.test(place?.source ?? "") || /\b(ModuleNotFound|Import)Error\b/.test(message);
    return isAboutAbsence ? "missing" : "assertion";
  }
  if (ABSENCES.some(is) || (is("TypeError") && OTHER_SIGNATURE.test(message))) return "missing";
  if (is("AttributeError")) return "missing";
  // A plain `raise Exception(…)` in a test is an assertion written by hand.
  return types[0] === "Exception" || is("DocTestFailure") ? "assertion" : "test_error";
}
