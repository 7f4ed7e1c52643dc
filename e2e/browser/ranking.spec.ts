import { expect } from "@playwright/test";
import { CONSOLE_URL, type Line, storeLog, test } from "./page";

const query = (field: string, figures: string): Line => ({
  source: "solr", logger: "org.apache.solr.core.SolrCore.Request", message: `path=/select params={q=${field}:a&fq=${field}:b} ${figures}`,
});

test("Queries ranks all shapes by a column, and says how many it leaves out", async ({ page, request }) => {
  const cluster = await storeLog(request, [
    ...Array.from({ length: 60 }, (_, i) => query(`costly${i}`, "hits=1 status=0 QTime=500")),
    ...Array.from({ length: 9 }, () => query("common", "hits=1 status=0 QTime=1")),
    ...Array.from({ length: 3 }, () => query("broken", "status=400 QTime=0")),
  ]);
  await page.goto(`${CONSOLE_URL}/queries?q=cluster:${cluster}`);
  const table = page.getByRole("region", { name: "Queries by fingerprint" });
  await expect(table).toContainText("The first 50 of 62 shapes");
  await expect(page.getByRole("region", { name: "Filters by repetition" })).toContainText("The first 50 of 61 filters");
  for (const [column, first] of [["Errors", "q=broken:?"], ["Count", "q=common:?"]] as const) {
    await table.getByRole("button", { name: column, exact: true }).click();
    await expect(table.locator("tbody").first()).toContainText(first);
  }
  await table.getByRole("link", { name: "Show more" }).click();
  await expect(table.locator("tbody")).toHaveCount(62);
  await expect(table.locator("tbody").first()).toContainText("q=common:?");
});
