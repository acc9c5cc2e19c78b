import t from "tap";
import { LONGEST_REFERENCE, MAX_BODY, markerIn, withMarker } from "../../../lib/core/strokes/marker.ts";
import { table } from "../examples.js";

const marker = { requestId: "r:1", index: 12, digest: "abc" };
const TEXT = "<!-- fleetgate:stroke:v1:r:1:12:abc -->";

t.test("a marker ends the body, in a paragraph of its own", async (t) => {
  table(t, (body) => withMarker(body, marker), [
    ["", TEXT],
    ["Hi", `Hi\n\n${TEXT}`],
  ]);
});

t.test("only the last marker counts, whatever is written around it", async (t) => {
  const other = withMarker("", { ...marker, requestId: "other" });
  table(t, (body) => markerIn(body, "r:1"), [
    [TEXT, marker],
    [`<!-- x --> ${other}\n${TEXT}and more <!-- y -->`, marker],
    [`${TEXT}\n${other}`, undefined],
    ["plain", undefined],
    [TEXT.slice(0, -1), undefined],
  ]);
});

t.test("the longest body and marker just fill GitHub's limit", async (t) => {
  const longest = { requestId: "r".repeat(100), index: 1000, digest: "d".repeat(12) };
  t.equal(withMarker("x".repeat(MAX_BODY), longest).length, 65_536);
  t.equal(LONGEST_REFERENCE, `${"o".repeat(39)}/${"r".repeat(100)}#2147483647`.length);
});
