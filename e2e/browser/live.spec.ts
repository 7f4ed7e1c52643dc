import { expect, type Page } from "@playwright/test";
import { CONSOLE_URL, type Line, rows, storeLog, test } from "./page";

/** Lines whose own times are an hour back and a second apart, so a link by the time of arrival would find none. */
const numbered = (first: number, length: number): Line[] =>
  Array.from({ length }, (_, i) => ({ age: 3600 - first - i, message: `line ${first + i}.` }));

/** The numbers in the notes above and below the rows, and the rows. */
async function accountedFor(page: Page): Promise<number> {
  const notes = await page.locator(".missed, .results .foot").allTextContents();
  const absent = notes.map((note) => Number(/[\d,]+/.exec(note)?.[0].replace(",", "")));
  return absent.reduce((sum, count) => sum + count, await rows(page).count());
}

test("Live says how many events a long pause left out, and links to them", async ({ page, request }) => {
  const cluster = await storeLog(request, [{ message: "first" }]);
  await page.goto(`${CONSOLE_URL}/?q=cluster:${cluster}&tab=live`);
  await expect(rows(page)).toHaveCount(1);
  await page.getByRole("button", { name: "Pause" }).click();
  await storeLog(request, numbered(0, 400), cluster);
  await expect(page.getByText("Paused, 400 new events")).toBeVisible();
  await storeLog(request, numbered(400, 300), cluster);
  await expect(page.getByText("Paused, 700 new events")).toBeVisible();

  await page.getByRole("button", { name: "Resume" }).click();
  await expect(rows(page)).toHaveCount(500);
  await expect(page.getByText("1 earlier event made room")).toBeVisible();
  const note = page.locator(".missed");
  await expect(note).toContainText("Live skipped 200 events");
  await note.getByRole("link", { name: "Show them" }).click();
  await expect(page.getByRole("status")).toContainText("200 events");
  await expect(rows(page).first()).toContainText("line 199.");
});

test("Live accounts for each event of a flood once, also across a break", async ({ page, request }) => {
  await page.addInitScript(() => {
    const realFetch = window.fetch.bind(window);
    window.fetch = (address, init) => {
      if (typeof address !== "string" || !address.includes("logs/tail")) return realFetch(address, init);
      const connection = new AbortController();
      addEventListener("cut", () => connection.abort());
      return realFetch(address, { signal: connection.signal });
    };
  });
  const cluster = await storeLog(request, [{ message: "first" }]);
  await page.goto(`${CONSOLE_URL}/?q=cluster:${cluster}&tab=live`);
  await expect(rows(page)).toHaveCount(1);
  await storeLog(request, numbered(0, 1800), cluster);
  await expect.poll(() => accountedFor(page)).toBe(1801);

  await page.evaluate(() => dispatchEvent(new Event("cut")));
  await expect(page.getByText("The tail is waiting")).toBeVisible();
  await storeLog(request, [{ message: "last" }], cluster);
  await expect(rows(page).first()).toContainText("last");
  await expect.poll(() => accountedFor(page)).toBe(1802);

  await page.locator(".missed").getByRole("link", { name: "Show them" }).click();
  await page.getByRole("searchbox").fill(`cluster:${cluster} "line 0"`);
  await page.keyboard.press("Enter");
  await expect(rows(page)).toHaveText([/line 0\./]);
});
