import { readFile } from "node:fs/promises";
import { expect } from "@playwright/test";
import { CONSOLE_URL, rows, storeLog, test } from "./page";

test("a new pattern is marked, and opens to its lines", async ({ page, request }) => {
  const cluster = await storeLog(request, [
    { age: 7200, message: "opened searcher 1" },
    ...[2, 3, 4].map((n) => ({ message: `opened searcher ${n}` })),
    ...[5, 66].map((n) => ({ level: "WARN", message: `disk ${n} is "gone" (a*b)` })),
  ]);
  await page.goto(`${CONSOLE_URL}/?q=cluster:${cluster}&since=1h&tab=patterns`);
  const patterns = page.getByRole("table", { name: "Patterns" }).locator("tbody tr");
  await expect(patterns).toHaveCount(2);
  const marked = patterns.filter({ has: page.getByText("new", { exact: true }) });
  await expect(marked).toContainText("disk");
  await marked.getByRole("link").first().click();
  await expect(rows(page)).toHaveText([/disk/, /disk/]);
});

test("the live tail shows a late event, and holds events back while paused", async ({ page, request }) => {
  const cluster = await storeLog(request, [{ message: "first" }]);
  await page.goto(`${CONSOLE_URL}/?q=cluster:${cluster}&tab=live`);
  await expect(rows(page)).toHaveCount(1);
  await storeLog(request, [{ age: 7200, message: "late" }], cluster);
  await expect(rows(page)).toHaveCount(2);

  await page.getByRole("button", { name: "Pause" }).click();
  await storeLog(request, [{ message: "held" }, { message: "held" }], cluster);
  await expect(page.getByText("Paused, 2 new events")).toBeVisible();
  await expect(rows(page)).toHaveCount(2);
  await page.getByRole("button", { name: "Resume" }).click();
  await expect(rows(page)).toHaveCount(4);
});

test("a saved search opens for someone else, and is deleted", async ({ page, browser }) => {
  const name = "Slow <b>& wrong</b>";
  await page.goto(`${CONSOLE_URL}/?q=qtime>500&filter=cluster:demo&since=6h`);
  await page.getByRole("button", { name: "Saved" }).click();
  await page.getByLabel("Name").fill(name);
  await page.keyboard.press("Enter");

  const other = await browser.newPage();
  await other.goto(CONSOLE_URL);
  await other.getByRole("button", { name: "Saved" }).click();
  await other.getByRole("link", { name }).click();
  await expect(other.getByRole("searchbox")).toHaveValue("qtime>500");
  await expect(other.getByRole("group", { name: "Filters" })).toContainText("demo");
  await expect(other.getByLabel("Time range")).toHaveValue("6h");

  await other.getByRole("button", { name: "Saved" }).click();
  await other.getByRole("button", { name: `Delete ${name}` }).click();
  await other.getByRole("button", { name: "Delete for everyone" }).click();
  await expect(other.getByRole("link", { name })).toHaveCount(0);
});

test("an export has what the view has", async ({ page, request }) => {
  const cluster = await storeLog(request, [
    { message: "=1+1", level: "WARN" },
    { message: "left out" },
    { age: 7200, message: "left out", level: "WARN" },
  ]);
  await page.goto(`${CONSOLE_URL}/?q=cluster:${cluster}&filter=level:WARN&since=1h`);
  for (const [format, text] of [["CSV", ",'=1+1,"], ["NDJSON", '"message":"=1+1"']] as const) {
    await page.getByRole("button", { name: "Export" }).click();
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name: format }).click()]);
    const content = await readFile(await download.path(), "utf8");
    expect(content).toContain(text);
    expect(content).not.toContain("left out");
    await page.keyboard.press("Escape");
  }
});

test("the theme follows the system until it is chosen", async ({ page }) => {
  const background = (): Promise<string> => page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);
  await page.goto(CONSOLE_URL);
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  await expect.poll(background).not.toBe(light);
  await page.getByRole("button", { name: "Theme: auto" }).click();
  await page.reload();
  await expect(page.getByRole("button", { name: "Theme: light" })).toBeVisible();
  expect(await background()).toBe(light);
});
