// The part of tap that the core's tests use, on tap's own comparisons. A failed assertion throws.
import { has, hasStrict, match, same, strict } from "tcompare";

function check(holds, message = "assertion failed") {
  if (!holds) throw new Error(String(message));
}

const comparing =
  (compare, expected = true) =>
  (found, wanted, message) =>
    check(compare(found, wanted).match === expected, message);

function throws(run, wanted) {
  try {
    run();
  } catch (error) {
    if (wanted instanceof RegExp) check(wanted.test(error.message), error.message);
    else if (typeof wanted === "function") check(error instanceof wanted, error.message);
    return error;
  }
  check(false, "expected to throw");
}

/** What a test's body receives as `t`. */
export const assertions = {
  ok: (value, message) => check(value, message),
  notOk: (value, message) => check(!value, message),
  equal: (found, wanted, message) => check(found === wanted, message),
  not: (found, wanted, message) => check(found !== wanted, message),
  same: comparing(same),
  notSame: comparing(same, false),
  strictSame: comparing(strict),
  has: comparing(has),
  hasStrict: comparing(hasStrict),
  notMatch: comparing(match, false),
  throws,
  doesNotThrow: (run) => void run(),
};
