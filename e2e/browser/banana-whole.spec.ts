import { readFile } from "node:fs/promises";
import { expect, type Page } from "@playwright/test";
import { BANANA_URL, INGEST_TOKEN, INGEST_URL, storeLog, test } from "./page";

async function search(page: Page, query: string): Promise<void> {
  await page.locator("input.search-query").fill(query);
  await page.locator("input.search-query").press("Enter");
}

test("Banana's CSV has the rows as text, and says when it has only the first", async ({ page, request }) => {
  const cluster = await storeLog(request, [{ age: 3, message: "=1+1" }, { age: 4, message: 'café, "b"' }, { age: 5, message: "third" }]);
  await page.goto(BANANA_URL);
  await search(page, `cluster:${cluster}`);
  await expect(page.getByText("of 3 available for paging").first()).toBeVisible();
  const menu = page.locator(".dropdown:visible", { has: page.locator("[ng-model='panel.exportSize']") });
  const exportRows = async (rows: string): Promise<void> => {
    await menu.locator(".icon-save").click();
    await menu.locator("[ng-model='panel.exportSize']").fill(rows);
    await menu.getByText("CSV").click();
  };

  const [download] = await Promise.all([page.waitForEvent("download"), exportRows("2")]);
  const lines = (await readFile(await download.path(), "utf8")).trimEnd().split("\n");
  expect(lines).toEqual([
    expect.stringMatching(/^\ufeffevent_timestamp,.*,message,/),
    expect.stringContaining(",'=1+1,"),
    expect.stringContaining(',"café, ""b""",'),
  ]);
  await expect(page.getByText("The export has the first 2 of 3 rows")).toBeVisible();

  await page.locator(".panel-error:visible .close").click();
  await exportRows("200000");
  await expect(page.getByText("Nothing was exported: rows can be at most 100000")).toBeVisible();
});

test("a host chart with more samples than rows covers its whole range", async ({ page, request }) => {
  const host = `h${Date.now()}`;
  const now = Math.floor(Date.now() / 1000);
  // Ten a second for ten minutes. The oldest sixth, which a cut at 5,000 rows would lose, is the only load.
  const data = Array.from({ length: 6000 }, (_, i) => ({
    host, plugin: "load", type: "load", dsnames: ["shortterm"], values: [i < 5000 ? 0 : 7], time: now - 10 - i / 10,
  }));
  await expect(await request.post(INGEST_URL, { data, headers: { Authorization: `Bearer ${INGEST_TOKEN}` } })).toBeOK();
  await page.goto(`${BANANA_URL}/#/dashboard/file/hosts.json`);
  const chart = page.locator("[ng-controller=histogram]").nth(1);
  await expect(async () => {
    await search(page, `host:${host}`);
    await expect(chart).toContainText(`${host} (6,000)`, { timeout: 2000 });
  }).toPass();
  await expect(chart).toContainText("mean per 2s");

  const drawn = await page.evaluate<[number, number | null][]>(
    `angular.element(document.querySelectorAll("[ng-controller=histogram]")[1]).scope().data[0].data`,
  );
  const points = drawn.filter(([, value]) => value !== null);
  expect(points[0]).toEqual([(now - 10) * 1000 - 599_900, 7]);
  expect(points.at(-1)?.[1]).toBe(0);
  expect(points.at(-1)?.[0]).toBeGreaterThan((now - 13) * 1000);
});
