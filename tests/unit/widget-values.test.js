import assert from "node:assert/strict";
import fc from "fast-check";
import { suite } from "uvu";
import { daysIn, showsDays } from "../../src/core/shared/date-format.ts";
import { findMonth } from "../../src/core/shared/month-names.ts";
import { findOption, optionsNamedIn } from "../../src/core/shared/option-matching.ts";
import { keepsText } from "../../src/core/shared/same-text.ts";

const test = suite("widget values");
const holds = (...parts) => fc.assert(fc.property(...parts), { seed: 1, numRuns: 150 });
const options = (...labels) => labels.map((label) => ({ label, aliases: [] }));

test("a text is kept if it is only reformatted", () => {
  for (const [wanted, shown] of [
    ["2025550143", "(202) 555-0143"],
    ["2025550143", "+1 (202) 555-0143"],
    ["4111111111111111", "4111 1111 1111 1111"],
    ["ab12 3cd", "AB123CD"],
    ["1234.5", "1.234,50 €"],
    ["5", "5 kg"],
    ["example.com", "https://example.com"],
    ["3/2/2027", "03/02/2027"],
    ["2027-03-02", "Mar 2, 2027"],
    ["14:30", "2:30 PM"],
    ["2027-06", "June 2027"],
    ["2027-06", "06/27"],
    ["2027-03-23T14:30", "03/23/2027, 02:30 PM"],
    ["2027-03-23T14:30", "2027-03-23 14:30:00"],
    ["", "(___) ___"],
    ["", "dd/mm/yyyy"],
  ])
    assert.ok(keepsText(shown, wanted), `${wanted} as ${shown}`);
});

test("a text is not kept if it is cut, capped, reordered or another number", () => {
  for (const [wanted, shown, before] of [
    ["+1 202 555 0143", "(120) 255-5014"],
    ["4111111111111111111", "4111111111111111112"],
    ["12.5", "125"],
    ["-5", "5"],
    ["1234", "12.34"],
    ["5", "50"],
    ["1234.5", "12.345,00 €"],
    ["12 B", "12"],
    ["2027-03-02", "20/27/0302"],
    ["14:30", "2:30 AM"],
    ["2027-06", "July 2027"],
    ["2027-06", "06/28"],
    ["2027-03-23T14:30", "03/23/2027, 02:30 AM"],
    ["2027-03-23T14:30", "2027-03-24 14:30"],
    ["2027-03-23T14:30", "2027-03-23"],
    ["Ada", "Adam"],
    ["a+b@c.de", "ab@c.de"],
    ["Ada", "Ada Lovelace", "Ada Lovelace"],
    ["", "old"],
  ])
    assert.ok(!keepsText(shown, wanted, before), `${wanted} as ${shown}`);
});

test("an amount is kept in any language's format, and a tenth of it is not", () =>
  holds(
    fc.integer({ min: 1, max: 1e9 }),
    fc.constantFrom("en", "de", "fr", "de-CH", "en-IN", "pt-BR"),
    (cents, language) => {
      const shown = (cents / 100).toLocaleString(language, { style: "currency", currency: "EUR" });
      return keepsText(shown, (cents / 100).toFixed(2)) && !keepsText(shown, (cents / 1000).toFixed(3));
    },
  ));

test("a day and its month are read as any language writes them", () => {
  const languages = "en de fr es ru pl hr fi tr el he ar-EG hi th vi ko ja zh sw".split(" ");
  const dates = fc.date({ min: new Date("1950-01-01"), max: new Date("2090-01-01"), noInvalidDate: true });
  holds(dates, fc.constantFrom(...languages), fc.constantFrom("long", "numeric"), (date, language, month) => {
    const write = (style) => date.toLocaleDateString(language, { ...style, year: "numeric", timeZone: "UTC" });
    const nextYear = `${date.getUTCFullYear() + 1}${date.toJSON().slice(4, 10)}`;
    assert.ok(showsDays(write({ month, day: "numeric" }), [date.toJSON().slice(0, 10)], language));
    assert.ok(!showsDays(write({ month, day: "numeric" }), [nextYear], language));
    assert.equal(findMonth(write({ month: "long" }), language), date.getUTCFullYear() * 12 + date.getUTCMonth());
  });
});

test("numbers alone may be two days, and a range has an order", () => {
  assert.deepEqual(daysIn("02/03/2027", "2027-01-01"), ["2027-03-02", "2027-02-03"]);
  assert.ok(showsDays("Mar 2 – 9, 2027", ["2027-03-02", "2027-03-09"]));
  assert.ok(!showsDays("2027-03-09 to 2027-03-02", ["2027-03-02", "2027-03-09"]));
});

test("a label is matched whole or by whole words, never by part of a word", () => {
  const found = (wanted, ...labels) => findOption(options(...labels), wanted)?.label;
  assert.equal(found("Pro", "Pro Plus", "Pro"), "Pro");
  assert.equal(found("14 Alder Street, Fernvale", "14 Alder Street Fernvale, WA"), "14 Alder Street Fernvale, WA");
  for (const [wanted, label] of [
    ["active", "Inactive"],
    ["10", "100"],
    ["10", "10.5"],
    ["C", "C++"],
    ["京都", "東京都"],
  ])
    assert.equal(found(wanted, label), undefined, wanted);
  assert.throws(() => found("Alder", "Alder Court", "Alder Street"), /part of several options/);
  assert.deepEqual(
    optionsNamedIn(options("Pro", "Pro Plus", "Team"), "Plan: Pro Plus, Team"),
    options("Pro Plus", "Team"),
  );
});

test.run();
